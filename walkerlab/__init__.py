"""Train a two-legged robot, then look at how it walks. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from walkerlab.episode import Episode as Episode
    from walkerlab.errors import LabError as LabError
    from walkerlab.evaluation.playing import record as record
    from walkerlab.evaluation.scoring import evaluate as evaluate
    from walkerlab.exchange.adopting import adopt as adopt
    from walkerlab.gait.measures import measure_gait as measure_gait
    from walkerlab.runs.store import load_policy as load_policy
    from walkerlab.settings import Settings as Settings
    from walkerlab.tasks import make_env as make_env
    from walkerlab.tasks.disturbance import Disturbance as Disturbance
    from walkerlab.training.progress import Progress as Progress
    from walkerlab.training.start import resume as resume
    from walkerlab.training.start import train as train

# Imported on first use, so that each command and worker loads only the libraries that it needs.
_HOMES = {
    "Disturbance": "tasks.disturbance",
    "Episode": "episode",
    "LabError": "errors",
    "Progress": "training.progress",
    "Settings": "settings",
    "adopt": "exchange.adopting",
    "evaluate": "evaluation.scoring",
    "load_policy": "runs.store",
    "make_env": "tasks",
    "measure_gait": "gait.measures",
    "record": "evaluation.playing",
    "resume": "training.start",
    "train": "training.start",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'walkerlab' has no attribute {name!r}")
    return getattr(import_module(f"walkerlab.{_HOMES[name]}"), name)
