"""A SQLite file with a format version, shared by threads and processes."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from hotseat_pipeline.core.errors import HotseatError
from hotseat_pipeline.core.home import make_private_folder


class Database:
    def __init__(self, path: Path, migrations: list[list[str]]) -> None:
        """`migrations[n]` holds the statements that take format `n` to `n + 1`."""
        make_private_folder(path.parent)
        self._lock = threading.RLock()
        try:
            self._connection = sqlite3.connect(
                path, timeout=30, isolation_level=None, check_same_thread=False
            )
            self.run("PRAGMA journal_mode = WAL")
            self._migrate(path, migrations)
        except sqlite3.DatabaseError as error:
            raise HotseatError(
                f"Cannot open {path} ({error}). Restore it from a backup, or set HOTSEAT_HOME."
            ) from error

    def _migrate(self, path: Path, migrations: list[list[str]]) -> None:
        with self.transaction():
            [(found,)] = self.run("PRAGMA user_version")
            if found > len(migrations):
                raise HotseatError(
                    f"{path} has format {found}, and this Hotseat reads up to "
                    f"{len(migrations)}. Upgrade Hotseat."
                )
            for version, statements in enumerate(migrations[found:], start=found + 1):
                for statement in statements:
                    self.run(statement)
                self.run(f"PRAGMA user_version = {version}")

    def run(self, statement: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self._connection:
            self._connection.execute("BEGIN IMMEDIATE")
            yield

    def close(self) -> None:
        with self._lock:
            self._connection.close()
