"""Everything that one softmax chooses among, apart from visual cells, and its plain features."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.geometry import Size, centre
from hotseat_pipeline.core.records import Mode, PastStep, Record, Situation
from hotseat_pipeline.screen.english import GRAMMAR, subject_and_landmarks
from hotseat_pipeline.screen.meaning import TextEncoder, Vectors
from hotseat_pipeline.screen.reader import ScreenReader
from hotseat_pipeline.screen.words import Span, is_wordy, mentions, plain, stressed_parts, tokens
from hotseat_pipeline.store.frames import FrameFiles

Floats = NDArray[np.float32]

# Each feature with its weight in the untaught model. A night learns corrections to these.
FEATURE_PRIORS = {
    "share of the label that the text names": 1.5,
    "share of the text that the label explains": 4.0,
    "the label and the text say the same": 5.0,
    "the label is quoted or capitalised in the text": 3.0,
    "share of the text's subject that the label explains": 1.0,
    "the label is named only as a landmark": -3.0,
    "share of the surrounding phrase that is named": 1.0,
    "is a whole phrase": 1.5,
    "is prose": -1.5,
    "says nothing by itself": -3.0,
    "was the target of a recent step": -3.0,
    "is an untargeted action": -2.0,
    "is done": 0.0,
    "appeared after the last step": 0.0,
}
# The form of a question, with its weight towards "nothing here" in the untaught model.
FORM_PRIORS = {
    "asks where something is": 6.0,
    "asks for the next step of a goal": 6.0,
    "stresses a name that is not on the screen": 10.0,
    "is short": 3.0,
    "is the first step": 0.0,
    "follows a step that brought up text": 0.0,
    "follows a step that took text away": 0.0,
}
_SOME_LABELS = 10
_NAMED, _NEARBY = 12, (160, 90)  # labels; pixels across and down
_SAME_WORD = 78  # of 100: forgives a plural or one misread letter


class Choice(Record):
    """An action with no target, under the words that describe it."""

    label: str
    action: Action


DONE = Choice(label="done", action=Action(verb=Verb.DONE))


@dataclass(frozen=True)
class Question:
    mode: Mode
    text: str
    recent: tuple[PastStep, ...] = ()
    text_before: frozenset[str] | None = None  # the labels on the screen before the last step

    @classmethod
    def of(cls, situation: Situation, frames: FrameFiles, reader: ScreenReader) -> Self:
        before = None
        if situation.recent and frames.has(last := situation.recent[-1].frame):
            before = frozenset(plain(span.text) for span in reader.spans(frames.get(last)))
        return cls(situation.mode, situation.text, situation.recent, before)

    @property
    def last_step(self) -> str:
        return str(self.recent[-1].action) if self.recent else "start"


class Options:
    """A screen's spans, then the choices. Built once, and compared with many questions."""

    def __init__(
        self, spans: Sequence[Span], choices: Sequence[Choice], size: Size, encoder: TextEncoder
    ) -> None:
        self.spans, self.choices, self.size = spans, choices, size
        self.labels = [span.text for span in spans] + [choice.label for choice in choices]
        self._plain = np.array([plain(label) for label in self.labels], object)
        self.meanings: Vectors = encoder.embed(self._plain.tolist())
        self.centres = np.array([centre(span.box) for span in spans], np.int64).reshape(-1, 2)

        label_words = [tokens(label) for label in self.labels]
        self._vocabulary = sorted({word for words in label_words for word in words})
        column = {word: index for index, word in enumerate(self._vocabulary)}
        pairs = [(row, column[word]) for row, words in enumerate(label_words) for word in words]
        self._rows, self._columns = np.array(pairs, np.int64).reshape(-1, 2).T
        self._word_letters = np.array([len(word) for word in self._vocabulary], np.float32)
        self._letters = self._count_letters(np.ones(len(column), np.float32)).clip(min=1)

        whole = {span.phrase: row for row, span in enumerate(spans) if span.whole}
        choice_rows = range(len(spans), len(self.labels))
        self._phrase_rows = [whole[span.phrase] for span in spans] + list(choice_rows)
        rows = np.arange(len(self.labels))
        self._whole = np.equal(self._phrase_rows, rows)
        self._prose = [len(label_words[row]) > 4 for row in self._phrase_rows]
        self._wordless = [
            not is_wordy(label) or (not whole and GRAMMAR.issuperset(words))
            for label, words, whole in zip(self.labels, label_words, self._whole, strict=True)
        ]
        self._untargeted = rows >= len(spans)
        self._done = [False] * len(spans) + [choice == DONE for choice in choices]

    def _count_letters(self, word_weights: Floats) -> Floats:
        letters = (word_weights * self._word_letters)[self._columns]
        return np.bincount(self._rows, letters, len(self.labels)).astype(np.float32)

    def _likeness(self, words: list[str]) -> Floats:
        scores = process.cdist(words, self._vocabulary, scorer=fuzz.ratio, score_cutoff=_SAME_WORD)
        return np.asarray(scores / 100, np.float32)

    def _letters_named(self, words: list[str]) -> Floats:
        return self._count_letters(self._likeness(words).max(axis=0, initial=0) ** 2)

    def features(self, question: Question) -> Floats:
        """One row an option, in the order of `FEATURE_PRIORS`."""
        subject, landmarks = subject_and_landmarks(question.text)
        named = self._letters_named(tokens(question.text))
        share = named / self._letters
        in_subject = self._letters_named(subject)
        in_landmarks = self._letters_named(landmarks)
        telling = max(1, sum(map(len, subject + landmarks)))
        stressed = self._letters_named(tokens(" ".join(stressed_parts(question.text))))
        explained = (np.maximum(in_subject + in_landmarks, stressed) / telling).clip(max=1)
        used = [plain(step.action.element) for step in question.recent if step.action.element]
        columns = [
            share * (explained > 0),
            explained,
            (share * explained) ** 2,
            stressed / self._letters,
            in_subject / max(1, sum(map(len, subject))),
            (in_landmarks > 0) & (in_subject == 0),
            share[self._phrase_rows],
            self._whole,
            self._prose,
            self._wordless,
            np.isin(self._plain, used),
            self._untargeted,
            self._done,
            self._appeared(question),
        ]
        return np.array(columns, np.float32).T

    def nearness_to_named(self, question: Question, points: NDArray[np.int64]) -> Floats:
        """From 0 to 1: how close each point is to a label that the text names."""
        subject, landmarks = subject_and_landmarks(question.text)
        share = self._letters_named(subject + landmarks)[: len(self.spans)]
        share /= self._letters[: len(self.spans)]
        named = [self.spans[row].box for row in np.argsort(-share)[:_NAMED] if share[row] > 0.7]
        boxes = np.array(named, np.float32).reshape(-1, 1, 4)
        gaps = np.maximum(boxes[..., :2] - points, points - boxes[..., 2:]).clip(min=0)
        closeness = 1 / (1 + ((gaps / _NEARBY) ** 2).sum(axis=2))
        return np.asarray(closeness.max(axis=0, initial=0), np.float32)

    def _appeared(self, question: Question) -> NDArray[np.bool_]:
        if question.text_before is None:
            return np.zeros(len(self.labels), bool)
        new = [label not in question.text_before for label in self._plain[: len(self.spans)]]
        return np.array(new + [False] * len(self.choices), bool)

    def form(self, question: Question, picture_words: frozenset[str]) -> list[float]:
        """In the order of `FORM_PRIORS`."""
        if question.mode is Mode.LOCATE:
            names = [tokens(name) for name in stressed_parts(question.text) if is_wordy(name)]
            found = (picture_words >= set(n) or self._likeness(n).any(axis=1).all() for n in names)
            missing = bool(names) and not any(found)
            telling = sum(map(len, subject_and_landmarks(question.text)))
            return [1.0, 0.0, missing, 1 / max(1, telling), 0.0, 0.0, 0.0]
        came = int(self._appeared(question).sum())
        went = len((question.text_before or frozenset()).difference(self._plain))
        net = math.tanh((came - went) / _SOME_LABELS)
        return [0.0, 1.0, 0.0, 0.0, not question.recent, max(net, 0.0), max(-net, 0.0)]

    def offered(self, question: Question) -> NDArray[np.bool_]:
        """Choices are for goals only, and text is never typed for a goal that does not hold it."""
        usable = [
            question.mode is Mode.ACT
            and (choice.action.verb is not Verb.TYPE or mentions(question.text, choice.action.text))
            for choice in self.choices
        ]
        return np.array([True] * len(self.spans) + usable, bool)
