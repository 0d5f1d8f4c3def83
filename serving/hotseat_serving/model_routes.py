"""Nights, evaluations and the registry."""

from typing import Annotated

from fastapi import APIRouter, Body, Path, Response

from hotseat_pipeline.core.jobs import Job, MirrorRequest, Request
from hotseat_pipeline.core.records import GameName
from hotseat_pipeline.core.reports import Registry
from hotseat_pipeline.engine import Engine
from hotseat_serving.access import PERSON_ONLY
from hotseat_serving.ray_jobs import RayJobs

Game = Annotated[GameName, Path()]


def model_routes(engine: Engine, jobs: RayJobs) -> APIRouter:
    routes, versions = APIRouter(dependencies=PERSON_ONLY), engine.store.versions

    @routes.post("/jobs")
    def submit(request: Annotated[Request, Body()]) -> Job:
        return jobs.submit(request)

    @routes.get("/jobs/{job_id}")
    def job(job_id: str) -> Job:
        job = jobs.get(job_id)
        if job.finished and not job.error:
            # Whoever has seen a night end gets the new version from then on.
            engine.models.grounder(job.request.game, wait=True)
        return job

    @routes.delete("/jobs/{job_id}")
    def stop(job_id: str) -> None:
        jobs.stop(job_id)

    @routes.get("/games/{game}/versions")
    def registry(game: Game) -> Registry:
        return versions.registry(game)

    @routes.post("/games/{game}/live")
    def set_live(game: Game, version: str | None = None) -> Registry:
        """Make `version` live or, without one, go back to the version before."""
        engine.models.set_live(game, version)
        jobs.submit(MirrorRequest(game=game))
        return versions.registry(game)

    @routes.get("/games/{game}/export")
    def export(game: Game, version: str) -> Response:
        return Response(versions.archive(game, version), media_type="application/zip")

    return routes
