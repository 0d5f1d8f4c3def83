"""A game's lessons, and choosing the one that applies."""

import math
import threading
from dataclasses import dataclass, field

import numpy as np

from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.records import Candidate, Correction, Mode, PastStep, Situation
from hotseat_pipeline.recall import sight
from hotseat_pipeline.recall.sight import View
from hotseat_pipeline.recall.wording import TaughtText, Wording, compare
from hotseat_pipeline.screen.reader import ScreenReader
from hotseat_pipeline.screen.words import mentions, plain
from hotseat_pipeline.store.store import Store

# At this similarity a lesson is as likely to apply as not; each `_SPREAD` above makes it e times
# likelier. Rewordings of a goal mostly score over 0.5, and other goals mostly under 0.55.
_EVEN_ODDS = {Mode.ACT: 0.55, Mode.LOCATE: 0.72}
_SPREAD = 0.05
_EXACT_BONUS = 0.3
_STEP_BONUS = 0.14  # for each of the last two steps that went as in the lesson
_SHORTLIST = 16
_TRIES = 3
_DOUBT = 0.5
_OUT_OF_THE_RUNNING = 0.02


@dataclass
class _Topic:
    """The lessons that share one text, oldest first."""

    taught: TaughtText
    lessons: list[Correction] = field(default_factory=list)


@dataclass(frozen=True)
class _Lead:
    odds: float
    wording: Wording
    lessons: list[Correction]
    same_steps: bool


class Recall:
    def __init__(self, game: str, store: Store, reader: ScreenReader) -> None:
        self._game, self._store, self._reader = game, store, reader
        self._topics: dict[Mode, dict[str, _Topic]] = {mode: {} for mode in Mode}
        self._index = {mode: np.zeros((0, reader.encoder.width), np.float32) for mode in Mode}
        self._caught_up_to = 0
        self._lock = threading.Lock()

    def propose(self, situation: Situation, frame: Frame) -> list[Candidate]:
        """Best first; empty if no lesson applies."""
        with self._lock:
            self._catch_up()
            leads = [lead for t in self._shortlist(situation) if (lead := self._lead(t, situation))]
        leads.sort(key=lambda lead: -lead.odds)
        now = View(frame, self._reader)
        # Lessons that agree are one answer. One whose target is missing still takes its share.
        answers: list[tuple[Candidate, float]] = []
        unanswered = 0.0
        for lead in leads:
            if lead.odds < _OUT_OF_THE_RUNNING * (1 + leads[0].odds):
                break
            answer = self._follow(lead, situation, now)
            if answer is None:
                unanswered = max(unanswered, lead.odds)
            elif not any(agree(answer, other) for other, _ in answers):
                answers.append((answer, lead.odds))
        total = 1 + unanswered + sum(odds for _, odds in answers)
        candidates = (
            Candidate(action=answer.action, confidence=answer.confidence * odds / total)
            for answer, odds in answers
        )
        return sorted(candidates, key=lambda candidate: -candidate.confidence)

    def _catch_up(self) -> None:
        new = self._store.corrections(self._game, after=self._caught_up_to)
        for lesson in new.values():
            situation = lesson.situation
            topics = self._topics[situation.mode]
            topic = topics.setdefault(plain(situation.text), _Topic(TaughtText(situation.text)))
            topic.lessons.append(lesson)
            steps = [step.action for step in situation.recent]
            topic.taught.learn(filter(None, [*steps, lesson.action]))
        for mode in {lesson.situation.mode for lesson in new.values()}:
            patterns = [topic.taught.pattern for topic in self._topics[mode].values()]
            self._index[mode] = self._reader.encoder.embed(patterns)
        self._caught_up_to = max(new, default=self._caught_up_to)

    def _shortlist(self, situation: Situation) -> list[_Topic]:
        topics = self._topics[situation.mode]
        if not topics:
            return []
        similarity = self._index[situation.mode] @ self._reader.encoder.embed([situation.text])[0]
        names = list(topics)
        nearest = [names[index] for index in np.argsort(-similarity)[:_SHORTLIST]]
        return [topics[n] for n in dict.fromkeys([plain(situation.text), *nearest]) if n in topics]

    def _lead(self, topic: _Topic, situation: Situation) -> _Lead | None:
        """The topic's lessons for this point in the episode, and the odds that they apply."""
        wording = compare(situation.text, topic.taught, self._reader.encoder)
        if situation.mode is Mode.LOCATE and wording.swaps:
            return None  # with another label it is another question, and the grounder reads labels
        by_depth: dict[int, list[Correction]] = {}
        # Newest first, and those of this very screen before all.
        in_order = sorted(topic.lessons, key=lambda x: x.situation.frame == situation.frame)
        for lesson in reversed(in_order):
            depth = _shared_steps(lesson.situation.recent, situation.recent, wording)
            # "Not on this screen" holds for its own screen and words alone.
            applies = lesson.action or (wording.exact and lesson.situation.frame == situation.frame)
            if depth is not None and applies:
                by_depth.setdefault(depth, []).append(lesson)
        if not by_depth:
            return None
        depth = max(by_depth)
        evidence = wording.similarity + _EXACT_BONUS * wording.exact
        evidence += _STEP_BONUS * min(depth, len(situation.recent), 2)
        odds = math.exp((evidence - _EVEN_ODDS[situation.mode]) / _SPREAD)
        return _Lead(odds, wording, by_depth[depth][:_TRIES], same_steps=depth > 0)

    def _follow(self, lead: _Lead, situation: Situation, now: View) -> Candidate | None:
        """The newest lesson that clearly fits the screen, or else the one that fits best."""
        answers = []
        for lesson in lead.lessons:
            if answer := self._apply(lesson, lead, situation, now):
                answers.append(answer)
                if answer.confidence >= 0.8:
                    break
        return max(answers, key=lambda answer: answer.confidence, default=None)

    def _apply(
        self, lesson: Correction, lead: _Lead, situation: Situation, now: View
    ) -> Candidate | None:
        taught, action, wording = lesson.situation, lesson.action, lead.wording
        if action is None or (
            wording.exact and lead.same_steps and taught.frame == situation.frame
        ):
            return Candidate(action=action, confidence=1.0)
        then = self._view(taught.frame)
        found = _carry_over(action, wording, situation.text, then, now)
        if found is None:
            return None
        action, sureness = found
        if taught.recent and not (action.point and lead.same_steps):
            sureness *= self._followed_alike(taught.recent[-1], lead, then, now)
        doubts = [
            wording.contradicts,
            bool(taught.recent) and taught.recent[-1].changed and not situation.recent[-1].changed,
            bool(action.element)
            and not wording.exact
            and sight.has_rival(action, situation.text, taught.text, now),
        ]
        sureness *= _DOUBT ** sum(doubts)
        return Candidate(action=action, confidence=sureness) if sureness > 0 else None

    def _followed_alike(self, last: PastStep, lead: _Lead, then: View, now: View) -> float:
        """A step with no target to find, such as "done", must rest on what the screen shows."""
        effect = None
        if self._store.frames.has(last.frame):
            effect = sight.shows_effect(self._view(last.frame), then, now)
        return (
            float(lead.same_steps) if effect is None else effect * (1 if lead.same_steps else 0.9)
        )

    def _view(self, frame_id: str) -> View:
        return View(self._store.frames.get(frame_id), self._reader)


def agree(one: Candidate, other: Candidate) -> bool:
    if one.action is None or other.action is None:
        return one.action is other.action
    return one.action.accepts(other.action) or other.action.accepts(one.action)


def _carry_over(
    action: Action, wording: Wording, text: str, then: View, now: View
) -> sight.Found | None:
    """The lesson's action on this screen, with the new text's object in place of the old."""
    stand_in = wording.swaps.get(plain(action.element or action.text))
    if stand_in == "":
        return None
    if action.box is None:
        sureness = sight.resembles(then, now)
        if stand_in and action.verb is Verb.TYPE:
            typed = action.model_copy(update={"text": stand_in})
            return typed, sureness * (_DOUBT if wording.guessed else 1)
        return action, sureness
    if stand_in is None and sight.unmoved(action.box, then, now):
        return action, 1.0
    if action.element:
        return sight.find_label(action, stand_in or action.element, text, then, now)
    return sight.find_look(action, then, now)


def _shared_steps(
    taught: tuple[PastStep, ...], taken: tuple[PastStep, ...], wording: Wording
) -> int | None:
    """How many steps match, counting back; the start is one. None if the lesson is out of turn.

    Zero means the same gesture on a target of another name, which only its effect can confirm.
    """
    if not taught or not taken:
        return None if taught or taken else 1
    depth = 0
    for old, new in zip(reversed(taught), reversed(taken), strict=False):
        if (old.action.verb, old.action.key) != (new.action.verb, new.action.key):
            return depth or None
        label = plain(old.action.element)
        stand_in = wording.swaps.get(label, "")
        if not (
            sight.same_label(label, new.action.element) or mentions(new.action.element, stand_in)
        ):
            return depth
        depth += 1
    return depth + (len(taught) == len(taken))
