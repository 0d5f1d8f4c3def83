"""Training runs only as a Ray job, never in a replica."""

import shlex
import sys
from functools import cached_property

from ray.job_submission import JobSubmissionClient

from hotseat_pipeline.core.jobs import Job, Request
from hotseat_pipeline.store.jobs import Jobs
from hotseat_serving.settings import ServingSettings


class RayJobs:
    def __init__(self, jobs: Jobs, settings: ServingSettings) -> None:
        self._jobs, self._settings = jobs, settings

    @cached_property
    def _ray(self) -> JobSubmissionClient:
        return JobSubmissionClient(self._settings.ray_url)

    def submit(self, request: Request) -> Job:
        job = Job(request=request)
        self._jobs.put(job)
        arguments = [str(self._settings.home), job.id, self._settings.mlflow_url]
        command = shlex.join([sys.executable, "-m", "hotseat_training.jobs", *arguments])
        self._ray.submit_job(entrypoint=command, submission_id=job.id)
        return job

    def get(self, job_id: str) -> Job:
        if (job := self._jobs.get(job_id)).finished:
            return job
        try:
            ended = self._ray.get_job_status(job_id).is_terminal()
            last_words = self._ray.get_job_logs(job_id).strip().rpartition("\n")[2] if ended else ""
        except RuntimeError:
            ended, last_words = True, "the cluster was restarted"
        # Read again: it may have finished in the meantime.
        job = self._jobs.get(job_id)
        if ended and not job.finished:
            error = f"The job stopped early ({last_words}). Run it again."
            return job.model_copy(update={"finished": True, "error": error})
        return job

    def stop(self, job_id: str) -> None:
        if not self.get(job_id).finished:
            self._ray.stop_job(job_id)
