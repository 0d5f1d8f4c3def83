"""Screen reading and the untaught model."""

import numpy as np
import pytest

from hotseat_pipeline.core.actions import Action
from hotseat_pipeline.core.frames import Frame
from hotseat_pipeline.core.geometry import contains
from hotseat_pipeline.core.records import Situation
from hotseat_pipeline.screen.reader import ScreenReader
from hotseat_pipeline.screen.targets import name_target
from screens import column, paint, scattered

MENU, BOXES = paint(column("Save Game", "Save Game As", "Options", "Quit"))


@pytest.mark.parametrize(
    ("text", "label"),
    [("Save Game", "Save Game"), ("click save game as", "Save Game As"), ("settings", "Options")],
)
def test_a_label_is_found(engine, text, label):
    assert contains(BOXES[label], engine.locate(MENU, text, None).best.action.point)


@pytest.mark.parametrize("frame", [MENU, *(Frame(np.zeros((n, n, 3), np.uint8)) for n in (1, 300))])
def test_what_is_not_there_is_not_found(engine, frame):
    assert engine.locate(frame, "press Inventory", None).best.action is None


def test_the_untaught_model_never_acts_unasked(engine):
    situation = Situation(game="new", mode="act", text="Quit", frame=MENU.id)
    best = engine.propose(situation, MENU).best
    assert best.action.element == "Quit"
    assert best.confidence < 0.7


def test_cached_tiles_give_what_a_fresh_reader_gives(reader, tmp_path):
    before = scattered(3)[0]
    pixels = before.pixels.copy()
    pixels[240:270, 300:450] = MENU.crop(BOXES["Options"])  # across the corner of four tiles
    reader.spans(before), reader.looks(before)
    fresh, after = ScreenReader(reader.preset, tmp_path), Frame(pixels)
    assert reader.spans(after) == fresh.spans(after)
    assert "Options" in [span.text for span in reader.spans(after)]
    assert np.array_equal(reader.looks(after), fresh.looks(after))


def test_a_click_along_a_row_means_its_label_and_one_outside_does_not(reader):
    def named(point):
        return name_target(Action(verb="click", point=point), MENU, reader.spans(MENU)).element

    assert named((180, 175)) == "Quit"
    assert named((230, 175)) == ""
