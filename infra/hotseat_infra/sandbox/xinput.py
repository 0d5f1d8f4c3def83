"""The sandbox's own hands, for tidying between tasks. The agent has its own."""

import os
import subprocess

from hotseat_pipeline.core.actions import Action, Verb

PACKAGES_BY_PROGRAM = {"xdotool": "xdotool"}

_KEYSYMS = {"enter": "Return", "escape": "Escape", "home": "Home", "backspace": "BackSpace"}
_KEYSYMS |= {f"f{number}": f"F{number}" for number in range(1, 13)}
_BUTTONS = {"left": 1, "middle": 2, "right": 3}
_DRAG_MOVES = 4


def perform(display: str, action: Action) -> None:
    """Carry out a click, drag, hover, key press or typing."""
    arguments = [str(argument) for argument in _xdotool_arguments(action)]
    subprocess.run(["xdotool", *arguments], env={**os.environ, "DISPLAY": display}, check=True)


def _xdotool_arguments(action: Action) -> list[str | float]:
    button = _BUTTONS[action.button]
    match action:
        case Action(verb=Verb.HOVER, point=(x, y)):
            return ["mousemove", x, y]
        case Action(verb=Verb.CLICK, point=(x, y)):
            return ["mousemove", x, y, "sleep", 0.03, "click", "--repeat", action.count, button]
        case Action(verb=Verb.DRAG, point=(x, y), offset=(dx, dy)):
            arguments: list[str | float] = ["mousemove", x, y, "sleep", 0.03, "mousedown", button]
            for move in range(1, _DRAG_MOVES + 1):
                position = x + dx * move // _DRAG_MOVES, y + dy * move // _DRAG_MOVES
                arguments += ["sleep", 0.03, "mousemove", *position]
            return [*arguments, "sleep", 0.03, "mouseup", button]
        case Action(verb=Verb.KEY, key=str(chord)):
            return ["key", "+".join(_KEYSYMS.get(name, name) for name in chord.split("+"))]
        case Action(verb=Verb.TYPE):
            return ["type", "--", action.text]
    raise ValueError(f"the sandbox does not perform '{action.verb}'")
