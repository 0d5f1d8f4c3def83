"""Marking an action on its frame."""

from PIL import Image, ImageDraw

from hotseat_pipeline.core.actions import Action
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import around, grow

SURE, ASKED = "#19d36b", "#ff9f1a"


def draw_action(frame: Frame, action: Action | None, colour: str = SURE) -> Image.Image:
    image = Image.fromarray(frame.pixels)
    if action and action.point:
        pen, (x, y) = ImageDraw.Draw(image), action.point
        box = grow(action.box or around(action.point, 12), 6)
        pen.rounded_rectangle(grow(box, 2), 8, outline="black", width=8)
        pen.rounded_rectangle(box, 6, outline=colour, width=4)
        if action.offset:
            end = x + action.offset[0], y + action.offset[1]
            pen.line([action.point, end], colour, width=5)
            pen.circle(end, 8, colour)
    return image
