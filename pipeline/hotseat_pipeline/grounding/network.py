"""The query side: a text encoder with LoRA, and the small heads that score a screen with it."""

import copy
from collections.abc import Sequence
from dataclasses import dataclass

import torch
from peft import LoraConfig, get_peft_model
from torch import Tensor, nn
from torch.nn import functional

from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.records import Mode, Record
from hotseat_pipeline.grounding.options import FEATURE_PRIORS, FORM_PRIORS, Choice, Options, Question
from hotseat_pipeline.screen.looks import LOOK_SIZE
from hotseat_pipeline.screen.meaning import TextEncoder

KN={}
K=KN.get
PLAIN_CLICK = Action(verb=Verb.CLICK, point=(0, 0))
_CONTEXT_SIZE = 512
_DEPTHS = 6
_FLAG_COUNT = 2 + _DEPTHS
_PLACE_STEPS = 12
_LOOK_SHARPNESS = 4.0
# Untaught logits. Without lessons, a goal gives more doubt than a plain "where is it?".
_MEANING_PRIOR = 8.0
_CELL_PRIOR = -6.0
_NOTHING_PRIOR = {Mode.LOCATE: 5.0, Mode.ACT: 21.0}


class Vocabulary(Record):
    """The verbs and arguments that a version was taught, and so can predict."""

    gestures: tuple[Action, ...] = (PLAIN_CLICK,)
    choices: tuple[Choice, ...] = ()


@dataclass
class Query:
    """What one question looks for."""

    meaning: Tensor
    feature_weights: Tensor
    look: Tensor
    place: Tensor
    cell_logit: Tensor
    nothing_logit: Tensor
    gesture_logits: Tensor


def _zeroed(inputs: int, outputs: int) -> nn.Linear:
    """Heads start at zero, so the untaught model is exactly its priors."""
    layer = nn.Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class Heads(nn.Module):
    look_mean: Tensor
    look_whitening: Tensor

    def __init__(self, width: int, gesture_count: int) -> None:
        super().__init__()
        features = len(FEATURE_PRIORS)
        self.asked = nn.Linear(width, _CONTEXT_SIZE)
        self.progress = nn.Linear(2 * width + _FLAG_COUNT, _CONTEXT_SIZE)
        self.dropout = nn.Dropout(K('do',0.1))
        self.sizes = [width, features, LOOK_SIZE, 2 * _PLACE_STEPS, 1, 1, gesture_count]
        # What this very question looks for, and what any question of its mode and form does.
        self.particular = _zeroed(width + _CONTEXT_SIZE, sum(self.sizes))
        self.general = _zeroed(len(FORM_PRIORS), sum(self.sizes))
        self.feature_mix = nn.Sequential(nn.Linear(features + 2, 32), nn.GELU(), _zeroed(32, 1))
        self.register_buffer("look_mean", torch.zeros(LOOK_SIZE))
        self.register_buffer("look_whitening", torch.eye(LOOK_SIZE))

    def whiten(self, looks: Tensor) -> Tensor:
        """Unit vectors in which what is rare in this game counts, and what is common does not."""
        return functional.normalize((looks.float() - self.look_mean) @ self.look_whitening, dim=-1)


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
        self.heads = Heads(encoder.width, len(vocabulary.gestures))

    def forward(
        self, questions: Sequence[Question], screens: Sequence[Options], familiarity: Tensor | None = None
    ) -> list[Query]:
        texts = [question.text for question in questions]
        literal = torch.from_numpy(self._frozen.embed(texts))
        spread = self._frozen.width**0.5
        asked = self._frozen.run(self.encoder, texts) * spread
        if self.heads.training:
            asked = asked + K('noise',0) * torch.randn_like(asked)
        progress = self.heads.progress(self._progress(questions, screens))
        context = functional.gelu(self.heads.asked(asked) + progress) * K('ctx',1)
        particular = self.heads.particular(self.heads.dropout(torch.cat([asked / 2, context], 1)))
        if familiarity is not None:
            particular = particular * familiarity[:, None]
        forms = torch.tensor([o.form(q) for q, o in zip(questions, screens, strict=True)])
        gp = self.heads.general(forms).split(self.heads.sizes, dim=1)
        pp = particular.split(self.heads.sizes, dim=1)
        parts = (
            K('mp',20) * literal + K('pm',1) * pp[0] + K('gm',3)*gp[0],
            torch.tensor(list(FEATURE_PRIORS.values())) + K('pw',0.) * pp[1] + K('gw',5)*gp[1],
            K('pl',4) * pp[2] + K('gl',4)*gp[2],
            K('pp',.1) * pp[3],
            K('cp',-6) + K('pc',.1) * pp[4] + 10*gp[4],
            forms @ torch.tensor(list(FORM_PRIORS.values()))[:, None] + K('pn',0) * pp[5] + 10*gp[5],
            pp[6] + gp[6],
        )
        return [Query(*row) for row in zip(*parts, strict=True)]

    def _progress(self, questions: Sequence[Question], screens: Sequence[Options]) -> Tensor:
        """How far a goal has come: the last step, its effect, and the gist of the screen."""
        last_steps = torch.from_numpy(self._frozen.embed([asked.last_step for asked in questions]))
        gists = torch.stack(
            [torch.from_numpy(screen.meanings[: len(screen.spans)].sum(0)) for screen in screens]
        )
        flags = torch.zeros(len(questions), _FLAG_COUNT)
        for row, question in zip(flags, questions, strict=True):
            row[0] = 1
            row[1] = bool(question.recent) and not question.recent[-1].changed
            row[2 + min(len(question.recent), _DEPTHS - 1)] = 1
        acting = torch.tensor([[question.mode is Mode.ACT] for question in questions])
        spread: float = self._frozen.width**0.5
        return acting * spread * torch.cat([last_steps, functional.normalize(gists), flags], dim=1)

    def option_logits(
        self, query: Query, question: Question, options: Options, span_looks: Tensor
    ) -> Tensor:
        """`span_looks` holds the whitened look at each span's centre."""
        features = torch.from_numpy(options.features(question))
        meaning = torch.from_numpy(options.meanings) @ query.meaning
        acting = torch.full_like(meaning, question.mode is Mode.ACT)
        mixed = torch.column_stack([features, meaning / 8, acting])
        logits = meaning + features @ query.feature_weights + self.heads.feature_mix(mixed)[:, 0]
        places = place_features(torch.from_numpy(options.centres), options)
        seen = K('sl',.3) * span_looks @ query.look + places @ query.place
        logits = logits + functional.pad(seen, (0, len(options.choices)))
        return torch.where(torch.from_numpy(options.offered(question)), logits, -1e4)

    @staticmethod
    def cell_logits(query: Query, looks: Tensor, places: Tensor) -> Tensor:
        return looks @ query.look + places @ query.place + query.cell_logit


def place_features(points: Tensor, options: Options) -> Tensor:
    """Soft bins across and down the frame."""
    bins = points / torch.tensor(options.size) * (_PLACE_STEPS - 1)
    return torch.exp(-0.5 * (bins[..., None] - torch.arange(_PLACE_STEPS)) ** 2).flatten(1)
