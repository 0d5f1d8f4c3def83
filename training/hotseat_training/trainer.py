"""LoRA training of the grounding model's query side."""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from torch import Tensor
from torch.nn import functional

from hotseat_pipeline.core.geometry import centre, grow
from hotseat_pipeline.core.records import Mode
from hotseat_pipeline.grounding.network import Query
from hotseat_pipeline.grounding.prototypes import OUT
from hotseat_pipeline.grounding.scores import inside
from hotseat_pipeline.grounding.whitening import Whitening
from hotseat_pipeline.screen.meaning import TextEncoder
from hotseat_pipeline.screen.words import plain
from hotseat_training.exercises import Exercise, rehearse, vary
from hotseat_training.imprint import imprint
from hotseat_training.recipe import Recipe
from hotseat_training.samples import Sample

# Tomorrow's wording will be only this similar to today's, so the model practises at that distance.
_FAMILIARITY = 0.3, 0.9
# Exercises hide their target more often than real screens lack it.
_NOTHING_HANDICAP = 1.5
_WARM_UP_STEPS = 5


class Trainer:
    def __init__(
        self, samples: Sequence[Sample], whitening: Whitening, encoder: TextEncoder, recipe: Recipe
    ) -> None:
        """`samples` come oldest first."""
        set_seed(recipe.seed)
        self._samples, self._recipe = samples, recipe
        self._chance = random.Random(recipe.seed)
        self.steps = recipe.steps_for(len(samples))
        imprinted = [sample for sample in samples if sample.example.action][
            -recipe.max_prototypes :
        ]
        self.network = imprint(imprinted, whitening, encoder, recipe)
        self._prototypes_by_text = defaultdict(list)
        for row, sample in enumerate(imprinted):
            self._prototypes_by_text[plain(sample.example.situation.text)].append(row)

    def fit(self) -> Iterator[float]:
        """Train, giving each step's loss. Between steps the network can be evaluated."""
        recipe, chance = self._recipe, self._chance
        optimiser = torch.optim.AdamW(self._weight_groups(), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / self.steps)
        )
        # The frozen screen side is on the CPU, and this much is quick there.
        accelerator = Accelerator(cpu=True)
        model, optimiser, schedule = accelerator.prepare(self.network, optimiser, schedule)
        for _ in range(self.steps):
            batch = chance.choices(self._samples, k=recipe.batch)
            exercises = [vary(sample, recipe.word_dropout, chance) for sample in batch]
            exercises += filter(
                None, (rehearse(s.frame, chance) for s in batch[: recipe.rehearsal])
            )
            familiarity = torch.ones(len(exercises), self.network.vocabulary.prototypes)
            for row, sample in enumerate(batch):
                own = self._prototypes_by_text[plain(sample.example.situation.text)]
                familiarity[row, own] = chance.uniform(*_FAMILIARITY)

            questions = [exercise.question for exercise in exercises]
            queries = model(questions, [e.frame.options for e in exercises], familiarity)
            loss = torch.stack(list(map(self._loss, queries, exercises))).mean()
            accelerator.backward(loss)
            accelerator.clip_grad_norm_(model.parameters(), 5.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            yield loss.item()

    def _weight_groups(self) -> list[dict[str, object]]:
        recipe, groups = self._recipe, defaultdict(list)
        for name, weight in self.network.named_parameters():
            if weight.requires_grad:
                rate = recipe.tuning_rate if ".tuning." in name else recipe.head_rate
                groups[recipe.lora_rate if "lora_" in name else rate].append(weight)
        return [{"params": weights, "lr": rate} for rate, weights in groups.items()]

    def _loss(self, query: Query, exercise: Exercise) -> Tensor:
        network, frame, action = self.network, exercise.frame, exercise.action
        span_count = len(frame.options.spans)
        spans = frame.span_looks.float()
        options = network.option_logits(query, exercise.question, frame.options, spans)
        cells = network.cell_logits(
            query, exercise.question, frame.options, frame.cell_looks.float(), frame.cells
        )
        cells = cells + frame.cell_log_weights
        nothing = query.nothing_logit + _NOTHING_HANDICAP

        is_right = np.zeros(len(options), bool)
        if action and action.box:
            is_right[:span_count] = inside(frame.options.centres, action.box)
            cells = cells[torch.from_numpy(~inside(frame.cells, grow(action.box, 4)))]
        elif action:
            is_right[span_count:] = [choice.action == action for choice in frame.options.choices]
        right, wrong = options[is_right], [options[~is_right], cells]
        if exercise.target_looks is not None and action and action.box:
            look = exercise.target_looks[self._chance.randrange(len(exercise.target_looks))]
            right = network.cell_logits(
                query, exercise.question, frame.options, look[None], np.array([centre(action.box)])
            )

        if action is None or exercise.target_hidden or not (right > OUT).any():
            return _log_loss(nothing, wrong)
        loss = _log_loss(right, [*wrong, nothing])
        if exercise.question.mode is Mode.ACT and action.gesture in network.vocabulary.gestures:
            gesture = torch.tensor(network.vocabulary.gestures.index(action.gesture))
            loss = loss + functional.cross_entropy(network.gesture_logits(query), gesture)
        return loss


def _log_loss(right: Tensor, wrong: list[Tensor]) -> Tensor:
    return torch.cat([right, *wrong]).logsumexp(0) - right.logsumexp(0)
