"""What a sandbox offers. Only the referee and the scripted teacher see true game state."""

from collections.abc import Iterator
from typing import Protocol

from hotseat_pipeline.core.actions import Action


class Task(Protocol):
    """One goal in a running game. Coordinates are pixels of the agent's frame."""

    @property
    def name(self) -> str:
        """The kind of task, the same on every day."""

    @property
    def goal(self) -> str:
        """The words that the agent is given."""

    def right_actions(self) -> list[Action]:
        """Every action that is right in the game's present state, the teacher's choice first."""

    def achieved(self) -> bool:
        """The referee's word."""


class Sandbox(Protocol):
    @property
    def display(self) -> str:
        """The X display that the game is on."""

    def tasks(self, day: int) -> Iterator[Task]:
        """The day's tasks. The game is made ready between them, never during one."""
