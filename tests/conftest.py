from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from hotseat.client import RemoteBackend, connect
from hotseat_infra.cluster import start_cluster, stop_cluster
from hotseat_infra.sandbox.display import VirtualDisplay
from hotseat_pipeline.core.connection import Connection
from hotseat_pipeline.engine import Engine
from hotseat_pipeline.preset import load_preset
from hotseat_pipeline.screen.reader import ScreenReader
from hotseat_pipeline.store.store import Store

settings.register_profile("seeded", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    home = tmp_path / "hotseat höme"
    monkeypatch.setenv("HOTSEAT_HOME", str(home))
    monkeypatch.delenv("HOTSEAT_CLUSTER", raising=False)
    monkeypatch.delenv("HOTSEAT_TOKEN", raising=False)
    return home


@pytest.fixture(scope="session")
def reader(tmp_path_factory):
    return ScreenReader(load_preset(), tmp_path_factory.mktemp("cache"))


@pytest.fixture
def store(home):
    return Store(home)


@pytest.fixture
def engine(store, reader):
    return Engine(store, reader)


@pytest.fixture(scope="session")
def display():
    with VirtualDisplay((1000, 700)) as virtual:
        yield virtual.name


@dataclass
class Cluster:
    home: Path
    mlflow_url: str
    person: Connection
    agent: Connection

    @property
    def backend(self):
        return RemoteBackend(self.person)

    @property
    def store(self):
        return Store(self.home)


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    home = tmp_path_factory.mktemp("cluster") / "hotseat höme"
    started = start_cluster(home, detached=False)
    person, agent = (connect(None, None, role, home) for role in ("person", "agent"))
    yield Cluster(home, started.mlflow_url, person, agent)
    stop_cluster(home)
