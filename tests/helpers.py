import json
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np

import walkerlab
from walkerlab.presets import PRESETS
from walkerlab.tasks.environments import Step

FIXTURES = Path(__file__).parent / "fixtures"
EVERY_PRESET = [(t, p, a) for t in PRESETS for p in PRESETS[t] for a in PRESETS[t][p]]

# Two inputs and one motor. Its mirror image swaps the inputs.
TOY = SimpleNamespace(
    observation_size=2, action_size=1, mirrored_observation=(1, 0), mirrored_action=(0,), world=None
)


def tiny(algo="ppo", **changes):
    """Settings that train in a fraction of a second."""
    values = {
        "envs": 8,
        "batch_size": 32,
        "evaluations": 1,
        "selection_terrains": 4,
        "actor_width": 16,
        "critic_width": 16,
    }
    values |= {"rollout_steps": 16, "epochs": 2} if algo == "ppo" else {"warmup_steps": 200}
    if not changes.keys() & {"episodes", "minutes"}:
        values["steps"] = 1500
    return walkerlab.Settings(algo=algo, **values | changes)


def own_runs(store):
    return [run for run in store.runs() if not run.is_example]


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


def make_step(observation, action, reward, next_observation, fell=False, ended=False):
    robots = len(observation)
    return Step(
        observation=np.asarray(observation, np.float32),
        action=np.asarray(action, np.float32),
        reward=np.broadcast_to(np.float32(reward), robots),
        next_observation=np.asarray(next_observation, np.float32),
        terminated=np.broadcast_to(fell, robots),
        ended=np.broadcast_to(ended, robots),
        simulator_steps=robots,
        endings=[],
    )


def contents(folder):
    """Every byte in a folder. An empty lock file is not the user's work."""
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if not path.name.endswith("lock")}


def edit_json(file, **changes):
    file.write_text(json.dumps(json.loads(file.read_bytes()) | changes))
