import pytest

import walkerlab
from walkerlab.runs.store import Store
from walkerlab.scheduling.scheduler import SCHEDULER


@pytest.fixture(autouse=True)
def runs_dir(tmp_path, monkeypatch):
    monkeypatch.setenv("WALKERLAB_RUNS", str(tmp_path / "runs"))
    return tmp_path / "runs"


@pytest.fixture(autouse=True)
def unpaused():
    yield
    SCHEDULER.pause(False)


@pytest.fixture
def store():
    return Store()


@pytest.fixture(scope="session")
def example_episode():
    return walkerlab.record(walkerlab.load_policy("walker-ppo"), seed=3)
