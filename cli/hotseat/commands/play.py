"""`attach`."""

import sys
from collections.abc import Iterator
from typing import Annotated

import typer

from hotseat import terminal
from hotseat.commands.options import Cluster, Game, Token, instruction


def attach(
    game: Game,
    goal: Annotated[
        list[str] | None,
        typer.Option(help="Repeat it for several. Default: one goal a line from the terminal."),
    ] = None,
    ask: Annotated[
        bool, typer.Option("--ask", help="Ask at every step, to overrule a wrong lesson.")
    ] = False,
    cluster: Cluster = None,
    token: Token = None,
) -> None:
    """Play the game that is open on this desktop. Ctrl-C stops."""
    from hotseat.client import connect
    from hotseat.narrator import Narrator
    from hotseat_agent.attach import attach as attach_agent
    from hotseat_pipeline.core.home import hotseat_home
    from hotseat_pipeline.core.profile import load_profile

    profile = load_profile(game)
    goals = [instruction(text) for text in goal or []]
    connection = connect(cluster, token, "agent")
    page = connection.url if cluster else connect(None, None, "person").page
    with attach_agent(profile, connection, hotseat_home(), Narrator(page)) as player:
        player.always_ask = ask
        for text in goals or _typed_goals():
            terminal.say(f"Goal: {text}")
            player.play(text)


def _typed_goals() -> Iterator[str]:
    terminal.note("Type a goal and press Enter. Ctrl-D ends.")
    for line in sys.stdin:
        if line.strip():
            yield instruction(line)
