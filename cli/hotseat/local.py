"""What the cluster does, done in this process."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.jobs import MirrorRequest, Progress, Report, Request
from hotseat_pipeline.core.records import Correction, Proposal
from hotseat_pipeline.core.reports import Registry
from hotseat_pipeline.store.store import Store

if TYPE_CHECKING:
    from hotseat_pipeline.engine import Engine


class LocalBackend:
    def __init__(self, home: Path) -> None:
        self._store = Store(home)

    @cached_property
    def engine(self) -> "Engine":
        from hotseat_pipeline.engine import Engine, open_reader

        return Engine(self._store, open_reader(self._store))

    def ground(self, frame: Frame, text: str, game: str | None, recall: bool) -> Proposal:
        return self.engine.locate(frame, text, game, recall=recall)

    def put_frame(self, frame: Frame) -> None:
        self._store.frames.put(frame)

    def learn(self, correction: Correction) -> bool:
        return self.engine.learn(correction)

    def run(self, request: Request, progress: Progress) -> Report:
        from hotseat_training.jobs import carry_out

        return carry_out(request, self._store, None, progress)

    def games(self) -> list[str]:
        return [status.game for status in self._store.games()]

    def registry(self, game: str) -> Registry:
        return self._store.versions.registry(game)

    def set_live(self, game: str, version: str | None) -> Registry:
        self.engine.models.set_live(game, version)
        self.run(MirrorRequest(game=game), lambda _: None)
        return self.registry(game)

    def export(self, game: str, version: str) -> bytes:
        return self._store.versions.archive(game, version)
