"""The query side: a text encoder with LoRA, and the small heads that score a screen with it."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from torch.nn import functional

from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.records import Mode, Record
from hotseat_pipeline.grounding.options import (
    FEATURE_PRIORS,
    FORM_PRIORS,
    Choice,
    Options,
    Question,
)
from hotseat_pipeline.grounding.prototypes import OUT, Fit, Prototypes
from hotseat_pipeline.grounding.whitening import Whitening
from hotseat_pipeline.screen.english import subject_and_landmarks
from hotseat_pipeline.screen.looks import LOOK_SIZE
from hotseat_pipeline.screen.meaning import TextEncoder

PLAIN_CLICK = Action(verb=Verb.CLICK, point=(0, 0))
_PER_MEANING, _UNTAUGHT_CELL = 20.0, -6.0
# A head of few weights must move further in a night than Adam's steps would take it.
_WEIGHT_PACE, _LEVEL_PACE, _LOOK_PACE, _GOAL_PACE = 10.0, 20.0, 2.0, 10.0


class Vocabulary(Record):
    """What a version was taught, and so can predict."""

    gestures: tuple[Action, ...] = (PLAIN_CLICK,)
    choices: tuple[Choice, ...] = ()
    prototypes: int = 0
    keywords: tuple[str, ...] = ()
    picture_words: frozenset[str] = frozenset()  # used of targets that have no text


@dataclass
class Query:
    """What one question looks for."""

    fit: Fit
    meaning: Tensor
    feature_weights: Tensor
    cell_logit: Tensor
    nothing_logit: Tensor
    label_look: Tensor


def _zeroed(inputs: int, outputs: int) -> nn.Linear:
    """Heads start at zero, so the untaught model is exactly its priors."""
    layer = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(layer.weight)
    return layer


class Heads(nn.Module):
    def __init__(self, width: int, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.prototypes = Prototypes(vocabulary.prototypes, width)
        self.sizes = [width, len(FEATURE_PRIORS), 1, 1, LOOK_SIZE]
        self.by_form = _zeroed(len(FORM_PRIORS), sum(self.sizes))
        self.by_last_step = _zeroed(width, len(FEATURE_PRIORS))
        self.pictorial = _zeroed(width, 1)
        self.whitening = Whitening()


class QueryNetwork(nn.Module):
    def __init__(
        self, encoder: TextEncoder, vocabulary: Vocabulary, lora: LoraConfig | None = None
    ) -> None:
        super().__init__()
        self._frozen = encoder
        self.vocabulary = vocabulary
        # Each version has its own modules over the shared base weights, so a swap is one reference.
        shared = {id(weight): weight for weight in encoder.model.parameters()}
        self.encoder = copy.deepcopy(encoder.model, shared)
        if lora:
            self.encoder = get_peft_model(self.encoder, lora)
        self.heads = Heads(encoder.width, vocabulary)
        self._keywords = encoder.embed(vocabulary.keywords)

    def _keyword_likeness(self, text: str) -> Tensor:
        """For each taught keyword, how like it the closest word of `text` is."""
        subject, landmarks = subject_and_landmarks(text)
        likeness = self._frozen.embed(subject + landmarks) @ self._keywords.T
        return torch.from_numpy(likeness.max(axis=0, initial=0))

    def forward(
        self,
        questions: Sequence[Question],
        screens: Sequence[Options],
        familiarity: Tensor | None = None,
    ) -> list[Query]:
        """In training, `familiarity` scales each question's similarity to each prototype."""
        heads = self.heads
        texts = [question.text for question in questions]
        asked = self._frozen.run(self.encoder, texts)
        # Labels are compared with the frozen meaning, which a few lessons cannot distort.
        literal = torch.from_numpy(self._frozen.embed(texts))
        last_steps = torch.from_numpy(self._frozen.embed([q.last_step for q in questions]))
        acting = [question.mode is Mode.ACT for question in questions]
        similarity = heads.prototypes.similarity(
            asked, torch.stack([*map(self._keyword_likeness, texts)])
        )
        if familiarity is not None:
            similarity = similarity * familiarity
        forms = torch.tensor(
            [
                o.form(q, self.vocabulary.picture_words)
                for q, o in zip(questions, screens, strict=True)
            ]
        )
        meaning, weights, cell, nothing, look = heads.by_form(forms).split(heads.sizes, dim=1)
        # A step of a goal is further from the priors than plain reading is.
        for_goals = _GOAL_PACE * weights + heads.by_last_step(last_steps)
        weights = torch.where(torch.tensor(acting)[:, None], for_goals, weights)
        parts = (
            list(map(heads.prototypes.fit, similarity, last_steps, acting)),
            _PER_MEANING * literal + meaning,
            torch.tensor(list(FEATURE_PRIORS.values())) + _WEIGHT_PACE * weights,
            _UNTAUGHT_CELL + _LEVEL_PACE * cell + _WEIGHT_PACE * heads.pictorial(asked),
            forms @ torch.tensor(list(FORM_PRIORS.values()))[:, None] + _LEVEL_PACE * nothing,
            _LOOK_PACE * look,
        )
        return [Query(*row) for row in zip(*parts, strict=True)]

    def option_logits(
        self, query: Query, question: Question, options: Options, span_looks: Tensor
    ) -> Tensor:
        """`span_looks` holds the whitened look at each span's centre."""
        meanings = torch.from_numpy(options.meanings)
        looks = functional.pad(span_looks, (0, 0, 0, len(options.choices)))
        logits = (
            meanings @ query.meaning
            + torch.from_numpy(options.features(question)) @ query.feature_weights
            + looks @ query.label_look
            + self.heads.prototypes.label_gain(query.fit, meanings, looks)
        )
        return torch.where(torch.from_numpy(options.offered(question)), logits, OUT)

    def cell_logits(
        self,
        query: Query,
        question: Question,
        options: Options,
        looks: Tensor,
        cells: NDArray[np.int64],
    ) -> Tensor:
        places = torch.from_numpy(cells) / torch.tensor(options.size)
        by_named = torch.from_numpy(options.nearness_to_named(question, cells))
        return query.cell_logit + self.heads.prototypes.look_gain(
            query.fit, looks, places, by_named
        )

    def gesture_logits(self, query: Query) -> Tensor:
        return self.heads.prototypes.gesture_logits(query.fit, len(self.vocabulary.gestures))
