"""Each game's trained versions, and which of them is live."""

import io
import shutil
import time
import zipfile
from pathlib import Path

from hotseat_pipeline.core.database import Database
from hotseat_pipeline.core.errors import HotseatError, NotFoundError
from hotseat_pipeline.core.records import BASE_VERSION
from hotseat_pipeline.core.reports import Registry, Version


class Versions:
    def __init__(self, database: Database, folder: Path) -> None:
        self._database = database
        self._folder = folder

    def all(self, game: str) -> list[Version]:
        rows = self._database.run("SELECT record FROM versions WHERE game = ? ORDER BY rowid", game)
        return [Version.model_validate_json(record) for (record,) in rows]

    def get(self, game: str, name: str) -> Version:
        known = {version.name: version for version in self.all(game)}
        if name not in known:
            names = ", ".join([BASE_VERSION, *known])
            raise NotFoundError(f"{game} has no version '{name}'. Choose one of: {names}.")
        return known[name]

    def registry(self, game: str) -> Registry:
        return Registry(live=self.live(game), versions=tuple(self.all(game)))

    def archive(self, game: str, name: str) -> bytes:
        """The adapter's files, zipped."""
        if name == BASE_VERSION:
            raise HotseatError("The untaught model has no adapter. Run `hotseat train` first.")
        content = io.BytesIO()
        with zipfile.ZipFile(content, "w") as archive:
            for file in self.adapter(game, name).iterdir():
                archive.write(file, file.name)
        return content.getvalue()

    def next_name(self, game: str) -> str:
        return f"v{len(self.all(game)) + 1}"

    def add(self, version: Version, adapter: Path, gated_adapter: Path) -> None:
        """`gated_adapter` is the checkpoint that the gate judged, before the final fit."""
        folder = self._folder / version.game / version.name
        shutil.copytree(adapter, folder / "adapter", dirs_exist_ok=True)
        shutil.copytree(gated_adapter, folder / "gated", dirs_exist_ok=True)
        self._database.run(
            "INSERT INTO versions VALUES (?, ?, ?)",
            *(version.game, version.name, version.model_dump_json()),
        )

    def adapter(self, game: str, name: str, *, gated: bool = False) -> Path:
        return self._folder / game / self.get(game, name).name / ("gated" if gated else "adapter")

    def live(self, game: str) -> str:
        return self._lineage(game)[-1]

    def set_live(self, game: str, name: str) -> None:
        """The one way in which the live version changes."""
        if name != BASE_VERSION:
            self.get(game, name)
        self._database.run("INSERT INTO promotions VALUES (?, ?, ?)", game, name, time.time())

    def previous(self, game: str) -> str:
        lineage = self._lineage(game)
        if len(lineage) == 1:
            raise HotseatError(f"{game} is on the untaught model: there is nothing to roll back.")
        return lineage[-2]

    def _lineage(self, game: str) -> list[str]:
        """The versions that led to the live one. Going back to one drops those after it."""
        lineage = [BASE_VERSION]
        query = "SELECT version FROM promotions WHERE game = ? ORDER BY rowid"
        for (name,) in self._database.run(query, game):
            lineage = lineage[: lineage.index(name) + 1] if name in lineage else [*lineage, name]
        return lineage
