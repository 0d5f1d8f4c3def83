"""The Freeciv server and its console."""

import itertools
import socket
import subprocess

from hotseat_infra.sandbox.freeciv.savegame import GameState, parse_savegame
from hotseat_infra.sandbox.processes import Children

PLAYER = "player"

_SETTINGS = [
    # Without admin rights the client is not shown console commands, and cannot type any.
    "cmdlevel info new",
    "cmdlevel info first",
    # Nothing may interrupt a task: no rivals, huts, raiders, beasts or disasters.
    "set aifill 0",
    "set huts 0",
    "set barbarians DISABLED",
    "set animals 0",
    "set disasters 0",
    "set timeout 0",
    "set landmass 60",  # room to explore and to settle, whatever the seed
    "set techlevel 0",
    "set sciencebox 1000",  # no advance is discovered within a day's few turns
    # On a world not much bigger than the window, the client's view jumps about.
    "set mapsize FULLSIZE",
    "set size 4",
    # The state is read before every input, so a savegame must be quick to write.
    "set compresstype PLAIN",
    "set threaded_save DISABLED",
    'set autosaves ""',
]


class Server:
    def __init__(self, children: Children, seed: int) -> None:
        self._children = children
        self._marks = itertools.count()
        self.port = _free_port()
        game_seed = seed % (2**31 - 1) + 1  # to Freeciv, 0 means "at random"
        settings = [*_SETTINGS, f"set gameseed {game_seed}", f"set mapseed {game_seed}"]
        script = children.write("game.serv", "\n".join([*settings, ""]))
        network = ["--bind", "127.0.0.1", "--port", str(self.port), "--Announce", "none"]
        children.start(
            "server",
            ["freeciv-server", *network, "--saves", children.home, "--read", script],
            # Apart from the client's home: one that shares files with the server is made admin.
            {"HOME": str(children.home / "server")},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )

    def run(self, command: str) -> list[str]:
        """Run a console command to its end, and return what was printed since the last one."""
        mark = next(self._marks)
        self._children.write_line("server", f'{command}\nlua cmd print("mark" .. {mark})')
        lines = []
        while f"mark{mark}" not in (line := self._children.read_line("server")):
            lines.append(line)
        return lines

    def lua(self, code: str) -> None:
        script = self._children.write("command.lua", code)
        if faults := [line for line in self.run(f"lua file {script}") if "lua error" in line]:
            raise RuntimeError(f"{faults[0]} in: {code}")

    def has_player(self) -> bool:
        return any(f"{PLAYER} from" in line for line in self.run("list connections"))

    def state(self) -> GameState:
        self.run("save state")
        return parse_savegame((self._children.home / "state.sav").read_text(encoding="utf-8"))


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])
