"""Keeps a sandbox open for as long as a cluster runs, for `hotseat demo --keep`."""

import subprocess
import sys
import time
from pathlib import Path

from hotseat_infra.sandbox.freeciv import Freeciv
from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.geometry import Size
from hotseat_pipeline.core.local_cluster import cluster_is_running


def keep_game_open(home: Path, seed: int, size: Size) -> str:
    """Start a game that ends with the cluster in `home`, and give its display."""
    keeper = subprocess.Popen(
        [sys.executable, "-m", __name__, *map(str, (home, seed, *size))],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        text=True,
    )
    assert keeper.stdout
    if display := keeper.stdout.readline().strip():
        return str(display)
    raise HotseatError("Freeciv did not start again. Run the demo without --keep.")


if __name__ == "__main__":
    seed, width, height = map(int, sys.argv[2:])
    with Freeciv(seed, (width, height)) as game:
        print(game.display, flush=True)
        while cluster_is_running(Path(sys.argv[1])):
            time.sleep(0.2)
