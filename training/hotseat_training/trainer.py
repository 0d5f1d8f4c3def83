"""LoRA training of the grounding model's query side."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import torch
from accelerate import Accelerator
from accelerate.utils import set_seed
from peft import LoraConfig
from torch import Tensor
from torch.nn import functional

from hotseat_pipeline.core.actions import Verb
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import centre, grow
from hotseat_pipeline.core.records import Example, Mode
from hotseat_pipeline.grounding.grounder import all_choices, inside
from hotseat_pipeline.grounding.network import (
    PLAIN_CLICK, K,
    Query,
    QueryNetwork,
    Vocabulary,
    place_features,
)
from hotseat_pipeline.grounding.options import Choice
from hotseat_pipeline.screen.reader import ScreenReader
from hotseat_training.exercises import Exercise, rehearse, vary
from hotseat_training.recipe import Recipe
from hotseat_training.samples import cells_outside, sample_frames, whiten

_OUT = -1e4  # a logit that takes an option out of the softmax


def vocabulary_of(examples: Sequence[Example]) -> Vocabulary:
    actions = [example.action for example in examples if example.action]
    gestures = [PLAIN_CLICK, *(action.gesture for action in actions if action.point)]
    untargeted = (action for action in actions if not action.point and action.verb is not Verb.DONE)
    return Vocabulary(
        gestures=tuple(dict.fromkeys(gestures)),
        choices=tuple(Choice(label=str(a), action=a) for a in dict.fromkeys(untargeted)),
    )


class Trainer:
    def __init__(
        self,
        training: Sequence[Example],
        held_back: Sequence[Example],
        load_frame: Callable[[str], Frame],
        reader: ScreenReader,
        keys: Mapping[str, str],
        recipe: Recipe,
    ) -> None:
        set_seed(recipe.seed)
        self._recipe = recipe
        self._chance = random.Random(recipe.seed)
        layers = reader.encoder.model.config.num_hidden_layers
        lora = LoraConfig(
            r=recipe.lora_rank,
            lora_alpha=2 * recipe.lora_rank,
            target_modules=["query", "value", "dense"],
            layers_to_transform=list(range(max(0, layers - recipe.lora_layers), layers)),
        )
        examples = [*training, *held_back]
        self.network = QueryNetwork(reader.encoder, vocabulary_of(examples), lora).eval()
        choices = all_choices(self.network.vocabulary, keys)
        self._samples = sample_frames(examples, load_frame, reader, choices, recipe.seed)
        held_episodes = {example.episode for example in held_back}
        self._training = [s for s in self._samples if s.example.episode not in held_episodes]
        whiten(self._samples, self._training, self.network.heads)

    def fit(self, steps: int, *, with_held_back: bool = False) -> Iterator[float]:
        """Train, giving each step's loss. Between steps the network is ready to be evaluated."""
        recipe, network, chance = self._recipe, self.network, self._chance
        samples = self._samples if with_held_back else self._training
        adapter = [weight for weight in network.encoder.parameters() if weight.requires_grad]
        groups = [
            {"params": adapter, "lr": recipe.lora_rate},
            {"params": list(network.heads.parameters()), "lr": recipe.head_rate},
        ]
        # The frozen screen side is on the CPU, and this much is quick there.
        accelerator = Accelerator(cpu=True)
        optimiser = torch.optim.AdamW(groups, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / 5, 1 - step / steps)
        )
        model, optimiser, schedule = accelerator.prepare(network, optimiser, schedule)
        for _ in range(steps):
            batch = chance.choices(samples, k=recipe.batch)
            exercises = [vary(sample, recipe.word_dropout, chance) for sample in batch]
            rehearsed = (rehearse(s.frame, chance) for s in batch[: recipe.rehearsal])
            exercises += filter(None, rehearsed)

            network.heads.train()
            queries = model([e.question for e in exercises], [e.frame.options for e in exercises], (torch.rand(len(exercises))*K('fs',1.5)-K('f0',.25)).clamp(0,1))
            loss = torch.stack(list(map(self._loss, queries, exercises))).mean()
            accelerator.backward(loss)
            accelerator.clip_grad_norm_([*adapter, *network.heads.parameters()], 5.0)
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            network.heads.eval()
            yield loss.item()

    def _loss(self, query: Query, exercise: Exercise) -> Tensor:
        network, frame, action = self.network, exercise.frame, exercise.action
        spans = frame.span_looks.float()
        options = network.option_logits(query, exercise.question, frame.options, spans)
        cells = network.cell_logits(query, frame.cell_looks.float(), frame.cell_places.float())
        cells = cells + frame.cell_log_weights

        is_right = np.zeros(len(options), bool)
        span_count = len(frame.options.spans)
        if action and action.box:
            is_right[:span_count] = inside(frame.options.centres, action.box)
            cells = torch.where(cells_outside(frame, grow(action.box, 4)), cells, _OUT)
        elif action:
            is_right[span_count:] = [choice.action == action for choice in frame.options.choices]
        wrong = [torch.where(torch.from_numpy(is_right), _OUT, options), cells]

        if action is None or exercise.target_hidden:
            return _log_loss(query.nothing_logit, wrong)
        right = options[is_right]
        if exercise.target_looks is not None and action.box:
            look = exercise.target_looks[self._chance.randrange(len(exercise.target_looks))]
            place = place_features(torch.tensor([centre(action.box)]), frame.options)
            right = network.cell_logits(query, look[None], place)
        if not len(right) or right.max() <= _OUT:
            return _log_loss(query.nothing_logit, wrong)
        loss = _log_loss(right, [*wrong, query.nothing_logit])
        if action.point and exercise.question.mode is Mode.ACT:
            gesture = torch.tensor(network.vocabulary.gestures.index(action.gesture))
            loss = loss + functional.cross_entropy(query.gesture_logits, gesture)
        return loss


def _log_loss(right: Tensor, wrong: list[Tensor]) -> Tensor:
    return torch.cat([right, *wrong]).logsumexp(0) - right.logsumexp(0)
