"""How well a version answers examples, through the same code that serves it, with recall off."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

from hotseat_pipeline.core.records import Candidate, Example, Mode
from hotseat_pipeline.core.reports import Checkpoint
from hotseat_pipeline.grounding.grounder import UNTAUGHT_TEMPERATURES, Grounder
from hotseat_pipeline.grounding.options import Question
from hotseat_pipeline.store.frames import FrameFiles

_TEMPERATURES = (1.0, 1.2, 1.5, 1.8, 2.2, 2.7, 3.3, 4.0, 5.0)
_LEAST_CHANCE = 1e-4  # one hopeless example must not outweigh the rest


@dataclass(frozen=True)
class Result:
    example: Example
    answer: Candidate
    hit: bool
    loss: float
    loss_by_temperature: dict[float, float]


@dataclass(frozen=True)
class Scorecard:
    results: Sequence[Result]

    @property
    def hits(self) -> int:
        return sum(result.hit for result in self.results)

    @property
    def accuracy(self) -> float:
        return self.hits / len(self.results)

    @property
    def loss(self) -> float:
        return fmean(result.loss for result in self.results)

    @property
    def best_loss(self) -> float:
        """The loss at the best temperatures: a fair figure for models calibrated on other data."""
        best = self.best_temperatures()
        return fmean(r.loss_by_temperature[best[r.example.situation.mode]] for r in self.results)

    def checkpoint(self, version: str, trained_on: int = 0) -> Checkpoint:
        return Checkpoint(
            version=version,
            accuracy=round(self.accuracy, 4),
            loss=round(self.loss, 4),
            by_kind={kind: round(value, 4) for kind, value in self.accuracy_by_kind().items()},
            trained_on=trained_on,
        )

    def accuracy_by_kind(self) -> dict[str, float]:
        hits = defaultdict(list)
        for result in self.results:
            if result.example.kind:
                hits[result.example.kind].append(result.hit)
        return {kind: fmean(hits[kind]) for kind in sorted(hits)}

    def best_temperatures(self) -> dict[Mode, float]:
        """The softening that fits these results best, and the untaught one for a mode with none."""
        best = dict(UNTAUGHT_TEMPERATURES)
        for mode in Mode:
            losses = [
                r.loss_by_temperature for r in self.results if r.example.situation.mode is mode
            ]
            if losses:
                totals = {t: sum(loss[t] for loss in losses) for t in _TEMPERATURES}
                best[mode] = min(totals, key=totals.__getitem__)
        return best


def score(
    grounder: Grounder,
    examples: Sequence[Example],
    frames: FrameFiles,
    keys: Mapping[str, str],
) -> Scorecard:
    """Results come in the order of the frames' ids, so that each frame is read once."""
    results = []
    for example in sorted(examples, key=lambda example: example.situation.frame):
        situation = example.situation
        question = Question.of(situation, frames, grounder.reader)
        scores = grounder.score(question, frames.get(situation.frame), keys)
        own = grounder.temperatures[situation.mode]
        best = scores.candidates(own)[0]
        losses = {
            temperature: -math.log(
                max(scores.chance_of(example.action, temperature), _LEAST_CHANCE)
            )
            for temperature in {own, *_TEMPERATURES}
        }
        right = example.action
        hit = right.accepts(best.action) if right else best.action is None
        results.append(Result(example, best, hit, losses[own], losses))
    return Scorecard(results)
