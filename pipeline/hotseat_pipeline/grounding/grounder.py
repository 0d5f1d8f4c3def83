"""One version of the grounding model, answering a question about a frame."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Self

import torch

from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.records import BASE_VERSION, Candidate, Mode
from hotseat_pipeline.grounding.adapter import load_adapter
from hotseat_pipeline.grounding.calibration import UNTAUGHT, Calibration
from hotseat_pipeline.grounding.network import (
    PLAIN_CLICK,
    QueryNetwork,
    Vocabulary,
)
from hotseat_pipeline.grounding.options import DONE, Choice, Options, Question
from hotseat_pipeline.grounding.scores import Scores
from hotseat_pipeline.screen.looks import CELL, LOOK_SIZE, cell_centres
from hotseat_pipeline.screen.reader import ScreenReader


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
        scores, calibration = self.score(question, frame, keys), self.calibrations[question.mode]
        softmax = scores.softmax(calibration.temperature)
        # Softening must not reorder them: none is surer than the one before it.
        chances = accumulate((pick.chance(softmax) for pick in scores.ranked), min)
        return [
            Candidate(action=pick.action, confidence=calibration.ceiling * chance)
            for pick, chance in zip(scores.ranked, chances, strict=True)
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
        return Scores(question.mode, options, cells, grid, torch.cat(logits), gestures)


def all_choices(vocabulary: Vocabulary, keys: Mapping[str, str]) -> list[Choice]:
    """Each untargeted action once. A key goes by the profile's name for it, if it has one."""
    named = [
        Choice(label=name, action=Action(verb=Verb.KEY, key=key)) for name, key in keys.items()
    ]
    return list({choice.action: choice for choice in (*vocabulary.choices, *named, DONE)}.values())
