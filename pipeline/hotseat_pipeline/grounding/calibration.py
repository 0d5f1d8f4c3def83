"""From the model's own chance to the chance of being right."""

import math
from collections.abc import Sequence
from itertools import product

from hotseat_pipeline.core.records import Mode, Record

_TEMPERATURES = (1.0, 1.3, 1.7, 2.2, 3.0, 4.0, 6.0)
_CEILINGS = (0.99, 0.95, 0.9, 0.8, 0.65, 0.5)
_ENOUGH_TO_FIT = 8


class Calibration(Record):
    """It only ever lowers a chance, and keeps the order of the candidates."""

    temperature: float
    ceiling: float

    def __call__(self, chance: float) -> float:
        yes, no = (max(share, 0.0) ** (1 / self.temperature) for share in (chance, 1 - chance))
        return min(chance, self.ceiling * yes / (yes + no))

    def refitted(self, outcomes: Sequence[tuple[float, bool]]) -> "Calibration":
        """The best fit to first choices, each with its chance and whether it was right."""
        if len(outcomes) < _ENOUGH_TO_FIT:
            return self

        def surprise(fit: Calibration) -> float:
            given = (fit(chance) if right else 1 - fit(chance) for chance, right in outcomes)
            return -sum(math.log(max(chance, 1e-6)) for chance in given)

        grid = product(_TEMPERATURES, _CEILINGS)
        return min((Calibration(temperature=t, ceiling=c) for t, c in grid), key=surprise)


# Without lessons the model knows neither a goal's steps nor its end, so it always asks.
UNTAUGHT = {
    Mode.LOCATE: Calibration(temperature=6.0, ceiling=0.9),
    Mode.ACT: Calibration(temperature=4.0, ceiling=0.5),
}
