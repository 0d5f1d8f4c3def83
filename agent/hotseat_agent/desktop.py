"""The contract between the agent and a platform: one game's windows, and the mouse and keys."""

import sys
from dataclasses import dataclass
from typing import Protocol

from hotseat_pipeline.core.actions import Button
from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import Point
from hotseat_pipeline.core.profile import WindowMatch


@dataclass(frozen=True)
class Capture:
    frame: Frame
    origin: Point  # of the frame, on the desktop

    def on_desktop(self, point: Point) -> Point:
        return point[0] + self.origin[0], point[1] + self.origin[1]


class GameWindow(Protocol):
    """A game's window with its menus, dialogs and tooltips. Any thread may call it."""

    def capture(self) -> Capture | None:
        """All other pixels are black. None while hidden; an error once the game has closed."""

    def has_focus(self) -> bool: ...

    def take_focus(self) -> None: ...

    def shows_at(self, desktop_point: Point) -> bool:
        """Whether a click there would reach the game."""

    def close(self) -> None: ...


class Controls(Protocol):
    """Raw input. Only the arbiter calls it."""

    def move(self, desktop_point: Point) -> None: ...

    def button(self, button: Button, down: bool) -> None: ...

    def wheel(self, notches: int) -> None: ...

    def key(self, name: str, down: bool) -> None:
        """`name` is one part of a chord, as `core.keys` spells it."""

    def type_character(self, character: str) -> None: ...

    def close(self) -> None: ...


def open_desktop(match: WindowMatch, display: str | None = None) -> tuple[GameWindow, Controls]:
    if sys.platform != "linux":
        raise HotseatError("The agent runs on X11 only. Run the game and the agent on Linux.")
    from hotseat_agent.x11.controls import X11Controls
    from hotseat_agent.x11.window import X11Window

    return X11Window(match, display), X11Controls(display)
