"""The health of training, each chart with a line on what good looks like."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import altair as alt
import pandas as pd

from walkerlab.runs.records import Health
from walkerlab.runs.run import Run
from walkerlab.views.figure import Figure, marks, spec_of
from walkerlab.views.learning_charts import axis_of, by_run, colours_of, labels_of, thinned

ENDINGS_WINDOW = 50  # episodes
Series = Callable[[Run, str], pd.DataFrame]  # x and value, given the run and the axis


class Sign(NamedTuple):
    title: str
    good: str
    series: Series
    look: str = "plain"  # or "share", or "log"


def _of_checks(read: Callable[[Health], float | None], run: Run, axis: str) -> pd.DataFrame:
    offset = run.inherited_seconds if axis == "seconds" else 0
    checks = run.checkpoint.evaluations
    rows = [(getattr(c, axis) + offset, read(c.health)) for c in checks if c.health]
    return pd.DataFrame(rows, columns=["x", "value"], dtype=float)


def _of_progress(column: str, run: Run, axis: str) -> pd.DataFrame:
    log = run.timed_log("progress")
    return pd.DataFrame({"x": log[axis], "value": log.get(column)}, dtype=float)


def _ending(outcome: str, run: Run, axis: str) -> pd.DataFrame:
    log = run.timed_log()
    share = (log["outcome"] == outcome).rolling(ENDINGS_WINDOW, min_periods=5).mean()
    return pd.DataFrame({"x": log[axis], "value": share if share.any() else None}, dtype=float)


def _excess(health: Health) -> float | None:
    return None if health.estimate is None else health.estimate - (health.achieved or 0)


def _logged(column: str, title: str, good: str, look: str = "plain") -> tuple[str, Sign]:
    return column, Sign(title, good, partial(_of_progress, column), look)


SIGNS = {
    "overestimation": Sign(
        "Critic's estimate minus the return",
        "Good: near 0, or a little below. Far above 0, the critic expects reward that never comes.",
        partial(_of_checks, _excess),
    ),
    "saturated": Sign(
        "Saturated actions",
        "Good: well under 100%. An action at its limit has no gradient, so it cannot learn.",
        partial(_of_checks, lambda health: health.saturated),
        "share",
    ),
    "fell": Sign(
        "Episodes that fall", "Good: high at first, then low.", partial(_ending, "fell"), "share"
    ),
    "cut": Sign(
        "Episodes that are cut short",
        "Good: low after the start. If it stays high, the robot stands still.",
        partial(_ending, "cut"),
        "share",
    ),
    "finished": Sign(
        "Episodes that finish", "Good: it rises.", partial(_ending, "finished"), "share"
    ),
} | dict(
    [
        _logged(
            "kl",
            "KL divergence of an update",
            "Good: under about 0.1. It is how far one roll-out moves the policy.",
            "log",
        ),
        _logged(
            "clip_fraction",
            "Clip fraction",
            "Good: under about a half. More means steps that are too large.",
            "share",
        ),
        _logged(
            "explained_variance",
            "Explained variance",
            "Good: close to 1. At 0 the critic is no better than a constant.",
        ),
        _logged(
            "entropy",
            "Entropy for each motor",
            "Good: it falls to the target entropy, and stays there.",
        ),
        _logged(
            "temperature",
            "Temperature α",
            "Good: it settles, and neither vanishes nor keeps growing.",
            "log",
        ),
        _logged(
            "noise_std",
            "Noise standard deviation",
            "Good: large enough to explore, and smaller at the end.",
        ),
        _logged("actor_loss", "Actor loss", "This loss need not fall, even in a good run."),
        _logged(
            "critic_loss",
            "Critic loss",
            "A low loss does not prove health: a robot that does nothing is easy to predict.",
            "log",
        ),
    ]
)
COUNTERS = ("episodes", "steps", "seconds", "learning_rate")


def health_figures(runs: Sequence[Run], axis: str) -> list[tuple[Sign, Figure]]:
    """Those that any of the runs has, and then whatever else an agent has logged."""
    logged = dict.fromkeys(column for run in runs for column in run.log("progress"))
    own = [_logged(name, name, "") for name in logged if name not in (*SIGNS, *COUNTERS)]
    figures = []
    for sign in (SIGNS | dict(own)).values():
        labelled = zip(labels_of(runs), runs, strict=True)
        lines = [
            thinned(sign.series(run, axis).dropna()).assign(run=label) for label, run in labelled
        ]
        table = pd.concat(lines)
        if len(table := table[table["value"] > 0] if sign.look == "log" else table):
            figures.append((sign, _figure(sign, table, runs, axis)))
    return figures


def _figure(sign: Sign, table: pd.DataFrame, runs: Sequence[Run], axis: str) -> Figure:
    y = alt.Y("value:Q", title=None, axis=alt.Axis(tickCount=4))
    if sign.look == "share":
        y = y.scale(domain=[0, 1]).axis(format="%", tickCount=4)
    elif sign.look == "log":
        y = y.scale(type="log").axis(format="~g", tickCount=4)
    colour = by_run(colours_of([[run] for run in runs]), legend=False)
    chart = marks("health").mark_line(size=2.5).encode(axis_of("x", axis, ticks=3), y, colour)
    return Figure(spec_of(chart.properties(height=200)), {"health": table})
