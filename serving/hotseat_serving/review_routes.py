"""The queue of questions for a person. The page and the scripted teacher both use it."""

import asyncio
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.concurrency import run_in_threadpool

from hotseat_pipeline.core.errors import ConflictError, HotseatError
from hotseat_pipeline.core.records import Answer, Correction, Review
from hotseat_pipeline.engine import Engine
from hotseat_serving.access import PERSON_ONLY


def review_routes(engine: Engine) -> APIRouter:
    routes, store = APIRouter(), engine.store
    answered = asyncio.Condition()

    @routes.post("/reviews")
    async def ask(
        review: Review, wait_s: Annotated[float, Query(ge=0, le=10)] = 0
    ) -> Correction | None:
        """Open a review or keep it open. Gives its answer, or null after `wait_s` without one."""
        store.frames.path(review.situation.frame)
        await run_in_threadpool(store.reviews.open, review)
        with suppress(TimeoutError):
            async with asyncio.timeout(wait_s), answered:
                await answered.wait_for(lambda: store.correction(review.id))
        return store.correction(review.id)

    @routes.delete("/reviews/{review_id}")
    def withdraw(review_id: str) -> None:
        store.reviews.withdraw(review_id)

    @routes.get("/reviews", dependencies=PERSON_ONLY)
    def waiting() -> list[Review]:
        return store.reviews.waiting()

    @routes.post("/reviews/{review_id}/answer", dependencies=PERSON_ONLY)
    async def answer(review_id: str, answer: Answer) -> None:
        review = store.reviews.get(review_id)
        proposed = review.proposal.best.action
        # Approving is pointing at that place: what stands there is read afresh, as a whole.
        action = answer.action or (proposed and proposed.as_pointed)
        if action is None:
            raise HotseatError("There is no proposal to approve. Give an action.")
        correction = Correction(
            id=review.id,
            episode=review.episode,
            situation=review.situation,
            action=action,
            source="corrected" if answer.action else "approved",
        )
        if not await run_in_threadpool(engine.learn, correction):
            raise ConflictError("Someone has already answered that.")
        async with answered:
            answered.notify_all()

    return routes
