"""A short pass of the whole loop on real Freeciv."""

from itertools import islice

from PIL import Image

from hotseat_infra.sandbox.day import DayReport, play_day
from hotseat_infra.sandbox.freeciv import Freeciv
from hotseat_infra.sandbox.recording import save_recording
from hotseat_infra.sandbox.teacher import ScriptedTeacher
from hotseat_pipeline.core.jobs import NightRequest
from hotseat_pipeline.core.profile import load_profile

# The gate needs a whole day's corrections to judge by; the second day can be short.
FIRST_DAY, SECOND_DAY = 12, 7


def test_play_ask_train_swap_and_play_better(cluster, home, tmp_path):
    def play(day, seed, size, count):
        teacher, profile = ScriptedTeacher(cluster.person), load_profile("freeciv")
        with Freeciv(seed, size) as game:
            tasks = islice(game.tasks(day), count)
            return list(play_day(game, tasks, profile, cluster.agent, home, teacher, print))

    first = play(1, 1, (1280, 800), FIRST_DAY)
    night = cluster.backend.run(NightRequest(game="freeciv"), print)
    second = play(2, 2, (1366, 768), SECOND_DAY)

    before, after = DayReport.of(first), DayReport.of(second)
    assert night.promoted, night.verdict
    assert (before.version, after.version) == ("base", "v1")
    assert (before.done, after.done) == (FIRST_DAY, SECOND_DAY)
    assert after.asks / after.steps <= before.asks / before.steps / 4

    played = [step.id for result in first + second for step in result.decisions]
    assert [step.id for step in cluster.store.steps("freeciv")] == played
    assert len(cluster.store.corrections("freeciv")) == before.asks + after.asks
    save_recording(tmp_path / "play.gif", [first, second], cluster.store.frames.get)
    assert Image.open(tmp_path / "play.gif").n_frames >= 18
