"""Whether an episode has gone as a lesson's did."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

from hotseat_pipeline.core.actions import Action
from hotseat_pipeline.core.records import PastStep
from hotseat_pipeline.recall.sight import same_label
from hotseat_pipeline.screen.words import mentions, plain


class Course(IntEnum):
    """Better matches are greater."""

    DIFFERENT = 0
    RENAMED = 1  # alike but for the name on the last target, so only its effect can tell
    SAME_LATELY = 2  # the last step is the same, after a detour
    SAME = 3


def effective(steps: Sequence[PastStep]) -> list[Action]:
    """An earlier step that changed nothing is no part of the way here."""
    return [step.action for step in steps if step.changed or step is steps[-1]]


def same_step(taught: Action, taken: Action, swaps: Mapping[str, str]) -> bool:
    label = plain(taught.element)
    return _same_kind(taught, taken) and (
        same_label(label, taken.element) or mentions(taken.element, swaps.get(label, ""))
    )


def _same_kind(taught: Action, taken: Action) -> bool:
    return (taught.verb, taught.key) == (taken.verb, taken.key)


def compare_course(taught: list[Action], taken: list[Action], swaps: Mapping[str, str]) -> Course:
    if not taught or not taken:
        return Course.DIFFERENT if taught or taken else Course.SAME
    in_step = len(taught) == len(taken) and all(map(_same_kind, taught, taken))
    if not same_step(taught[-1], taken[-1], swaps):
        return Course.RENAMED if in_step else Course.DIFFERENT
    earlier_alike = all(same_step(*pair, swaps) for pair in zip(taught, taken, strict=False))
    return Course.SAME if in_step and earlier_alike else Course.SAME_LATELY
