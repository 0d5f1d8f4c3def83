"""The head that holds a game's own elements: what each is asked for with, and how it looks.

A prototype starts from one correction (weight imprinting) and is then trained with the adapter.
An option gains when some prototype fits both the question and the option, so an element that is
not on the screen draws nothing away from one that is.
"""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from hotseat_pipeline.screen.looks import LOOK_SIZE

OUT = -1e4  # a logit that takes an option out of the softmax
_CONSULTED = 24
KEYWORDS = 8  # kept of each prototype's question
_SENTENCE_SHARE, _KEYWORD_SHARE, _UNRELATED_WORDS = 0.75, 0.35, 0.35
# Starting values in logits, each of which a night then tunes.
_PER_QUESTION_SIMILARITY, _PER_STEP_SIMILARITY, _PER_LABEL_SIMILARITY = 24.0, 20.0, 20.0
_LABEL_LEEWAY = 0.5  # a taught label is a likely target however it is asked for
_LABEL_GAIN, _LOOK_GAIN, _ACTING_GAIN = 5.0, 17.0, 8.0
# A look counts steeply until it is plainly there, and then little: a sprite on other terrain
# must not lose to the wrong icon because that one matches to the pixel.
_PRESENT, _UNTIL_PRESENT, _PER_LOOK_SIMILARITY = 0.33, 45.0, 6.0
_BY_NAMED = 4.0
_SAME_PLACE, _SAME_SURROUNDINGS = 0.5, 4.0


@dataclass
class Fit:
    """The prototypes nearest to one question, and how well each fits it."""

    rows: Tensor
    logits: Tensor
    acting: bool


class Prototypes(nn.Module):
    last_steps: Tensor
    keywords: Tensor
    keyword_weights: Tensor
    labels: Tensor
    places: Tensor
    gestures: Tensor
    acting: Tensor
    wordless: Tensor

    def __init__(self, count: int, width: int) -> None:
        super().__init__()
        self.questions = nn.Parameter(torch.zeros(count, width))
        self.looks = nn.Parameter(torch.zeros(count, LOOK_SIZE))
        self.gains = nn.Parameter(torch.zeros(count))
        names = "question", "step", "look", "label_gain", "look_gain", "acting_gain"
        self.tuning = nn.ParameterDict({name: torch.zeros(()) for name in names})
        self.register_buffer("last_steps", torch.zeros(count, width))
        self.register_buffer("keywords", torch.zeros(count, KEYWORDS, dtype=torch.long))
        self.register_buffer("keyword_weights", torch.zeros(count, KEYWORDS))
        self.register_buffer("labels", torch.zeros(count, width))
        self.register_buffer("places", torch.zeros(count, 2))
        self.register_buffer("gestures", torch.zeros(count, dtype=torch.long))
        self.register_buffer("acting", torch.zeros(count, dtype=torch.bool))
        self.register_buffer("wordless", torch.zeros(count, dtype=torch.bool))

    def _slope(self, name: str, start: float) -> Tensor:
        return start * torch.exp(self.tuning[name])

    def _level(self, name: str, start: float) -> Tensor:
        return torch.add(10 * self.tuning[name], start)

    def similarity(self, asked: Tensor, keyword_likeness: Tensor) -> Tensor:
        """By the whole sentence, and by rare words: "fish" must not drown in a long one."""
        echoed = ((keyword_likeness - _UNRELATED_WORDS) / (1 - _UNRELATED_WORDS)).clamp(min=0)
        by_words = (echoed[:, self.keywords] * self.keyword_weights).sum(dim=2)
        by_sentence = asked @ functional.normalize(self.questions).T
        return _SENTENCE_SHARE * by_sentence + _KEYWORD_SHARE * by_words

    def fit(self, similarity: Tensor, last_step: Tensor, acting: bool) -> Fit:
        logits = self._slope("question", _PER_QUESTION_SIMILARITY) * (similarity - 0.5) + self.gains
        if acting:
            same_step = self._slope("step", _PER_STEP_SIMILARITY) * (
                self.last_steps @ last_step - 1
            )
            logits = logits + same_step + self._level("acting_gain", _ACTING_GAIN)
        best = torch.where(self.acting == acting, logits, OUT).topk(min(_CONSULTED, len(logits)))
        return Fit(best.indices, best.values, acting)

    def label_gain(self, fit: Fit, meanings: Tensor, looks: Tensor) -> Tensor:
        """The look of a label tells a tab from a heading with the same text."""
        match = _PER_LABEL_SIMILARITY * (meanings @ self.labels[fit.rows].T - 1)
        match += _SAME_SURROUNDINGS * looks @ functional.normalize(self.looks[fit.rows]).T
        logits = (
            fit.logits * (1 if fit.acting else _LABEL_LEEWAY)
            + match
            + self._level("label_gain", _LABEL_GAIN)
        )
        return _gain(torch.where(self.wordless[fit.rows], OUT, logits))

    def look_gain(self, fit: Fit, looks: Tensor, places: Tensor, by_named: Tensor) -> Tensor:
        """`places` are fractions of the frame. `by_named` picks "the X on the Nations tab"."""
        wordless = self.wordless[fit.rows]
        rows = fit.rows[wordless]
        match = looks @ functional.normalize(self.looks[rows]).T
        missing = self._slope("look", _UNTIL_PRESENT) * (match - _PRESENT).clamp(max=0)
        near = torch.exp(-((torch.cdist(places, self.places[rows]) / 0.1) ** 2))
        level = fit.logits[wordless] + self._level("look_gain", _LOOK_GAIN)
        level = level + _BY_NAMED * by_named[:, None]
        return _gain(level + missing + _PER_LOOK_SIMILARITY * (match - 0.5) + _SAME_PLACE * near)

    def gesture_logits(self, fit: Fit, count: int) -> Tensor:
        return _gain(
            torch.where(self.gestures[fit.rows] == torch.arange(count)[:, None], fit.logits, OUT)
        )


def _gain(logits: Tensor) -> Tensor:
    """For each row: zero when no prototype fits, and about the best one's logit when one does."""
    return functional.pad(logits, (0, 1)).logsumexp(dim=1)
