"""Tells the terminal what the agent is doing."""

from hotseat import terminal
from hotseat_agent.play import Listener
from hotseat_pipeline.core.records import Review, Step, Tier

_REMARKS = {"unchanged": ", with no effect", "dropped": ", dropped as the screen had moved on"}


class Narrator(Listener):
    def __init__(self, page: str) -> None:
        self._page = page

    def asking(self, review: Review) -> None:
        terminal.say(f"  {review.reason} Answer at {self._page}")

    def waiting(self, reason: str) -> None:
        terminal.say(f"  {reason}")

    def stepped(self, step: Step) -> None:
        sure = f"{step.actor} {step.proposal.best.confidence:.2f}, {step.decide_ms:.0f} ms"
        who = "you" if step.actor is Tier.HUMAN else sure
        place = f" at {step.action.point}" if step.action.point and not step.action.element else ""
        terminal.say(f"  {step.action}{place} ({who}){_REMARKS.get(step.outcome, '')}")
