"""What training keeps of a frame: its text, each target, look-alikes, and a sample of the rest.

A frame's dense features take some 16 MB, so they are read once and let go.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import Box, centre
from hotseat_pipeline.core.records import Example
from hotseat_pipeline.grounding.options import Choice, Options, Question
from hotseat_pipeline.grounding.whitening import Whitening
from hotseat_pipeline.screen.looks import CELL, LOOK_SIZE, cell_centres
from hotseat_pipeline.screen.reader import ScreenReader
from hotseat_pipeline.store.frames import FrameFiles

_SAMPLED_CELLS = 1200
_LOOK_ALIKES = 60
_TARGET_VIEWS = 24
_VIEW_SIDE = 128


@dataclass(eq=False)
class FrameSample:
    options: Options
    span_looks: Tensor
    cells: NDArray[np.int64]
    cell_looks: Tensor
    cell_log_weights: Tensor  # how many of the frame's cells each sampled one stands for


@dataclass(eq=False)
class Sample:
    example: Example
    question: Question
    frame: FrameSample
    target_looks: Tensor | None  # for a target with no text: its look under small shifts and zooms


def sample_frames(
    examples: Sequence[Example],
    frames: FrameFiles,
    reader: ScreenReader,
    choices: Sequence[Choice],
    seed: int,
) -> list[Sample]:
    random = np.random.default_rng(seed)
    by_frame = defaultdict(list)
    for example in examples:
        by_frame[example.situation.frame].append(example)
    samples = {}
    for frame_id, on_frame in by_frame.items():
        frame = frames.get(frame_id)
        targets = [
            _target_looks(frame, action.box, reader, random)
            if (action := example.action) and action.box and not action.element
            else None
            for example in on_frame
        ]
        kept = _sample_frame(frame, reader, choices, [t for t in targets if t is not None], random)
        for example, target in zip(on_frame, targets, strict=True):
            question = Question.of(example.situation, frames, reader)
            samples[example] = Sample(example, question, kept, target)
    return [samples[example] for example in examples]


def _sample_frame(
    frame: Frame,
    reader: ScreenReader,
    choices: Sequence[Choice],
    targets: list[Tensor],
    random: np.random.Generator,
) -> FrameSample:
    options = Options(reader.keep_spans(frame), choices, frame.size, reader.encoder)
    grid = reader.looks(frame)
    looks = torch.from_numpy(grid).float()
    # Most of a screen is plain. Cells that differ from their neighbours are sampled more often.
    change = (looks - looks.roll(1, 0)).norm(dim=2) + (looks - looks.roll(1, 1)).norm(dim=2)
    interest = (change.flatten().numpy() + 0.1 * float(change.mean()) + 1e-6).astype(float)
    chance = np.minimum(1.0, interest * _SAMPLED_CELLS / interest.sum())
    flat = looks.view(-1, LOOK_SIZE)
    for target in targets:
        distance = torch.cdist(target.float().mean(dim=0, keepdim=True), flat)[0]
        chance[distance.topk(min(_LOOK_ALIKES, len(flat)), largest=False).indices.numpy()] = 1.0
    kept = np.flatnonzero(random.random(len(chance)) < chance)
    return FrameSample(
        options=options,
        span_looks=looks[options.centres[:, 1] // CELL, options.centres[:, 0] // CELL].half(),
        cells=cell_centres(grid)[kept],
        cell_looks=flat[kept].half(),
        cell_log_weights=torch.from_numpy(-np.log(chance[kept])).float(),
    )


def _target_looks(
    frame: Frame, box: Box, reader: ScreenReader, random: np.random.Generator
) -> Tensor:
    """On another screen the target will sit differently on the grid of cells."""
    middle = _VIEW_SIDE // CELL // 2
    looks = []
    for _ in range(_TARGET_VIEWS):
        zoom = random.uniform(0.93, 1.07)
        cell = middle - random.integers(0, 2, 2)
        point = np.add(centre(box), random.uniform(-CELL / 2, CELL / 2, 2))
        x, y = np.round(cell * CELL + CELL // 2 - point * zoom)
        view = cv2.warpAffine(
            frame.pixels,
            np.array([[zoom, 0, x], [0, zoom, y]]),
            (_VIEW_SIDE, _VIEW_SIDE),
            borderMode=cv2.BORDER_REPLICATE,
        )
        looks.append(reader.look_reader.read_patch(np.asarray(view))[cell[1], cell[0]])
    return torch.from_numpy(np.array(looks))


def whiten(samples: Sequence[Sample], fitted_on: Sequence[Sample]) -> Whitening:
    """Fit a whitening to this game's pixels, and apply it to every sample, once."""
    frames = list(dict.fromkeys(sample.frame for sample in fitted_on))
    step = max(1, len(frames) // 50)
    whitening = Whitening()
    whitening.fit(torch.cat([frame.cell_looks[::step] for frame in frames]))
    for frame in {sample.frame for sample in samples}:
        frame.cell_looks = whitening(frame.cell_looks).half()
        frame.span_looks = whitening(frame.span_looks).half()
    for sample in samples:
        if sample.target_looks is not None:
            sample.target_looks = whitening(sample.target_looks)
    return whitening
