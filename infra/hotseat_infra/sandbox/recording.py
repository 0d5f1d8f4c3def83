"""A short animation of play, with the agent's choices drawn in."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont, ImageOps

from hotseat_infra.sandbox.day import TaskResult
from hotseat_pipeline.core.drawing import ASKED, SURE, draw_action
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.records import Tier

_TASKS_A_DAY = 3
_PICTURE, _CAPTION_HEIGHT = (896, 560), 56
_MS_A_STEP = 1100


def save_recording(
    path: Path, days: Sequence[Sequence[TaskResult]], load_frame: Callable[[str], Frame]
) -> None:
    """It shows day 1's longest tasks, and the same tasks on the later days."""
    longest = sorted(days[0], key=lambda result: -len(result.steps))[:_TASKS_A_DAY]
    names = {result.name for result in longest}
    first, *rest = (
        picture
        for day, results in enumerate(days, start=1)
        for result in results
        if result.name in names
        for picture in _pictures(day, result, load_frame)
    )
    first.save(path, save_all=True, append_images=rest, duration=_MS_A_STEP, loop=0)


def _pictures(
    day: int, result: TaskResult, load_frame: Callable[[str], Frame]
) -> Iterator[Image.Image]:
    font = ImageFont.truetype("DejaVuSans.ttf", 17)
    for step in result.steps:
        asked, confidence = step.actor is Tier.HUMAN, step.proposal.best.confidence
        colour = ASKED if asked else SURE
        marked = draw_action(load_frame(step.situation.frame), step.action, colour)
        picture = ImageOps.expand(ImageOps.pad(marked, _PICTURE), (0, _CAPTION_HEIGHT, 0, 0))
        who = "asked, and was taught" if asked else f"{step.actor}, {step.decide_ms:.0f} ms"
        pen = ImageDraw.Draw(picture)
        pen.text((10, 6), f"Day {day}: {result.goal}", "white", font)
        pen.text((10, 30), f"{step.action}   (confidence {confidence:.2f}: {who})", colour, font)
        yield picture
