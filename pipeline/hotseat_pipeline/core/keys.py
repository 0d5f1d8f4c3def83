"""Key names, the same on every platform: `x`, `f6`, `enter`, `ctrl+t`."""

import string
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator

Modifier = Literal["ctrl", "alt", "shift"]
MODIFIERS: tuple[Modifier, ...] = get_args(Modifier)
NAMED_KEYS = frozenset(
    ["enter", "escape", "tab", "space", "backspace", "delete", "insert", "plus"]
    + ["up", "down", "left", "right", "home", "end", "pageup", "pagedown"]
    + [f"f{number}" for number in range(1, 13)]
    + [f"num{digit}" for digit in range(10)]
)
_KEYS = NAMED_KEYS | {*MODIFIERS, *string.ascii_lowercase, *string.digits, *string.punctuation}
_ALIASES = {"return": "enter", "esc": "escape", "del": "delete", "control": "ctrl"}


def normalise_chord(chord: str) -> str:
    """One spelling for each chord, so that `Shift + Return` and `shift+enter` are equal."""
    *held, key = (_ALIASES.get(name, name) for name in "".join(chord.lower().split()).split("+"))
    if key not in _KEYS or not set(held) <= set(MODIFIERS):
        raise ValueError(f"{chord!r} is not a key; write it like x, f6, enter, plus or ctrl+t")
    return "+".join([*(modifier for modifier in MODIFIERS if modifier in held), key])


Chord = Annotated[str, AfterValidator(normalise_chord)]
