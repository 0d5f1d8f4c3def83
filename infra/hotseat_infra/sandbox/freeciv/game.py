"""Freeciv on a virtual display, from start-up to the last process."""

import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Self

from hotseat_infra.sandbox import display, xinput
from hotseat_infra.sandbox.contract import Task
from hotseat_infra.sandbox.freeciv.client import SYSTEM_PYTHON, Client
from hotseat_infra.sandbox.freeciv.server import Server
from hotseat_infra.sandbox.freeciv.stage import Stage
from hotseat_infra.sandbox.freeciv.tasks import TASKS
from hotseat_infra.sandbox.processes import Children, require_programs
from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.geometry import Size

SMALLEST_SIZE = 1280, 720

_PACKAGES_BY_PROGRAM = {
    **display.PACKAGES_BY_PROGRAM,
    **xinput.PACKAGES_BY_PROGRAM,
    "freeciv-server": "freeciv-server",
    "freeciv-gtk3.22": "freeciv-client-gtk3",
    "dbus-daemon": "dbus-daemon",
    "at-spi2-registryd": "at-spi2-core",
    SYSTEM_PYTHON: "python3-dbus",
}
_TECH_TREE_FONT = Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")


def check_installed() -> None:
    """Raise a HotseatError that names the packages to install, if any are missing."""
    require_programs(_PACKAGES_BY_PROGRAM)
    if subprocess.run([SYSTEM_PYTHON, "-I", "-c", "import dbus"], capture_output=True).returncode:
        raise HotseatError(
            f"{SYSTEM_PYTHON} cannot import dbus; run: sudo apt-get install python3-dbus"
        )
    if not _TECH_TREE_FONT.exists():
        raise HotseatError(
            "The DejaVu fonts are missing; run: sudo apt-get install fonts-dejavu-core"
        )


class Freeciv:
    """A new game on the map of `seed`, filling a display of `size`."""

    display: str

    def __init__(self, seed: int, size: Size) -> None:
        if size[0] < SMALLEST_SIZE[0] or size[1] < SMALLEST_SIZE[1]:
            raise HotseatError(
                "Freeciv's dialogs do not fit {}x{}; use {}x{} or more".format(
                    *size, *SMALLEST_SIZE
                )
            )
        self.seed = seed
        self.size = size

    def __enter__(self) -> Self:
        check_installed()
        with ExitStack() as stack:
            self.display = stack.enter_context(display.VirtualDisplay(self.size)).name
            children = stack.enter_context(Children(unprivileged=True))
            server = Server(children, self.seed)
            client = Client(children, self.display, self.size)
            server.run("")  # it listens before it reads its console
            client.join(server.port)
            children.wait_for("the client to connect", server.has_player)
            server.run("start")
            children.wait_for(
                "a full window", lambda: client.scene().main.box == (0, 0, *self.size)
            )
            self._stage = Stage(self.display, server, client)
            self._stack = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def tasks(self, day: int) -> Iterator[Task]:
        for kind in TASKS:
            yield kind(self._stage, day, self.seed)
