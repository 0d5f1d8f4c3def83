"""Turning `--game` into a name that is known."""

from hotseat.client import Backend
from hotseat_pipeline.core.errors import NotFoundError
from hotseat_pipeline.core.profile import find_profile, game_name


def known_game(game: str, backend: Backend) -> str:
    """A slip of the finger must not be answered by the untaught model without a word."""
    name = game_name(game)
    if find_profile(game) or name in (taught := backend.games()):
        return name
    hint = f"Choose one of {', '.join(taught)}, or teach" if taught else "Teach"
    raise NotFoundError(f"There is no game '{game}'. {hint} it with `hotseat teach`.")
