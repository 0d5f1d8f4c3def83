"""Connecting to an X server."""

import contextlib
import io
import os

import Xlib.threaded  # noqa: F401  (importing it makes connections safe to share among threads)
from Xlib import error
from Xlib.display import Display

from hotseat_pipeline.core.errors import HotseatError


def connect(name: str | None) -> Display:
    name = name or os.environ.get("DISPLAY")
    if not name:
        raise HotseatError(
            "There is no display. Run this on the game's X11 desktop, or set DISPLAY."
        )
    try:
        # Xlib prints a warning to stdout when a display needs no cookie.
        with contextlib.redirect_stdout(io.StringIO()):
            return Display(name)
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as cause:
        raise HotseatError(
            f"Cannot open display {name}. Set DISPLAY to the X11 desktop that shows the game."
        ) from cause


def lost_display() -> HotseatError:
    return HotseatError("The display has closed. Start the game, and attach again.")
