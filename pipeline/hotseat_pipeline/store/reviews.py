"""The agents' open questions."""

import time

from hotseat_pipeline.core.database import Database
from hotseat_pipeline.core.errors import NotFoundError
from hotseat_pipeline.core.records import Review

# A waiting agent keeps asking for its answer. One that has gone quiet is no longer there.
_ABANDONED_AFTER_S = 15


class Reviews:
    def __init__(self, database: Database) -> None:
        self._database = database

    def open(self, review: Review) -> None:
        """Opening it again keeps it open."""
        self._database.run(
            "INSERT INTO reviews VALUES (?, ?, ?) "
            "ON CONFLICT (id) DO UPDATE SET awaited = excluded.awaited",
            *(review.id, time.time(), review.model_dump_json()),
        )

    def withdraw(self, review_id: str) -> None:
        self._database.run("DELETE FROM reviews WHERE id = ?", review_id)

    def get(self, review_id: str) -> Review:
        for (record,) in self._database.run("SELECT record FROM reviews WHERE id = ?", review_id):
            return Review.model_validate_json(record)
        raise NotFoundError("The agent is no longer asking that.")

    def waiting(self) -> list[Review]:
        """Oldest first. An answer is a correction with its review's id."""
        rows = self._database.run(
            "SELECT record FROM reviews WHERE awaited > ? "
            "AND id NOT IN (SELECT id FROM corrections) ORDER BY rowid",
            time.time() - _ABANDONED_AFTER_S,
        )
        return [Review.model_validate_json(record) for (record,) in rows]
