"""From the model's own chance to the chance of being right."""

import math
from collections.abc import Mapping, Sequence
from itertools import product

from hotseat_pipeline.core.records import Mode, Record

TEMPERATURES = (1.0, 1.25, 1.6, 2.0, 2.5, 3.2, 4.0)
_CEILINGS = (0.99, 0.95, 0.9, 0.8, 0.65, 0.5)
_ENOUGH_TO_FIT = 8
_ASSUMED_MISSES = 10


class Calibration(Record):
    """A confidence is the softmax at `temperature`, times `ceiling`."""

    temperature: float
    ceiling: float

    def refitted(self, outcomes: Sequence[tuple[Mapping[float, float], bool]]) -> "Calibration":
        """The best fit to first choices: each one's chance by temperature, and if it was right."""
        if len(outcomes) < _ENOUGH_TO_FIT:
            return self

        def squared_error(fit: Calibration) -> float:
            return math.fsum(
                (fit.ceiling * chances[fit.temperature] - right) ** 2 for chances, right in outcomes
            )

        # A few lucky outcomes must not license acting unasked.
        earned = len(outcomes) / (len(outcomes) + _ASSUMED_MISSES)
        grid = product(TEMPERATURES, sorted({min(ceiling, earned) for ceiling in _CEILINGS}))
        return min((Calibration(temperature=t, ceiling=c) for t, c in grid), key=squared_error)


# Without lessons the model knows neither a goal's steps nor its end, so it always asks.
UNTAUGHT = {
    Mode.LOCATE: Calibration(temperature=2.5, ceiling=0.95),
    Mode.ACT: Calibration(temperature=2.5, ceiling=0.5),
}
