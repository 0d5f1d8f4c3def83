"""The Freeciv sandbox, against the real game."""

import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from PIL import ImageGrab

from hotseat_infra.sandbox import processes, xinput
from hotseat_infra.sandbox.freeciv import Freeciv, check_installed
from hotseat_infra.sandbox.processes import poll
from hotseat_pipeline.core.actions import Action, Verb
from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.geometry import contains

DONE = [Action(verb=Verb.DONE)]
OWNER = """
import signal
import time
from hotseat_infra.sandbox.freeciv import Freeciv
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
with Freeciv(1, (1280, 720)):
    print("ready", flush=True)
    time.sleep(120)
"""


@pytest.fixture(scope="module")
def game():
    with Freeciv(seed=7, size=(1280, 800)) as sandbox:
        yield sandbox


def act(game, task, action):
    """Perform an action, and wait until what is right has changed and stays so."""
    before = task.right_actions()
    xinput.perform(game.display, action)

    def has_settled():
        now = task.right_actions()
        time.sleep(0.1)
        return now != before and now == task.right_actions()

    poll(has_settled, timeout_s=10)


def follow_teacher(game, task, most_inputs=12):
    taken = []
    while (actions := task.right_actions()) != DONE and len(taken) < most_inputs:
        assert all(contains(action.box, action.point) for action in actions if action.point)
        assert all(contains((0, 0, *game.size), action.point) for action in actions if action.point)
        act(game, task, actions[0])
        taken.append(actions[0])
    return taken


def skip_to(tasks, name):
    return next(task for task in tasks if task.name == name)


def survivors(children):
    def is_alive(child):
        try:
            return child.is_running() and child.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    return [child for child in children if is_alive(child)]


def homes_of(children):
    words = (word for child in survivors(children) for word in child.cmdline())
    return {Path(word).parent for word in words if word.endswith(("openbox.xml", "game.serv"))}


def test_the_teacher_achieves_every_task_of_a_day(game):
    inputs = {}
    for task in game.tasks(day=1):
        assert not task.achieved(), task.goal
        inputs[task.name] = follow_teacher(game, task)
        assert task.achieved(), task.goal
        assert task.right_actions() == DONE, task.goal

    assert len(inputs) == 12
    assert sum(len(taken) >= 3 for taken in inputs.values()) >= 6
    verbs = {action.verb for taken in inputs.values() for action in taken}
    assert verbs == {Verb.CLICK, Verb.DRAG, Verb.KEY, Verb.TYPE}


def test_the_teacher_recovers_from_wrong_actions(game):
    tasks = game.tasks(day=2)

    task = skip_to(tasks, "fortify")
    act(game, task, Action(verb=Verb.KEY, key="s"))  # the wrong order
    follow_teacher(game, task)
    assert task.achieved()

    task = skip_to(tasks, "found_city")
    follow_teacher(game, task, most_inputs=2)  # abandoned with its dialog open

    task = skip_to(tasks, "change_production")
    city = task.right_actions()[0]
    x, y = city.point
    act(game, task, Action(verb=Verb.CLICK, point=(x + 150, y), button="right"))  # scrolls the map
    assert not contains(task.right_actions()[0].box, city.point)
    act(game, task, Action(verb=Verb.KEY, key="ctrl+t"))  # a stray dialog
    follow_teacher(game, task)
    assert task.achieved()


def test_the_city_dialog_fits_the_smallest_display():
    with Freeciv(1, (1280, 720)) as small_game:
        task = skip_to(small_game.tasks(day=1), "change_production")
        follow_teacher(small_game, task)
        assert task.achieved()
        assert task.right_actions() == DONE


def test_reading_true_state_leaves_the_screen_alone(game):
    task = skip_to(game.tasks(day=1), "end_turn")  # no unit, so nothing is animated
    time.sleep(1)
    before = ImageGrab.grab(xdisplay=game.display)
    task.right_actions()
    task.achieved()
    time.sleep(0.3)
    assert ImageGrab.grab(xdisplay=game.display).tobytes() == before.tobytes()


def test_an_exception_leaves_nothing_behind():
    me = psutil.Process()
    others = set(me.children(recursive=True))
    children, homes = set(), set()

    def fail_in_a_game():
        with Freeciv(1, (1280, 720)):
            children.update(set(me.children(recursive=True)) - others)
            homes.update(homes_of(children))
            raise KeyError

    with pytest.raises(KeyError):
        fail_in_a_game()
    assert children
    assert not survivors(children)
    assert homes
    assert not any(home.exists() for home in homes)


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL], ids=lambda ending: ending.name)
def test_no_process_outlives_its_owner(ending):
    with subprocess.Popen([sys.executable, "-c", OWNER], stdout=subprocess.PIPE) as owner:
        assert owner.stdout.readline() == b"ready\n"
        children = psutil.Process(owner.pid).children(recursive=True)
        homes = homes_of(children)
        owner.send_signal(ending)
    assert len(children) >= 7
    assert poll(lambda: not survivors(children), timeout_s=10)
    for home in homes:  # a killed owner cannot remove them
        shutil.rmtree(home, ignore_errors=True)


def test_a_missing_program_is_one_line_that_names_its_package(monkeypatch, tmp_path):
    monkeypatch.setattr(processes, "_SEARCH_PATH", str(tmp_path))
    with pytest.raises(HotseatError, match=r"^[^\n]*apt-get install [^\n]*freeciv-server[^\n]*$"):
        check_installed()


def test_a_display_too_small_for_the_dialogs_is_refused():
    with pytest.raises(HotseatError, match="1280x720 or more"):
        Freeciv(1, (800, 600))
