"""A game's lessons, and choosing the one that applies."""

import math
import threading
from dataclasses import dataclass, field

import numpy as np

from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.records import Candidate, Correction, Mode, PastStep, Situation
from hotseat_pipeline.recall import sight
from hotseat_pipeline.recall.history import Course, compare_course, effective, same_step
from hotseat_pipeline.recall.sight import View
from hotseat_pipeline.recall.wording import TaughtText, Wording, compare
from hotseat_pipeline.screen.reader import ScreenReader
from hotseat_pipeline.screen.words import plain
from hotseat_pipeline.store.store import Store

# At this similarity a lesson is as likely to apply as not; each `_SPREAD` above makes it e times
# likelier. Rewordings of a goal score about 0.6, and nine in ten other goals under 0.55.
_EVEN_ODDS = {Mode.ACT: 0.51, Mode.LOCATE: 0.7}
_SPREAD = 0.05
_EXACT_BONUS = 0.3
_STEP_BONUS = 0.14  # for each of the last two steps that went as in the lesson
_SHORTLIST = 16
_TRIES = 3
_DOUBT = 0.5
_UNSEEN_EFFECT = {Course.SAME: 1.0, Course.SAME_LATELY: 0.85, Course.RENAMED: 0.5}
_OUT_OF_THE_RUNNING = 0.02


@dataclass
class _Topic:
    """The lessons that share one text, oldest first."""

    taught: TaughtText
    lessons: list[Correction] = field(default_factory=list)


@dataclass(frozen=True)
class _Lead:
    """A topic's lessons for this point in the episode, best first."""

    wording: Wording
    course: Course
    lessons: list[Correction]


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
        ranked = sorted(((_odds(x, leads, situation), x) for x in leads), key=lambda pair: -pair[0])
        now = View(frame, self._reader)
        # Lessons that agree are one answer. One whose target is missing still takes its share.
        answers: list[tuple[Candidate, float]] = []
        unanswered = 0.0
        for odds, lead in ranked:
            if odds < _OUT_OF_THE_RUNNING * (1 + ranked[0][0]):
                break
            answer = self._follow(lead, situation, now)
            if answer is None:
                unanswered = max(unanswered, odds)
            elif not any(agree(answer, other) for other, _ in answers):
                answers.append((answer, odds))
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
        wording = compare(situation.text, topic.taught, self._reader.encoder)
        if situation.mode is Mode.LOCATE and wording.swaps:
            return None  # with another label it is another question, and the grounder reads labels
        taken = effective(situation.recent)
        by_course: dict[Course, list[Correction]] = {}
        # Newest first, and those of this very screen before all.
        in_order = sorted(topic.lessons, key=lambda x: x.situation.frame == situation.frame)
        for lesson in reversed(in_order):
            course = compare_course(effective(lesson.situation.recent), taken, wording.swaps)
            # "Not on this screen" holds for its own screen and words alone.
            applies = lesson.action or (wording.exact and lesson.situation.frame == situation.frame)
            if course and applies:
                by_course.setdefault(course, []).append(lesson)
        if not by_course:
            return None
        return _Lead(wording, max(by_course), by_course[max(by_course)][:_TRIES])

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
        in_vain = bool(taught.recent) and taught.recent[-1].changed > situation.recent[-1].changed
        same_question = wording.exact and lead.course is Course.SAME and not in_vain
        if action is None or (same_question and taught.frame == situation.frame):
            return Candidate(action=action, confidence=1.0)
        then = self._view(taught.frame)
        found = _carry_over(action, wording, situation.text, then, now)
        if found is None:
            return None
        answer, sureness = found
        if taught.recent and not (action.point and lead.course is Course.SAME):
            sureness *= self._followed_alike(taught.recent[-1], lead.course, then, now)

        def times_done(steps: tuple[PastStep, ...]) -> int:
            return sum(same_step(action, step, wording.swaps) for step in effective(steps))

        doubts = [
            wording.contradicts,
            in_vain,
            times_done(situation.recent) > times_done(taught.recent),
            bool(answer.element)
            and not wording.exact
            and sight.has_rival(answer, situation.text, taught.text, now),
        ]
        sureness *= _DOUBT ** sum(doubts)
        return Candidate(action=answer, confidence=sureness) if sureness > 0 else None

    def _followed_alike(self, last: PastStep, course: Course, then: View, now: View) -> float:
        """With no target to find, as for "done", or after another way here, the screen decides."""
        effect = None
        if self._store.frames.has(last.frame):
            effect = sight.shows_effect(self._view(last.frame), then, now)
        if effect is None:
            return _UNSEEN_EFFECT[course]
        return effect

    def _view(self, frame_id: str) -> View:
        return View(self._store.frames.get(frame_id), self._reader)


def _odds(lead: _Lead, leads: list[_Lead], situation: Situation) -> float:
    evidence = lead.wording.similarity + _EXACT_BONUS * lead.wording.exact
    if lead.course is not Course.RENAMED:
        # A way that several goals share says less about which of them this is.
        sharing = sum(other.course >= lead.course for other in leads)
        steps = min(len(effective(situation.recent)), 2 if lead.course is Course.SAME else 1)
        evidence += _STEP_BONUS * steps / sharing
    return math.exp((evidence - _EVEN_ODDS[situation.mode]) / _SPREAD)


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
