"""One softmax over a screen, read as ranked actions."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from hotseat_pipeline.core.actions import Action
from hotseat_pipeline.core.geometry import Box, around, clip, grow
from hotseat_pipeline.core.records import Mode
from hotseat_pipeline.grounding.options import Floats, Options
from hotseat_pipeline.screen.looks import CELL

_RANKED = 4


def inside(points: NDArray[np.int64], box: Box) -> NDArray[np.bool_]:
    return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(axis=1))


@dataclass(frozen=True)
class Pick:
    """An answer, the entries of the softmax that stand for it, and the chance of its gesture."""

    action: Action | None
    entries: NDArray[np.intp]
    gesture_chance: float = 1.0

    def chance(self, softmax: Floats) -> float:
        return min(1.0, float(softmax[self.entries].sum()) * self.gesture_chance)


@dataclass
class Scores:
    mode: Mode
    options: Options
    cells: NDArray[np.int64]
    grid: tuple[int, int]
    logits: torch.Tensor  # spans, choices, cells, and last "nothing here"
    gestures: dict[Action, float]

    def softmax(self, temperature: float = 1.0) -> Floats:
        return torch.softmax(self.logits / temperature, dim=0).numpy()

    def pick(self, action: Action | None) -> Pick:
        if action is None:
            return Pick(None, np.array([len(self.logits) - 1]))
        if action.box:
            return Pick(action, self._entries_in(action.box), self.gestures.get(action.gesture, 0))
        same = [choice.action == action for choice in self.options.choices]
        return Pick(action, len(self.options.spans) + np.flatnonzero(same))

    @cached_property
    def ranked(self) -> list[Pick]:
        """Best first."""
        others = [None] if self.mode is Mode.LOCATE else [c.action for c in self.options.choices]
        picks, softmax = [*self._places(), *map(self.pick, others)], self.softmax()
        return sorted(picks, key=lambda pick: -pick.chance(softmax))[:_RANKED]

    def _entries_in(self, box: Box) -> NDArray[np.intp]:
        spans = np.flatnonzero(inside(self.options.centres, box))
        cells = np.flatnonzero(inside(self.cells, box))
        return np.append(spans, len(self.options.labels) + cells)

    def _places(self) -> list[Pick]:
        """Neighbouring cells, and overlapping spans, are one place: their chances add up."""
        left, options = self.softmax(), self.options
        spans, cells = left[: len(options.spans)], left[len(options.labels) : -1]
        gesture = max(self.gestures, key=self.gestures.__getitem__)
        picks = []
        for _ in range(_RANKED):
            blobs = cv2.boxFilter(cells.reshape(self.grid), -1, (3, 3), normalize=False).ravel()
            peak = int((blobs + cells).argmax())
            if len(spans) and spans.max() >= blobs[peak]:
                span = options.spans[int(spans.argmax())]
                action, reach = gesture.aimed_at(span.box, span.text), grow(span.box, 2)
            else:
                x, y = map(int, self.cells[peak])
                action = gesture.aimed_at(clip(around((x, y), CELL + 4), options.size))
                reach = around((x, y), 2 * CELL)
            entries = self._entries_in(reach)
            picks.append(Pick(action, entries[left[entries] > 0], self.gestures[gesture]))
            left[entries] = 0
        return picks
