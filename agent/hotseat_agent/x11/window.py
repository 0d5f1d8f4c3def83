"""A game's windows on X11: those of one client, in stacking order among everyone else's."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import cv2
import mss
import numpy as np
from Xlib import X, error
from Xlib.protocol.event import ClientMessage

from hotseat_agent.desktop import Capture
from hotseat_agent.x11.display import connect, lost_display
from hotseat_pipeline.core.errors import HotseatError, NotFoundError
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import Box, Point, area, clip, contains, shift, union
from hotseat_pipeline.core.profile import WindowMatch
from hotseat_pipeline.core.recent import RecentCache

_FROM_PAGER = 2  # window managers honour a focus request from this source
_FRAME_DEPTH = 2  # how far below its decoration a window manager puts a window


class _Layer(NamedTuple):
    box: Box
    ours: bool


class X11Window:
    def __init__(self, match: WindowMatch, display: str | None) -> None:
        self._display = connect(display)
        self._root = self._display.screen().root
        self._lock = threading.RLock()
        self._owners: RecentCache[bool] = RecentCache(256)
        try:
            self._main = self._find(match)
        except HotseatError:
            self._display.close()
            raise
        self._client = self._client_of(self._main)
        self._grabber = mss.MSS(display=self._display.get_display_name())

    def _client_of(self, window: Any) -> int:
        """The server gives each connection its own range of ids, so this names the program."""
        return int(window.id & ~self._display.display.info.resource_id_mask)

    def _find(self, match: WindowMatch) -> Any:
        found = {}
        for top in self._root.query_tree().children:
            with suppress(error.XError):
                if top.get_attributes().map_state != X.IsViewable:
                    continue
                for window in _family(top, _FRAME_DEPTH):
                    title, classes = self._title(window), " ".join(window.get_wm_class() or ())
                    if (title or classes) and match.fits(title, classes):
                        size = window.get_geometry()
                        found[window] = size.width * size.height, title
        if not found:
            raise NotFoundError(
                f"No open window has the {match}. Start the game, or fix 'window' in its profile."
            )
        titles = {self._client_of(window): title for window, (_, title) in found.items()}
        if len(titles) > 1:
            raise HotseatError(
                f"Several programs have a window with the {match} ({', '.join(titles.values())}). "
                "Close the others, or narrow 'window' in the profile."
            )
        return max(found, key=found.__getitem__)

    def _title(self, window: Any) -> str:
        modern = window.get_full_text_property(self._display.get_atom("_NET_WM_NAME"))
        return str(modern or window.get_wm_name() or "")

    @contextmanager
    def _connection(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except (error.ConnectionClosedError, mss.ScreenShotError) as cause:
            raise lost_display() from cause

    def _layers(self) -> list[_Layer]:
        """Every visible top-level window, bottom first, with its decoration."""
        screen = self._root.get_geometry()
        layers = []
        for top in self._root.query_tree().children:
            # A menu can close between being listed and being asked about.
            with suppress(error.XError):
                state = top.get_attributes()
                if state.map_state != X.IsViewable or state.win_class == X.InputOnly:
                    continue
                place = top.get_geometry()
                width, height = (
                    side + 2 * place.border_width for side in (place.width, place.height)
                )
                box = shift((0, 0, width, height), place.x, place.y)
                box = clip(box, (screen.width, screen.height))
                if area(box):
                    layers.append(_Layer(box, self._holds_game(top)))
        return layers

    def _holds_game(self, top: Any) -> bool:
        # A decoration has dozens of parts to walk, so the answer is kept while its children stay.
        family = _family(top, _FRAME_DEPTH)
        return self._owners.fetch(
            (top.id, *(child.id for child in top.query_tree().children)),
            lambda: any(self._client_of(window) == self._client for window in family),
        )

    def capture(self) -> Capture | None:
        with self._connection():
            before = self._layers()
            if not any(layer.ours for layer in before):
                self._check_open()
                return None
            left, top, right, bottom = union(layer.box for layer in before if layer.ours)
            shot = self._grabber.grab((left, top, right, bottom))
            after = self._layers()
        raw = np.frombuffer(shot.raw, np.uint8).reshape(shot.height, shot.width, 4)
        pixels = np.asarray(cv2.cvtColor(raw, cv2.COLOR_BGRA2RGB), np.uint8)
        # A window that came or went during the grab may be in it, so both stackings count.
        for layers in [before] if after == before else [before, after]:
            visible = np.zeros(pixels.shape[:2], np.uint8)
            for layer in layers:
                x1, y1, x2, y2 = clip(shift(layer.box, -left, -top), (shot.width, shot.height))
                visible[y1:y2, x1:x2] = layer.ours
            if not visible.all():
                pixels = np.asarray(cv2.bitwise_and(pixels, pixels, mask=visible), np.uint8)
        return Capture(Frame(pixels), (left, top))

    def _check_open(self) -> None:
        try:
            self._main.get_geometry()
        except error.XError as cause:
            raise HotseatError(
                "The game's window has closed. Start it, and attach again."
            ) from cause

    def has_focus(self) -> bool:
        with self._connection():
            focus = self._display.get_input_focus().focus
            return not isinstance(focus, int) and self._client_of(focus) == self._client

    def take_focus(self) -> None:
        with self._connection():
            request = ClientMessage(
                window=self._main,
                client_type=self._display.get_atom("_NET_ACTIVE_WINDOW"),
                data=(32, [_FROM_PAGER, X.CurrentTime, 0, 0, 0]),
            )
            self._root.send_event(request, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
            self._display.sync()

    def shows_at(self, desktop_point: Point) -> bool:
        with self._connection():
            for (left, top, right, bottom), ours in reversed(self._layers()):
                if contains((left, top, right - 1, bottom - 1), desktop_point):
                    return ours
        return False

    def close(self) -> None:
        with suppress(HotseatError), self._connection():
            self._grabber.close()
            self._display.close()


def _family(window: Any, depth: int) -> Iterator[Any]:
    """A window and its descendants, nearest first."""
    generation = [window]
    for _ in range(depth):
        yield from generation
        generation = [child for parent in generation for child in parent.query_tree().children]
    yield from generation
