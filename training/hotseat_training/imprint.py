"""A new network for a set of corrections: its vocabulary, a fresh adapter and its prototypes."""

from collections.abc import Sequence

import torch
from peft import LoraConfig
from torch.nn import functional

from hotseat_pipeline.core.actions import Verb
from hotseat_pipeline.core.records import Example, Mode
from hotseat_pipeline.grounding.network import PLAIN_CLICK, QueryNetwork, Vocabulary
from hotseat_pipeline.grounding.options import Choice
from hotseat_pipeline.grounding.whitening import Whitening
from hotseat_pipeline.screen.meaning import TextEncoder
from hotseat_pipeline.screen.words import plain
from hotseat_training.recipe import Recipe
from hotseat_training.samples import Sample


def vocabulary_of(examples: Sequence[Example]) -> Vocabulary:
    actions = [example.action for example in examples if example.action]
    gestures = [PLAIN_CLICK, *(action.gesture for action in actions if action.point)]
    untargeted = (action for action in actions if not action.point and action.verb is not Verb.DONE)
    return Vocabulary(
        gestures=tuple(dict.fromkeys(gestures)),
        choices=tuple(Choice(label=str(a), action=a) for a in dict.fromkeys(untargeted)),
    )


@torch.no_grad()
def imprint(
    samples: Sequence[Sample], whitening: Whitening, encoder: TextEncoder, recipe: Recipe
) -> QueryNetwork:
    """One prototype for each of `samples`, in their order. Each must have an action."""
    layers = encoder.model.config.num_hidden_layers
    lora = LoraConfig(
        r=recipe.lora_rank,
        lora_alpha=2 * recipe.lora_rank,
        target_modules=["query", "value", "dense"],
        layers_to_transform=list(range(max(0, layers - recipe.lora_layers), layers)),
    )
    vocabulary = vocabulary_of([sample.example for sample in samples])
    vocabulary = vocabulary.model_copy(update={"prototypes": len(samples)})
    network = QueryNetwork(encoder, vocabulary, lora).eval()
    network.heads.whitening = whitening
    prototypes = network.heads.prototypes

    questions, labels = [], []
    for row, sample in enumerate(samples):
        action, options = sample.example.action, sample.frame.options
        assert action
        questions.append(sample.question)
        choice = next((choice for choice in options.choices if choice.action == action), None)
        labels.append(plain(choice.label if choice else action.element))
        prototypes.acting[row] = questions[-1].mode is Mode.ACT
        prototypes.gestures[row] = vocabulary.gestures.index(action.gesture) if action.point else -1
        if sample.target_looks is not None:
            prototypes.wordless[row] = True
            prototypes.looks[row] = functional.normalize(sample.target_looks.mean(dim=0), dim=0)
            prototypes.places[row] = torch.tensor(action.point) / torch.tensor(options.size)
    prototypes.questions[:] = torch.from_numpy(encoder.embed([q.text for q in questions]))
    prototypes.last_steps[:] = torch.from_numpy(encoder.embed([q.last_step for q in questions]))
    prototypes.labels[:] = torch.from_numpy(encoder.embed(labels))
    return network
