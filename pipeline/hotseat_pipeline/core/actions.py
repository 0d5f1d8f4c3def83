"""The closed set of things that the agent can do."""

import math
from enum import StrEnum
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from hotseat_pipeline.core.geometry import Box, Point, centre, contains
from hotseat_pipeline.core.keys import Chord, Modifier

Button = Literal["left", "middle", "right"]
_DRAG_SLACK = 8


class Verb(StrEnum):
    CLICK = "click"
    DRAG = "drag"
    SCROLL = "scroll"
    HOVER = "hover"
    KEY = "key"
    TYPE = "type"
    WAIT = "wait"
    DONE = "done"


_NEEDS = {
    Verb.CLICK: ("point",),
    Verb.DRAG: ("point", "offset"),
    Verb.SCROLL: ("point", "notches"),
    Verb.HOVER: ("point",),
    Verb.KEY: ("key",),
    Verb.TYPE: ("text",),
}


class Action(BaseModel):
    """A verb, its target and its arguments."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    verb: Verb
    point: Point | None = None
    box: Box | None = Field(None, description="The extent of the target, where it is known.")
    element: str = Field("", max_length=500, description="The text on the target, if any.")
    button: Button = "left"
    count: int = Field(1, ge=1, le=3)
    modifiers: tuple[Modifier, ...] = ()
    offset: Point | None = Field(None, description="How far a drag moves from `point`.")
    notches: int = Field(0, ge=-100, le=100, description="Wheel notches; positive is down.")
    key: Chord | None = None
    hold_ms: int = Field(0, ge=0, le=10_000)
    text: str = Field("", max_length=1000)

    @model_validator(mode="after")
    def _fits_its_verb(self) -> Self:
        needs = _NEEDS.get(self.verb, ())
        for field in needs:
            if not getattr(self, field):
                raise ValueError(f"'{self.verb}' needs '{field}'")
        if "point" not in needs and (self.point or self.box):
            raise ValueError(f"'{self.verb}' takes no point or box")
        return self

    @classmethod
    def click(cls, box: Box, element: str = "") -> Self:
        return cls(verb=Verb.CLICK, point=centre(box), box=box, element=element)

    def aimed_at(self, box: Box, element: str = "", point: Point | None = None) -> Self:
        """The same gesture on another target."""
        target = {"point": point or centre(box), "box": box, "element": element}
        return self.model_copy(update=target)

    @property
    def as_pointed(self) -> Self:
        """As a person gives it: a point, with no name or extent."""
        return self.model_copy(update={"box": None, "element": ""})

    @property
    def gesture(self) -> Self:
        """The verb and arguments alone, for comparing what was done apart from where."""
        return self.as_pointed.model_copy(update={"point": self.point and (0, 0)})

    def accepts(self, other: "Action | None") -> bool:
        """Whether `other` does the same thing: the same gesture, inside this action's box."""
        if other is None:
            return False
        if self.offset and other.offset and math.dist(self.offset, other.offset) <= _DRAG_SLACK:
            other = other.model_copy(update={"offset": self.offset})
        if other.gesture != self.gesture:
            return False
        if self.box and other.point:
            return contains(self.box, other.point)
        return self.point == other.point

    def __str__(self) -> str:
        detail = self.element or self.key or self.text
        return f"{self.verb} {detail}".strip()
