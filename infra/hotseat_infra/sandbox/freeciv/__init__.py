"""Freeciv as a sandbox: twelve tasks a day, a referee and the right action at every step."""

from hotseat_infra.sandbox.freeciv.game import Freeciv, check_installed

__all__ = ["Freeciv", "check_installed"]
