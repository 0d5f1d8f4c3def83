"""The one owner of input. It goes only to the game, and nothing is ever left held down."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TypeVar

from hotseat_agent.desktop import Capture, Controls, GameWindow
from hotseat_pipeline.core.actions import Action, Verb

Name = TypeVar("Name")
# Games read input once a frame, and miss a press that is shorter.
_BEAT_S = 0.025
_DRAG_MOVES = 8
_WAIT_S = 1.0


class StoppedError(Exception):
    """The agent was told to stop. That outranks whatever it was doing."""


class _NotTheGameError(Exception):
    pass


class Arbiter:
    def __init__(self, window: GameWindow, controls: Controls, stop: threading.Event) -> None:
        self._window, self._controls, self._stop = window, controls, stop
        self._turn = threading.Lock()

    def perform(self, action: Action, seen: Capture) -> bool:
        """Act on the frame `seen`. False if the input would have gone to another window."""
        with self._turn:
            try:
                self._pause(0)
                if action.point:
                    self._point(action, seen)
                else:
                    self._keyboard(action)
            except _NotTheGameError:
                return False
        return True

    def _point(self, action: Action, seen: Capture) -> None:
        assert action.point
        x, y = seen.on_desktop(action.point)
        dx, dy = action.offset or (0, 0)
        self._require(all(map(self._window.shows_at, {(x, y), (x + dx, y + dy)})))
        controls = self._controls
        controls.move((x, y))
        self._pause(_BEAT_S)
        with self._holding(controls.key, action.modifiers):
            if action.verb is Verb.SCROLL:
                controls.wheel(action.notches)
            elif action.verb is Verb.CLICK:
                for _ in range(action.count):
                    with self._holding(controls.button, [action.button]):
                        self._pause(max(_BEAT_S, action.hold_ms / 1000))
            elif action.verb is Verb.DRAG:
                with self._holding(controls.button, [action.button]):
                    for move in range(1, _DRAG_MOVES + 1):
                        self._pause(_BEAT_S)
                        controls.move((x + dx * move // _DRAG_MOVES, y + dy * move // _DRAG_MOVES))
                    self._pause(_BEAT_S)

    def _keyboard(self, action: Action) -> None:
        if action.verb is Verb.WAIT:
            self._pause(action.hold_ms / 1000 or _WAIT_S)
        elif action.verb is Verb.KEY and action.key:
            self._require()
            with self._holding(self._controls.key, action.key.split("+")):
                self._pause(max(_BEAT_S, action.hold_ms / 1000))
        elif action.verb is Verb.TYPE:
            for character in action.text:
                self._require()
                self._controls.type_character(character)
                self._pause(_BEAT_S / 2)

    def _require(self, uncovered: bool = True) -> None:
        if not (uncovered and self._window.has_focus()):
            raise _NotTheGameError

    def _pause(self, seconds: float) -> None:
        if self._stop.wait(seconds):
            raise StoppedError

    @contextmanager
    def _holding(
        self, press: Callable[[Name, bool], None], names: Iterable[Name]
    ) -> Iterator[None]:
        with ExitStack() as held:
            for name in names:
                held.callback(press, name, False)
                press(name, True)
            yield
