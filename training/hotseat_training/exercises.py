"""One question to learn from, varied each time so that a few corrections go far."""

import random
import re
from dataclasses import dataclass, replace

from torch import Tensor

from hotseat_pipeline.core.actions import Action
from hotseat_pipeline.core.records import Mode
from hotseat_pipeline.grounding.options import Question
from hotseat_pipeline.screen.words import Span, is_wordy, mentions, plain, tokens
from hotseat_training.samples import FrameSample, Sample

_POINTING = ("{}", "click {}", "press {}", "select {}", "open {}", "the {} button", 'choose "{}"')
_HIDE_NAMED, _HIDE_OTHER, _HIDE_REHEARSED = 0.08, 0.03, 0.25
_LOWER_CASE = 0.25
_OTHER_OBJECT = 0.3


@dataclass(frozen=True)
class Exercise:
    question: Question
    frame: FrameSample
    action: Action | None
    target_looks: Tensor | None = None
    target_hidden: bool = False  # the target is taken out, so "nothing here" is right


def vary(sample: Sample, word_dropout: float, chance: random.Random) -> Exercise:
    text, action = sample.question.text, sample.example.action
    label = action.element if action and mentions(text, action.element) else ""
    if action and label and chance.random() < _OTHER_OBJECT:
        # The same words around another label teach that the label decides, not its place.
        other = _unique_label(sample.frame, chance)
        swapped = other and re.sub(re.escape(label), lambda _: other.text, text, flags=re.I)
        if other and swapped and swapped != text:
            text, label, action = swapped, other.text, action.aimed_at(other.box, other.text)

    needed = set(tokens(f"{label} {action.text if action else ''}"))
    words = [w for w in text.split() if needed & set(tokens(w)) or chance.random() > word_dropout]
    text = " ".join(words) or text
    question = replace(sample.question, text=_any_case(text, chance))
    hidden = bool(action and action.box) and chance.random() < (
        _HIDE_NAMED if label else _HIDE_OTHER
    )
    return Exercise(question, sample.frame, action, sample.target_looks, hidden)


def rehearse(frame: FrameSample, chance: random.Random) -> Exercise | None:
    """A question that the screen's own text answers. It keeps plain reading from being lost."""
    label = _unique_label(frame, chance)
    if label is None:
        return None
    text = chance.choice(_POINTING).format(label.text)
    question = Question(Mode.LOCATE, _any_case(text, chance))
    action = Action.click(label.box, label.text)
    return Exercise(question, frame, action, target_hidden=chance.random() < _HIDE_REHEARSED)


def _any_case(text: str, chance: random.Random) -> str:
    return text.lower() if chance.random() < _LOWER_CASE else text


def _unique_label(frame: FrameSample, chance: random.Random) -> Span | None:
    phrases = [span for span in frame.options.spans if span.whole]
    for span in chance.sample(phrases, min(5, len(phrases))):
        twins = sum(plain(other.text) == plain(span.text) for other in phrases)
        if twins == 1 and is_wordy(span.text) and len(tokens(span.text)) <= 4:
            return span
    return None
