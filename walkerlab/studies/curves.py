"""Learning curves across seeds."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from walkerlab.runs.run import Run
from walkerlab.studies.statistics import mean_band

POINTS = 150
OF_THE_MACHINE = {"seed": 0, "device": "auto", "torch_threads": 1}  # these do not part a group


def seed_groups(runs: Sequence[Run]) -> list[list[Run]]:
    """Runs with equal settings, together. Only a whole, unextended run is one more seed of them."""
    groups: dict[object, dict[int, Run]] = {}
    for run in runs:
        group = groups.setdefault(group_key(run), {})
        if run.settings.seed in group:  # the same seed again is no new evidence
            group = groups.setdefault(run.id, {})
        group[run.settings.seed] = run
    return [list(group.values()) for group in groups.values()]


def other_seeds(chosen: Sequence[Run], every_run: Sequence[Run]) -> list[Run]:
    """The runs that would join the groups of those chosen."""
    keys, paths = {group_key(run) for run in chosen}, {run.path for run in chosen}
    budgets = {
        run.settings.limit for run in chosen
    }  # which is quicker to compare than all of a key
    near = [run for run in every_run if run.settings.limit in budgets]
    groups = seed_groups([*chosen, *(run for run in near if group_key(run) in keys)])
    return [run for group in groups if len(group) > 1 for run in group if run.path not in paths]


def group_key(run: Run) -> object:
    is_whole = run.has_ended and not (run.is_extended or run.is_adopted)
    first_actor = run.identity.parent and run.identity.parent.actor
    return (run.settings.model_copy(update=OF_THE_MACHINE), first_actor) if is_whole else run.path


def training_curve(log: pd.DataFrame, axis: str, window: int) -> pd.DataFrame:
    """Each training episode as it ended, with the mean of the last `window` rows of the log."""
    mean = log["reward"].rolling(window, min_periods=1).mean()
    is_cut = log["outcome"] == "cut"
    return pd.DataFrame({"x": log[axis], "reward": log["reward"], "mean": mean, "cut": is_cut})


def check_curve(run: Run, axis: str) -> pd.DataFrame:
    """The noiseless checks. They play whole episodes, so standing still is charged in full."""
    offset = run.inherited_seconds if axis == "seconds" else 0
    rows = [
        (getattr(check, axis) + offset, check.score, len(check.returns), check is run.best)
        for check in run.checkpoint.evaluations
    ]
    return pd.DataFrame(rows, columns=["x", "mean", "terrains", "best"])


def across_seeds(curves: Sequence[pd.DataFrame]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The mean of some curves with its interval, and each one, over the range that all cover."""
    curves = [curve for curve in curves if len(curve)]
    if not curves:
        return pd.DataFrame(columns=["x", "mean", "low", "high"]), pd.DataFrame(columns=["x"])
    first, last = max(c["x"].iloc[0] for c in curves), min(c["x"].iloc[-1] for c in curves)
    x = np.linspace(first, last, POINTS if first <= last else 0)
    lines = np.array([np.interp(x, curve["x"], curve["mean"]) for curve in curves])
    band = pd.DataFrame(
        dict(zip(("x", "mean", "low", "high"), (x, *mean_band(lines)), strict=True))
    )
    seeds = {"x": np.tile(x, len(curves)), "reward": lines.ravel()}
    return band, pd.DataFrame(seeds | {"line": np.repeat(range(len(curves)), len(x))})
