"""Mouse and keyboard through the XTEST extension."""

import time
from contextlib import suppress

from Xlib import XK, X, error
from Xlib.ext.xtest import fake_input

from hotseat_agent.x11.display import connect, lost_display
from hotseat_pipeline.core.actions import Button
from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.geometry import Point

_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_WHEEL_UP, _WHEEL_DOWN = 4, 5
_KEYSYM_NAMES = {
    "ctrl": "Control_L",
    "alt": "Alt_L",
    "shift": "Shift_L",
    "enter": "Return",
    "backspace": "BackSpace",
    "pageup": "Prior",
    "pagedown": "Next",
    "space": "space",
    "plus": "plus",
    **{f"num{digit}": f"KP_{digit}" for digit in range(10)},
}
_UNICODE_KEYSYMS = 0x01000000
_REMAP_PAUSE_S = 0.03  # a program reads the changed keyboard map only when it gets to the key


def _keysym(name: str) -> int:
    if len(name) == 1:
        return ord(name) if ord(name) < 0x100 else _UNICODE_KEYSYMS + ord(name)
    return int(XK.string_to_keysym(_KEYSYM_NAMES.get(name, name.capitalize())))


class X11Controls:
    def __init__(self, display: str | None) -> None:
        self._display = connect(display)
        self._borrowed: dict[int, int] = {}  # keysym: the unused keycode that now gives it

    def _send(self, event: int, detail: int = 0, **place: int) -> None:
        try:
            fake_input(self._display, event, detail, **place)
            self._display.sync()
        except error.ConnectionClosedError as cause:
            raise lost_display() from cause

    def move(self, desktop_point: Point) -> None:
        self._send(X.MotionNotify, x=desktop_point[0], y=desktop_point[1])

    def button(self, button: Button, down: bool) -> None:
        self._send(X.ButtonPress if down else X.ButtonRelease, _BUTTONS[button])

    def wheel(self, notches: int) -> None:
        for event in [X.ButtonPress, X.ButtonRelease] * abs(notches):
            self._send(event, _WHEEL_DOWN if notches > 0 else _WHEEL_UP)

    def key(self, name: str, down: bool) -> None:
        keysym = _keysym(name)
        places = sorted(self._display.keysym_to_keycodes(keysym), key=lambda place: place[1])
        if places and places[0][1] <= 1:
            keycode, level = places[0]
        else:
            keycode, level = self._borrow(keysym), 0
        # A keypad key is meant as the key itself, whatever Num Lock makes of it.
        shifted = level == 1 and not name.startswith("num")
        keycodes = [self._display.keysym_to_keycode(XK.XK_Shift_L)] * shifted + [keycode]
        for code in keycodes if down else reversed(keycodes):
            self._send(X.KeyPress if down else X.KeyRelease, code)

    def type_character(self, character: str) -> None:
        name = {"\n": "enter", "\t": "tab"}.get(character, character)
        try:
            self.key(name, down=True)
        finally:
            self.key(name, down=False)

    def _borrow(self, keysym: int) -> int:
        """A character that the keyboard layout lacks is put on a key that has no meaning."""
        if keysym not in self._borrowed:
            info = self._display.display.info
            count = info.max_keycode - info.min_keycode + 1
            layout = self._display.get_keyboard_mapping(info.min_keycode, count)
            unused = [code for code, syms in enumerate(layout, info.min_keycode) if not any(syms)]
            if not unused and not self._borrowed:
                raise HotseatError("The keyboard layout lacks that character. Switch layouts.")
            keycode = unused[-1] if unused else self._borrowed.pop(next(iter(self._borrowed)))
            self._remap(keycode, keysym)
            self._borrowed[keysym] = keycode
        return self._borrowed[keysym]

    def _remap(self, keycode: int, keysym: int) -> None:
        self._display.change_keyboard_mapping(keycode, [(keysym, keysym)])
        self._display.sync()
        time.sleep(_REMAP_PAUSE_S)

    def close(self) -> None:
        with suppress(error.ConnectionClosedError):
            for keycode in self._borrowed.values():
                self._remap(keycode, X.NoSymbol)
            self._display.close()
