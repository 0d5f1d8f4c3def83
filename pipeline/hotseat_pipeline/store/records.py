"""Records that only the cluster makes."""

import time

from pydantic import Field

from hotseat_pipeline.core.records import GameName, Record


class Version(Record):
    """A trained adapter. One that failed the gate is kept too, and is not live."""

    game: GameName
    name: str
    passed: bool
    provisional: bool
    verdict: str
    accuracy: float = Field(description="On the held-back episodes, before it trained on them.")
    trained_through: int = Field(description="The number of the last correction that it saw.")
    held_back: tuple[str, ...] = Field(description="The episodes that the gate judged it on.")
    run_id: str
    time: float = Field(default_factory=time.time)


class GameStatus(Record):
    game: str
    live: str
    steps: int
    corrections: int
