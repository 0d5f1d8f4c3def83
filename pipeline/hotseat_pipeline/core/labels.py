"""Reading JSON lines of `image` and `instruction`, with or without a `bbox`."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, ValidationError, field_validator

from hotseat_pipeline.core.actions import Action
from hotseat_pipeline.core.errors import HotseatError, describe_invalid
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import area, clip
from hotseat_pipeline.core.records import Example, Instruction, Mode, Situation


class Lookup(BaseModel):
    """Other fields of a line are ignored."""

    image: Annotated[str, Field(min_length=1)]
    instruction: Instruction
    where: str = ""
    path: Path = Path()

    def frame(self, read: Callable[[Path], Frame] = Frame.read) -> Frame:
        try:
            return read(self.path)
        except HotseatError as error:
            raise HotseatError(f"{self.where}: {error}") from error


class Label(Lookup):
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat] | None
    kind: str | None = Field(None, max_length=64)

    @field_validator("bbox")
    @classmethod
    def _is_in_pixels(cls, box: tuple[float, ...] | None) -> tuple[float, ...] | None:
        if box and (box[2] <= box[0] or box[3] <= box[1] or max(box) <= 1):
            raise ValueError("write [left, top, right, bottom] in pixels, or null")
        return box

    def example(self, game: str, frame_id: str, size: tuple[int, int]) -> Example:
        action = None
        if self.bbox:
            left, top, right, bottom = map(round, self.bbox)
            box = clip((left, top, right, bottom), size)
            if not area(box):
                width, height = size
                raise HotseatError(f"{self.where}: bbox is outside the {width}x{height} image.")
            action = Action.click(box)
        situation = Situation(game=game, mode=Mode.LOCATE, text=self.instruction, frame=frame_id)
        return Example(situation=situation, action=action, episode=frame_id, kind=self.kind or "")


Line = TypeVar("Line", bound=Lookup)


def read_lines(path: Path, kind: type[Line]) -> list[Line]:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise HotseatError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    except UnicodeDecodeError as error:
        raise HotseatError(f"{path} is not UTF-8 text. Save it as UTF-8 JSON lines.") from error
    lines = []
    for number, line in enumerate(text.split("\n"), start=1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            fields = json.loads(line)
            if not isinstance(fields, dict):
                raise HotseatError(f"{where} is not a JSON object. Write one object a line.")
            image = path.parent / str(fields.get("image")).replace("\\", "/")
            lines.append(kind.model_validate({**fields, "where": where, "path": image}))
        except ValidationError as error:
            raise HotseatError(f"{where}: {describe_invalid(error)}.") from error
        except (ValueError, RecursionError) as error:
            raise HotseatError(f"{where} is not JSON. Write one object a line.") from error
    return lines


def read_examples(path: Path, game: str) -> tuple[list[Example], list[Path]]:
    """Every line is checked before any is used. Also gives the images."""
    labels = read_lines(path, Label)
    if not labels:
        raise HotseatError(f"{path} holds no labels. Write one JSON object a line.")
    images: dict[Path, tuple[str, tuple[int, int]]] = {}
    for label in labels:
        if label.path not in images:
            frame = label.frame()
            images[label.path] = frame.id, frame.size
    examples = [label.example(game, *images[label.path]) for label in labels]
    return examples, list(images)
