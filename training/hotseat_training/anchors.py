"""A fixed set of generated screens that any version must still read."""

import random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hotseat_pipeline.core.actions import Action
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import Box
from hotseat_pipeline.core.records import Example, Mode, Situation
from hotseat_pipeline.store.frames import FrameFiles

_LABELS = (
    "Continue,Inventory,Journal,Crafting,Skills,Travel,Repair,Equip,Credits,Graphics,"
    "Audio,Controls,Trade,Recruit,Harvest,Retreat,Upgrade,Friends,Tutorial,New Campaign,"
    "World Map,Guild Hall,Daily Reward,Quick Match,Restore Defaults,Sort Items,"
    "Leave Party,Camp"
).split(",")
_WORDINGS = (
    "{}",
    "click {}",
    "the button that says {}",
    "I would like to use {} now",
    "where is {}?",
    "could you go to {} for me",
)
_SCREENS, _SIZE = 4, (640, 384)


def draw_menu(labels: list[str], chance: random.Random) -> tuple[Frame, dict[str, Box]]:
    """A screen of up to 12 buttons, and where each is."""
    light = chance.random() < 0.5
    ground, face = (tuple(chance.randrange(70) + 180 * light for _ in "rgb") for _ in range(2))
    image = Image.new("RGB", _SIZE, ground)
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(chance.randrange(14, 19))
    boxes = {}
    for label, slot in zip(labels, chance.sample(range(12), len(labels)), strict=True):
        x, y = (
            20 + slot % 3 * 205 + chance.randrange(15),
            25 + slot // 3 * 88 + chance.randrange(20),
        )
        boxes[label] = x, y, x + 170, y + 40
        pen.rounded_rectangle(boxes[label], 5, face, outline="grey")
        pen.text((x + 85, y + 20), label, "black" if light else "white", font, anchor="mm")
    return Frame(np.asarray(image)), boxes


def anchor_set(frames: FrameFiles) -> list[Example]:
    chance = random.Random(1)
    examples = []
    for _ in range(_SCREENS):
        labels = chance.sample(_LABELS, 12)
        frame, boxes = draw_menu(labels[:10], chance)
        frames.put(frame)
        for label in labels:
            text = chance.choice(_WORDINGS).format(label)
            situation = Situation(mode=Mode.LOCATE, text=text, frame=frame.id)
            action = Action.click(boxes[label]) if label in boxes else None
            examples.append(Example(situation=situation, action=action, episode=frame.id))
    return examples
