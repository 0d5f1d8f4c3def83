"""The `hotseat` command, run as a user runs it."""

import json
import os
import subprocess
import sys

import pytest
from PIL import Image

from hotseat_infra.services import free_ports
from hotseat_pipeline.core.geometry import contains
from screens import scattered, write_labels


def hotseat(*arguments, **environment):
    command = [sys.executable, "-m", "hotseat", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def assert_one_line(run, *parts):
    assert (run.returncode, run.stdout) == (1, "")
    [line] = run.stderr.splitlines()
    for part in parts:
        assert part in line


@pytest.mark.parametrize("with_cluster", [False, True])
def test_teach_then_ground(cluster, tmp_path, monkeypatch, with_cluster):
    if with_cluster:
        monkeypatch.setenv("HOTSEAT_HOME", str(cluster.home))
    labels = write_labels(tmp_path / "taught", [1, 2])
    taught = hotseat("teach", labels, "--game", "Toy", "--json")
    assert json.loads(taught.stdout) == {"game": "toy", "labels": 16, "added": 16}

    answers = hotseat("ground", "--batch", labels, "--game", "toy").stdout.splitlines()
    for line, answer in zip(labels.read_text().splitlines(), map(json.loads, answers), strict=True):
        assert list(answer) == ["point", "confidence", "tier", "version", "ms"]
        assert (answer["tier"], answer["version"]) == ("recall", "base")
        assert contains(json.loads(line)["bbox"], answer["point"])
    assert json.loads(hotseat("models", "list", "-g", "toy", "--json").stdout)["live"] == "base"


def test_ground_draws_its_answer(cluster, tmp_path):
    frame, boxes = scattered(5)
    label, shot, marked = next(iter(boxes)), tmp_path / "a shot.png", tmp_path / "marked.png"
    shot.write_bytes(frame.png)
    run = hotseat("ground", shot, label, "--draw", marked, HOTSEAT_HOME=str(cluster.home))
    assert label in run.stdout
    assert Image.open(marked).crop(boxes[label]).tobytes() != frame.crop(boxes[label]).tobytes()


def test_a_missing_game():
    assert_one_line(hotseat("attach", "--game", "nope"), "No profile for 'nope'", "profile.yaml")
    assert_one_line(hotseat("train", "--game", "nope"), "no game 'nope'", "hotseat teach")


def test_a_missing_cluster():
    assert_one_line(hotseat("attach", "--game", "freeciv"), "hotseat up")
    nowhere = f"127.0.0.1:{free_ports(1)[0]}"
    assert_one_line(hotseat("status", "--cluster", nowhere), nowhere, "hotseat up")


def test_a_wrong_token(cluster):
    run = hotseat("attach", "-g", "freeciv", "--cluster", cluster.person.url, "--token", "wrong")
    assert_one_line(run, "refuses this token", "hotseat status")


def test_a_missing_display_or_window(cluster, display):
    def attach(on):
        return hotseat("attach", "-g", "freeciv", HOTSEAT_HOME=str(cluster.home), DISPLAY=on)

    assert_one_line(attach(""), "no display", "DISPLAY")
    assert_one_line(attach("nonsense"), "Cannot open display nonsense")
    assert_one_line(attach(display), "No open window", "Start the game")


def test_an_unreadable_image(tmp_path):
    (tmp_path / "shot.png").write_text("not an image")
    assert_one_line(hotseat("ground", tmp_path / "shot.png", "it"), "not a readable image")
    assert_one_line(hotseat("ground", tmp_path / "gone.png", "it"), "gone.png", "Check the path")


def test_a_port_in_use(cluster):
    run = hotseat("up", "--port", cluster.person.url.rpartition(":")[2])
    assert run.returncode == 1
    assert "--port" in run.stderr.splitlines()[-1]
