"""One version of the grounding model, answering a question about a frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import Box, around, clip, grow
from hotseat_pipeline.core.records import BASE_VERSION, Candidate, Mode
from hotseat_pipeline.grounding.adapter import load_adapter
from hotseat_pipeline.grounding.calibration import UNTAUGHT, Calibration
from hotseat_pipeline.grounding.network import (
    PLAIN_CLICK,
    QueryNetwork,
    Vocabulary,
)
from hotseat_pipeline.grounding.options import DONE, Choice, Floats, Options, Question
from hotseat_pipeline.screen.looks import CELL, LOOK_SIZE, cell_centres
from hotseat_pipeline.screen.reader import ScreenReader

_CANDIDATES = 4
_BLOB_CELLS = 5


def inside(points: NDArray[np.int64], box: Box) -> NDArray[np.bool_]:
    return np.asarray(((points >= box[:2]) & (points <= box[2:])).all(axis=1))


@dataclass
class Scores:
    """The logits of one softmax: options, then cells, then "nothing here"."""

    question: Question
    options: Options
    cells: NDArray[np.int64]
    grid: tuple[int, int]
    logits: torch.Tensor
    gestures: dict[Action, float]

    def chances(self, temperature: float = 1.0) -> tuple[Floats, Floats, float]:
        chances = torch.softmax(self.logits / temperature, dim=0).numpy()
        count = len(self.options.labels)
        return chances[:count], chances[count:-1], float(chances[-1])

    def chance_of(self, action: Action | None, temperature: float) -> float:
        options, cells, nothing = self.chances(temperature)
        if action is None:
            return nothing
        span_count = len(self.options.spans)
        if action.box is None:
            same = [choice.action == action for choice in self.options.choices]
            return float(options[span_count:][np.array(same, bool)].sum())
        place = options[:span_count][inside(self.options.centres, action.box)].sum()
        place += cells[inside(self.cells, action.box)].sum()
        return float(place) * self.gestures.get(action.gesture, 0.0)

    def candidates(self) -> list[Candidate]:
        """Best first, with the model's own chances."""
        options, cells, nothing = self.chances()
        span_count = len(self.options.spans)
        gesture = max(self.gestures, key=self.gestures.__getitem__)
        ranked: list[tuple[Action | None, float]] = [
            (gesture.aimed_at(box, element), chance * self.gestures[gesture])
            for box, element, chance in self._places(options[:span_count], cells)
        ]
        if self.question.mode is Mode.LOCATE:
            ranked.append((None, nothing))
        else:
            for choice, chance in zip(self.options.choices, options[span_count:], strict=True):
                ranked.append((choice.action, float(chance)))
        ranked.sort(key=lambda entry: -entry[1])
        return [
            Candidate(action=action, confidence=min(chance, 1.0))
            for action, chance in ranked[:_CANDIDATES]
        ]

    def _places(self, spans: Floats, cells: Floats) -> list[tuple[Box, str, float]]:
        """Neighbouring cells, and overlapping spans, are one place: their chances add up."""
        places = []
        for _ in range(_CANDIDATES):
            blobs = cv2.boxFilter(cells.reshape(self.grid), -1, (3, 3), normalize=False).ravel()
            peak = int((blobs + cells).argmax())
            if len(spans) and spans.max() >= blobs[peak]:
                span = self.options.spans[int(spans.argmax())]
                box, element, reach = span.box, span.text, grow(span.box, 2)
            else:
                x, y = map(int, self.cells[peak])
                box, element = clip(around((x, y), CELL + 4), self.options.size), ""
                reach = around((x, y), CELL * (_BLOB_CELLS // 2))
            near_spans, near_cells = inside(self.options.centres, reach), inside(self.cells, reach)
            places.append((box, element, float(spans[near_spans].sum() + cells[near_cells].sum())))
            spans[near_spans] = cells[near_cells] = 0
        return places


@dataclass
class Grounder:
    reader: ScreenReader
    network: QueryNetwork
    version: str
    calibrations: Mapping[Mode, Calibration] = field(default_factory=UNTAUGHT.copy)

    @classmethod
    def untaught(cls, reader: ScreenReader) -> Self:
        return cls(reader, QueryNetwork(reader.encoder, Vocabulary()).eval(), BASE_VERSION)

    @classmethod
    def load(cls, reader: ScreenReader, folder: Path, version: str) -> Self:
        network, calibrations = load_adapter(folder, reader)
        return cls(reader, network, version, calibrations)

    def propose(self, question: Question, frame: Frame, keys: Mapping[str, str]) -> list[Candidate]:
        calibrate = self.calibrations[question.mode]
        return [
            Candidate(action=candidate.action, confidence=calibrate(candidate.confidence))
            for candidate in self.score(question, frame, keys).candidates()
        ]

    @torch.inference_mode()
    def score(self, question: Question, frame: Frame, keys: Mapping[str, str]) -> Scores:
        network, vocabulary = self.network, self.network.vocabulary
        choices = all_choices(vocabulary, keys)
        options = Options(self.reader.spans(frame), choices, frame.size, self.reader.encoder)
        looks = self.reader.looks(frame)
        cells = cell_centres(looks)
        whitened = network.heads.whitening(torch.from_numpy(looks))
        span_looks = whitened[options.centres[:, 1] // CELL, options.centres[:, 0] // CELL]

        [query] = network([question], [options])
        logits = [
            network.option_logits(query, question, options, span_looks),
            network.cell_logits(query, question, options, whitened.view(-1, LOOK_SIZE), cells),
            query.nothing_logit,
        ]
        gestures = {PLAIN_CLICK: 1.0}
        if question.mode is Mode.ACT:
            chances = torch.softmax(network.gesture_logits(query), dim=0).tolist()
            gestures = dict(zip(vocabulary.gestures, chances, strict=True))
        grid = looks.shape[0], looks.shape[1]
        return Scores(question, options, cells, grid, torch.cat(logits), gestures)


def all_choices(vocabulary: Vocabulary, keys: Mapping[str, str]) -> list[Choice]:
    """Each untargeted action once. A key goes by the profile's name for it, if it has one."""
    named = [
        Choice(label=name, action=Action(verb=Verb.KEY, key=key)) for name, key in keys.items()
    ]
    return list({choice.action: choice for choice in (*vocabulary.choices, *named, DONE)}.values())
