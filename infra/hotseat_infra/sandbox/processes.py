"""Child programs that end with their owner, however the owner ends."""

import os
import pwd
import select
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

from hotseat_pipeline.core.errors import HotseatError

T = TypeVar("T")

PATIENCE_S = 60.0  # only a fault takes this long, even on a loaded machine
_SEARCH_PATH = os.pathsep.join([*os.get_exec_path(), "/usr/games", "/usr/libexec"])


def require_programs(packages_by_program: Mapping[str, str]) -> None:
    missing = {
        program: package
        for program, package in {"setpriv": "util-linux", **packages_by_program}.items()
        if not shutil.which(program, path=_SEARCH_PATH)
    }
    if missing:
        raise HotseatError(
            f"The sandbox cannot find {', '.join(missing)}; "
            f"run: sudo apt-get install {' '.join(sorted(set(missing.values())))}"
        )


def poll(probe: Callable[[], T], timeout_s: float) -> T:
    """The first true result of `probe`, or its last one when time is up."""
    deadline = time.monotonic() + timeout_s
    while not (result := probe()) and time.monotonic() < deadline:
        time.sleep(0.03)
    return result


class Children:
    """Programs with a bare environment and a temporary home, stopped in reverse order."""

    def __init__(self, *, unprivileged: bool = False) -> None:
        self._account = pwd.getpwnam("nobody") if unprivileged and os.geteuid() == 0 else None
        self._running: dict[str, subprocess.Popen[bytes]] = {}
        self._unread: dict[str, bytearray] = {}

    def __enter__(self) -> Self:
        # TMPDIR may be closed to `nobody`, or too long a path for a socket.
        self.home = Path(tempfile.mkdtemp(prefix="hotseat-sandbox-", dir="/tmp"))
        self._hand_over(self.home)
        # The kernel sends the parent-death signal when the forking *thread* ends.
        self._parent_thread = ThreadPoolExecutor(1, thread_name_prefix="sandbox-parent")
        return self

    def __exit__(self, *_: object) -> None:
        try:
            for name in reversed(list(self._running)):
                self.stop(name)
        finally:
            self._parent_thread.shutdown()
            shutil.rmtree(self.home, ignore_errors=True)

    def write(self, name: str, text: str) -> Path:
        """Put a file where the children can read it."""
        path = self.home / name
        path.write_text(text, encoding="utf-8")
        self._hand_over(path)
        return path

    def start(
        self,
        name: str,
        command: Sequence[str | Path],
        env: Mapping[str, str] | None = None,
        orphan_signal: signal.Signals = signal.SIGKILL,
        **streams: Any,
    ) -> subprocess.Popen[bytes]:
        wrapper = ["setpriv", "--pdeathsig", orphan_signal.name]
        if account := self._account:
            wrapper += [f"--reuid={account.pw_uid}", f"--regid={account.pw_gid}", "--clear-groups"]
        bare_env = {"PATH": _SEARCH_PATH, "HOME": str(self.home), "LANG": "C.UTF-8"}

        def spawn() -> subprocess.Popen[bytes]:
            with self._log(name).open("wb") as log:
                self._running[name] = subprocess.Popen(
                    [*wrapper, *command],
                    cwd=self.home,
                    env={**bare_env, **(env or {})},
                    start_new_session=True,  # Ctrl-C is for the owner, which stops them in order
                    **{"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log, **streams},
                )
            return self._running[name]

        return self._parent_thread.submit(spawn).result()

    def stop(self, name: str) -> None:
        child = self._running.pop(name)
        for signal_number in (signal.SIGTERM, signal.SIGKILL):
            if child.poll() is None:
                os.killpg(child.pid, signal_number)
                with suppress(subprocess.TimeoutExpired):
                    child.wait(3)
        for pipe in filter(None, (child.stdin, child.stdout)):
            with suppress(BrokenPipeError):
                pipe.close()

    def check_alive(self) -> None:
        for name, child in self._running.items():
            if child.poll() is not None:
                lines = self._log(name).read_text(errors="replace").strip().splitlines()
                reason = lines[-1] if lines else f"exit status {child.returncode}"
                raise HotseatError(f"The sandbox's {name} stopped ({reason}); start it again")

    def wait_for(self, what: str, probe: Callable[[], T | None]) -> T:
        """Poll until `probe` gives something, and fail at once if a child dies meanwhile."""

        def checked_probe() -> T | None:
            self.check_alive()
            return probe()

        if result := poll(checked_probe, PATIENCE_S):
            return result
        raise HotseatError(f"The sandbox gave up waiting for {what}; start it again")

    def read_line(self, name: str) -> str:
        """The next line from a child that was started with a `stdout` pipe."""
        pipe = self._running[name].stdout
        assert pipe is not None
        unread = self._unread.setdefault(name, bytearray())
        while b"\n" not in unread:
            ready = select.select([pipe], [], [], PATIENCE_S)[0]
            if not (chunk := ready and os.read(pipe.fileno(), 1 << 16)):
                with suppress(subprocess.TimeoutExpired):
                    self._running[name].wait(1)
                self.check_alive()
                raise HotseatError(f"The sandbox's {name} does not answer; start it again")
            unread += chunk
        line, _, self._unread[name] = unread.partition(b"\n")
        return line.decode(errors="replace")

    def write_line(self, name: str, line: str) -> None:
        """Send a line to a child that was started with a `stdin` pipe."""
        pipe = self._running[name].stdin
        assert pipe is not None
        with suppress(BrokenPipeError):  # the next read says why the child is gone
            pipe.write(f"{line}\n".encode())
            pipe.flush()

    def _log(self, name: str) -> Path:
        return self.home / f"{name}.log"

    def _hand_over(self, path: Path) -> None:
        if self._account:
            os.chown(path, self._account.pw_uid, self._account.pw_gid)
