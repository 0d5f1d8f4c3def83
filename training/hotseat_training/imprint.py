"""A new network for a set of corrections: its vocabulary, a fresh adapter and its prototypes."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import chain

import torch
from peft import LoraConfig
from torch.nn import functional

from hotseat_pipeline.core.actions import Verb
from hotseat_pipeline.core.records import Example, Mode
from hotseat_pipeline.grounding.network import PLAIN_CLICK, QueryNetwork, Vocabulary
from hotseat_pipeline.grounding.options import Choice
from hotseat_pipeline.grounding.prototypes import KEYWORDS
from hotseat_pipeline.grounding.scores import inside
from hotseat_pipeline.grounding.whitening import Whitening
from hotseat_pipeline.screen.english import subject_and_landmarks
from hotseat_pipeline.screen.meaning import TextEncoder
from hotseat_pipeline.screen.words import plain, tokens
from hotseat_training.recipe import Recipe
from hotseat_training.samples import Sample

_LANDMARK_SHARE = 0.4


def vocabulary_of(examples: Sequence[Example]) -> Vocabulary:
    actions = [example.action for example in examples if example.action]
    gestures = [PLAIN_CLICK, *(action.gesture for action in actions if action.point)]
    untargeted = (action for action in actions if not action.point and action.verb is not Verb.DONE)
    pictured = (
        e.situation.text for e in examples if e.action and e.action.box and not e.action.element
    )
    return Vocabulary(
        picture_words=frozenset(word for text in pictured for word in tokens(text)),
        gestures=tuple(dict.fromkeys(gestures)),
        choices=tuple(Choice(label=str(a), action=a) for a in dict.fromkeys(untargeted)),
    )


def _keywords(texts: Sequence[str]) -> list[dict[str, float]]:
    """Each text's telling words, with weights that sum to one and favour its rare subject."""
    parts = [subject_and_landmarks(text) for text in texts]
    uses = Counter(word for subject, landmarks in parts for word in {*subject, *landmarks})
    weighted = []
    for subject, landmarks in parts:
        weights = {
            word: math.log(1 + len(texts) / uses[word])
            * (1 if word in subject else _LANDMARK_SHARE)
            for word in (subject + landmarks)[:KEYWORDS]
        }
        weighted.append({word: weight / sum(weights.values()) for word, weight in weights.items()})
    return weighted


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
    weighted = _keywords([sample.question.text for sample in samples])
    keywords = {word: index for index, word in enumerate(sorted({"", *chain(*weighted)}))}
    vocabulary = vocabulary.model_copy(
        update={"prototypes": len(samples), "keywords": tuple(keywords)}
    )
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
        for slot, (word, weight) in enumerate(weighted[row].items()):
            prototypes.keywords[row, slot], prototypes.keyword_weights[row, slot] = (
                keywords[word],
                weight,
            )
        prototypes.acting[row] = questions[-1].mode is Mode.ACT
        prototypes.gestures[row] = vocabulary.gestures.index(action.gesture) if action.point else -1
        if sample.target_looks is not None:
            prototypes.wordless[row] = True
            prototypes.looks[row] = functional.normalize(sample.target_looks.mean(dim=0), dim=0)
            prototypes.places[row] = torch.tensor(action.point) / torch.tensor(options.size)
        elif action.box:
            on_target = torch.from_numpy(inside(options.centres, action.box))
            prototypes.looks[row] = functional.normalize(
                sample.frame.span_looks[on_target].float().sum(dim=0), dim=0
            )
    prototypes.questions[:] = torch.from_numpy(encoder.embed([q.text for q in questions]))
    prototypes.last_steps[:] = torch.from_numpy(encoder.embed([q.last_step for q in questions]))
    prototypes.labels[:] = torch.from_numpy(encoder.embed(labels))
    return network
