"""Where Hotseat keeps its state, and how files get there."""

import os
import tempfile
from pathlib import Path

from platformdirs import user_data_path


def hotseat_home() -> Path:
    home = Path(os.environ.get("HOTSEAT_HOME") or user_data_path("hotseat", appauthor=False))
    return home.expanduser().absolute()


def make_private_folder(path: Path) -> Path:
    """Tokens and recorded screens are for their owner alone."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def write_whole(path: Path, content: bytes) -> None:
    """Write a private file that a reader, or a crash, finds either complete or absent."""
    make_private_folder(path.parent)
    with tempfile.NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as draft:
        draft.write(content)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)


def mlflow_database(home: Path) -> str:
    """The address of the database that MLflow's server, or a command with no cluster, writes."""
    return f"sqlite:///{make_private_folder(home / 'mlflow') / 'mlflow.db'}"
