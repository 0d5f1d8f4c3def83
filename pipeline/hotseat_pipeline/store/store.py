"""The store: its format, and the steps and corrections in it."""

from pathlib import Path

from hotseat_pipeline.core.database import Database
from hotseat_pipeline.core.profile import Profile
from hotseat_pipeline.core.records import Correction, Step
from hotseat_pipeline.core.reports import GameStatus
from hotseat_pipeline.store.frames import FrameFiles
from hotseat_pipeline.store.jobs import Jobs
from hotseat_pipeline.store.reviews import Reviews
from hotseat_pipeline.store.versions import Versions

# One entry for each format version. A released entry is never edited: add the next one.
_MIGRATIONS = [
    [
        "CREATE TABLE profiles (game TEXT PRIMARY KEY, record TEXT NOT NULL)",
        "CREATE TABLE steps (id TEXT PRIMARY KEY, game TEXT, record TEXT NOT NULL)",
        "CREATE INDEX steps_by_game ON steps (game)",
        "CREATE TABLE corrections (number INTEGER PRIMARY KEY AUTOINCREMENT, "
        "id TEXT NOT NULL UNIQUE, game TEXT NOT NULL, frame TEXT NOT NULL, record TEXT NOT NULL)",
        "CREATE INDEX corrections_by_frame ON corrections (frame)",
        "CREATE INDEX corrections_by_game ON corrections (game, number)",
        "CREATE TABLE reviews (id TEXT PRIMARY KEY, awaited REAL NOT NULL, record TEXT NOT NULL)",
        "CREATE TABLE versions (game TEXT, name TEXT, record TEXT, PRIMARY KEY (game, name))",
        "CREATE TABLE promotions (game TEXT NOT NULL, version TEXT NOT NULL, time REAL NOT NULL)",
        "CREATE TABLE jobs (id TEXT PRIMARY KEY, record TEXT NOT NULL)",
    ],
]


class Store:
    def __init__(self, home: Path) -> None:
        self.home = home
        folder = home / "store"
        self._database = Database(folder / "hotseat.sqlite", _MIGRATIONS)
        self.frames = FrameFiles(folder / "frames")
        self.versions = Versions(self._database, folder / "versions")
        self.reviews = Reviews(self._database)
        self.jobs = Jobs(self._database)

    def put_profile(self, profile: Profile) -> None:
        record = profile.model_dump_json()
        self._database.run("REPLACE INTO profiles VALUES (?, ?)", profile.name, record)

    def profile(self, game: str) -> Profile | None:
        rows = self._database.run("SELECT record FROM profiles WHERE game = ?", game)
        return Profile.model_validate_json(rows[0][0]) if rows else None

    def keys(self, game: str) -> dict[str, str]:
        profile = self.profile(game)
        return profile.keys if profile else {}

    def add_step(self, step: Step) -> None:
        """Adding the same step again changes nothing."""
        self._database.run(
            "INSERT OR IGNORE INTO steps VALUES (?, ?, ?)",
            *(step.id, step.situation.game, step.model_dump_json()),
        )

    def steps(self, game: str) -> list[Step]:
        rows = self._database.run("SELECT record FROM steps WHERE game = ? ORDER BY rowid", game)
        return [Step.model_validate_json(record) for (record,) in rows]

    def add_correction(self, correction: Correction) -> bool:
        """False if its id is already stored, or if it is a label that is taught just so."""
        game, frame = correction.situation.game, correction.situation.frame
        with self._database.transaction():
            if self.correction(correction.id) or self._is_taught(correction):
                return False
            self._database.run(
                "INSERT INTO corrections (id, game, frame, record) VALUES (?, ?, ?, ?)",
                *(correction.id, game, frame, correction.model_dump_json()),
            )
        return True

    def _is_taught(self, label: Correction) -> bool:
        if label.source != "taught":
            return False
        query = "SELECT record FROM corrections WHERE frame = ? ORDER BY number DESC"
        for (record,) in self._database.run(query, label.situation.frame):
            earlier = Correction.model_validate_json(record)
            if earlier.situation == label.situation:
                return earlier.action == label.action
        return False

    def correction(self, correction_id: str) -> Correction | None:
        rows = self._database.run("SELECT record FROM corrections WHERE id = ?", correction_id)
        return Correction.model_validate_json(rows[0][0]) if rows else None

    def corrections(self, game: str, after: int = 0) -> dict[int, Correction]:
        """By number, oldest first."""
        rows = self._database.run(
            "SELECT number, record FROM corrections WHERE game = ? AND number > ? ORDER BY number",
            *(game, after),
        )
        return {number: Correction.model_validate_json(record) for number, record in rows}

    def games(self) -> list[GameStatus]:
        rows = self._database.run(
            "SELECT game, (SELECT count(*) FROM steps WHERE game = known.game), "
            "(SELECT count(*) FROM corrections WHERE game = known.game) "
            "FROM (SELECT game FROM profiles UNION SELECT game FROM corrections) AS known"
        )
        return [
            GameStatus(game=game, live=self.versions.live(game), steps=steps, corrections=taught)
            for game, steps, taught in rows
        ]
