"""Generated screens for the tests."""

import json
import random

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from hotseat_pipeline.core.frames import Frame

SIZE = 640, 400
ICONS = {  # each with the wordings that are taught, and one that never is
    "heart": (["my health", "the life gauge", "how healthy I am"], "where is my health shown"),
    "coin": (["my money", "the gold counter", "how rich I am"], "the place showing our money"),
    "drop": (["the water supply", "drinking water", "how much water"], "check the water level"),
}
BUTTONS = ["Market", "Stable", "Harbour", "Library", "Temple", "Forge", "Tavern", "Garden"]


def paint(labels, icons=None, size=SIZE):
    """`labels` and `icons` map a name to its top left corner. Gives the frame and each box."""
    image = Image.new("RGB", size, (225, 222, 210))
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(16)
    boxes = {}
    for label, (x, y) in labels.items():
        boxes[label] = x, y, x + 150, y + 30
        pen.rectangle(boxes[label], "white")
        pen.text((x + 10, y + 15), label.rstrip("#"), "black", font, anchor="lm")
    for icon, (x, y) in (icons or {}).items():
        box = boxes[icon] = x, y, x + 32, y + 32
        if icon == "heart":
            pen.polygon([(x, y + 6), (x + 16, y + 12), (x + 32, y + 6), (x + 16, y + 32)], "red")
        elif icon == "coin":
            pen.ellipse(box, "gold", "brown", 4)
        else:
            pen.polygon([(x + 16, y), (x + 30, y + 30), (x + 2, y + 30)], "blue")
    return Frame(np.asarray(image)), boxes


def column(*labels, x=40, y=40):
    return {label: (x, y + 40 * row) for row, label in enumerate(labels)}


def scattered(seed):
    chance = random.Random(seed)
    places = [
        (20 + x * 205 + chance.randrange(30), 20 + y * 92) for x in range(3) for y in range(4)
    ]
    chance.shuffle(places)
    labels = dict(zip(chance.sample(BUTTONS, 5), places, strict=False))
    return paint(labels, dict(zip(ICONS, places[5:], strict=False)))


def write_labels(folder, seeds, *, taught=True, spoil=None):
    """A labels file. `spoil` takes the right box and a random source, and gives a wrong box."""
    folder.mkdir(exist_ok=True)
    lines, chance = [], random.Random(0)
    for seed in seeds:
        frame, boxes = scattered(seed)
        (folder / f"{seed}.png").write_bytes(frame.png)
        for name, box in boxes.items():
            words, kind = f"click {name}", "text"
            if name in ICONS:
                words, kind = chance.choice(ICONS[name][0]) if taught else ICONS[name][1], "icon"
            bbox = spoil(box, chance) if spoil else box
            lines.append({"image": f"{seed}.png", "instruction": words, "bbox": bbox, "kind": kind})
    path = folder / "labels.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path
