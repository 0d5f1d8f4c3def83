"""Work that runs in another process: what was asked, how far it is, and what came of it."""

from hotseat_pipeline.core.database import Database
from hotseat_pipeline.core.errors import NotFoundError
from hotseat_pipeline.core.jobs import Job


class Jobs:
    def __init__(self, database: Database) -> None:
        self._database = database

    def put(self, job: Job) -> None:
        self._database.run("REPLACE INTO jobs VALUES (?, ?)", job.id, job.model_dump_json())

    def get(self, job_id: str) -> Job:
        for (record,) in self._database.run("SELECT record FROM jobs WHERE id = ?", job_id):
            return Job.model_validate_json(record)
        raise NotFoundError(f"There is no job {job_id}.")
