"""The demo: play, ask, train, swap, and play better."""

import shlex
import time
from contextlib import ExitStack
from pathlib import Path

from hotseat import terminal
from hotseat.client import RemoteBackend, connect
from hotseat.commands.learning import say_night
from hotseat_infra.cluster import start_cluster, stop_cluster
from hotseat_infra.sandbox.day import DayReport, TaskResult, play_day
from hotseat_infra.sandbox.freeciv import Freeciv, check_installed
from hotseat_infra.sandbox.keeper import keep_game_open
from hotseat_infra.sandbox.recording import save_recording
from hotseat_infra.sandbox.teacher import ScriptedTeacher
from hotseat_pipeline.core.home import hotseat_home, make_private_folder
from hotseat_pipeline.core.jobs import NightRequest
from hotseat_pipeline.core.profile import SHIPPED_GAMES, load_profile
from hotseat_pipeline.core.records import Tier
from hotseat_pipeline.core.reports import NightReport
from hotseat_pipeline.store.store import Store

_GAME = "freeciv"
_SIZES = {1: (1280, 800), 2: (1440, 900)}


def run_demo(seed: int, *, scripted: bool, keep: bool, as_json: bool) -> None:
    check_installed()
    # A home of its own keeps day 1 untaught, and the user's own games untouched.
    home = make_private_folder(hotseat_home()) / "demos" / time.strftime("%Y-%m-%d-%H%M%S")
    with ExitStack() as running:
        running.callback(stop_cluster, home)
        with terminal.progress("Starting Ray, the models and MLflow"):
            cluster = start_cluster(home, detached=keep)
        person = connect(None, None, "person", home)
        terminal.note(f"Review page  {person.page}")
        terminal.note(f"MLflow       {cluster.mlflow_url}")
        teacher = ScriptedTeacher(person) if scripted else None

        first = _play(1, seed, home, teacher)
        with terminal.progress("The night") as progress:
            night = RemoteBackend(person).run(NightRequest(game=_GAME), progress)
        assert isinstance(night, NightReport)
        second = _play(2, seed + 1, home, teacher)

        recording = home / "recording.gif"
        save_recording(recording, [first, second], Store(home).frames.get)
        terminal.note(f"Recording    {recording}")
        if keep:
            display = keep_game_open(home, seed + 1, _SIZES[2])
            running.pop_all()
            terminal.note(f"Review page  {person.page}")
            terminal.note(f"MLflow       {cluster.mlflow_url}")
            terminal.note(
                "The cluster and a new game are running until `hotseat down`. To play on:"
            )
            settings = f"HOTSEAT_HOME={shlex.quote(str(home))} DISPLAY={display}"
            terminal.note(f"  {settings} hotseat attach --game {_GAME}")
    _report([DayReport.of(first), DayReport.of(second)], night, as_json)


def _play(day: int, seed: int, home: Path, teacher: ScriptedTeacher | None) -> list[TaskResult]:
    who = "a scripted teacher" if teacher else "you"
    terminal.note("Day {}: map seed {}, {}x{}, taught by {}".format(day, seed, *_SIZES[day], who))
    profile, agent = load_profile(str(SHIPPED_GAMES / _GAME)), connect(None, None, "agent", home)
    results = []
    with terminal.progress("Starting Freeciv") as progress, Freeciv(seed, _SIZES[day]) as game:
        for result in play_day(game, game.tasks(day), profile, agent, home, teacher, progress):
            results.append(result)
            counts = f"{len(result.steps)} steps, {result.asks} asks, {result.wrong_actions} wrong"
            terminal.note(f"  {'done  ' if result.done else 'FAILED'}  {counts}  {result.goal}")
    return results


def _report(days: list[DayReport], night: NightReport, as_json: bool) -> None:
    if as_json:
        checkpoints = [c.model_dump(include={"version", "accuracy"}) for c in night.checkpoints]
        by_day = [day.model_dump(mode="json") for day in days]
        return terminal.say_json({"days": by_day, "checkpoints": checkpoints})
    rows = {
        "Version": [day.version for day in days],
        "Tasks done, by the referee": [f"{day.done} of {day.tasks}" for day in days],
        "Asks per 100 steps": [f"{100 * day.asks / day.steps:.0f}" for day in days],
        "Wrong actions": [str(day.wrong_actions) for day in days],
        **{
            f"Steps by {tier}": [str(day.steps_by_tier.get(tier, 0)) for day in days]
            for tier in Tier
        },
        "Median step time": [f"{day.step_ms:.0f} ms" for day in days],
    }
    table = ([name, *cells] for name, cells in rows.items())
    terminal.say_table("Play", ["", "Day 1", "Day 2"], table)
    return say_night(night)
