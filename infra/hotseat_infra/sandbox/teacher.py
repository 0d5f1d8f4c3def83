"""A scripted stand-in for the person. It speaks only when asked, through the page's own API."""

from hotseat_pipeline.core.actions import Action
from hotseat_pipeline.core.connection import Connection
from hotseat_pipeline.core.records import Answer, Review


class ScriptedTeacher:
    def __init__(self, connection: Connection) -> None:
        """`connection` has the person's token."""
        self._connection = connection

    def answer(self, review_id: str, right_actions: list[Action]) -> None:
        waiting = map(Review.model_validate, self._connection.call("GET", "/reviews"))
        for review in waiting:
            if review.id == review_id:
                answer = _answer_to(review.proposal.best.action, right_actions)
                self._connection.send("POST", f"/reviews/{review.id}/answer", answer)


def _answer_to(proposed: Action | None, right_actions: list[Action]) -> Answer:
    if any(action.accepts(proposed) for action in right_actions):
        return Answer()
    return Answer(action=right_actions[0].as_pointed)
