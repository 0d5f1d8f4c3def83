"""`demo`."""

from enum import StrEnum
from typing import Annotated

import typer

from hotseat.commands.options import Json


class Teacher(StrEnum):
    SCRIPTED = "scripted"
    ME = "me"


def demo(
    teacher: Annotated[
        Teacher, typer.Option(help="Who answers the agent; with 'me', you do, in the browser.")
    ] = Teacher.SCRIPTED,
    keep: Annotated[bool, typer.Option("--keep", help="Leave everything running.")] = False,
    seed: Annotated[int, typer.Option(min=1, max=10**9, help="Picks maps and wordings.")] = 1,
    as_json: Json = False,
) -> None:
    """The whole loop on Freeciv: a day of play, a night of training, and a better day."""
    from hotseat.client import require_cluster_extra

    require_cluster_extra()
    from hotseat.demo import run_demo

    run_demo(seed, scripted=teacher is Teacher.SCRIPTED, keep=keep, as_json=as_json)
