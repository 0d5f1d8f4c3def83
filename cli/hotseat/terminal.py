"""Output. Results go to stdout and progress to stderr; a game's text is never read as markup."""

import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.table import Table
from rich.text import Text

_out = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)
_err = Console(markup=False, highlight=False, emoji=False, soft_wrap=True, stderr=True)


def _printable(text: object) -> str:
    return "".join(character if character.isprintable() else " " for character in str(text))


def say(line: str) -> None:
    _out.print(_printable(line))


def note(line: str) -> None:
    _err.print(_printable(line))


def say_json(value: object) -> None:
    print(json.dumps(value), flush=True)


def say_table(title: str, columns: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    table = Table(
        *columns, title=Text(_printable(title)), title_justify="left", min_width=len(title)
    )
    for row in rows:
        table.add_row(*(Text(_printable(cell)) for cell in row))
    _out.print(table, soft_wrap=False)


@contextmanager
def progress(first: str) -> Iterator[Callable[[str], None]]:
    """A spinner in a terminal. In a log, one line for each stage: the part before a colon."""
    if _err.is_terminal:
        with _err.status(Text(first)) as status:
            yield lambda line: status.update(Text(_printable(line)))
        return
    stage = ""

    def log(line: str) -> None:
        nonlocal stage
        if stage != (stage := line.partition(":")[0]):
            note(stage)

    log(first)
    yield log
