"""How training went: the paper's Figure 2."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

import altair as alt
import pandas as pd

from walkerlab.runs.run import Run
from walkerlab.studies.curves import across_seeds, check_curve, seed_groups, training_curve
from walkerlab.tasks import get_task
from walkerlab.views.figure import Figure, Spec, colour_scale, legend_of, marks, spec_of
from walkerlab.views.palette import GUIDE_COLOUR, colour_of, distinct

AXES = {"episodes": "Episodes", "steps": "Simulator steps", "seconds": "Seconds of training"}
MEAN_WINDOW = 100
CROSS = "M-1,-1L1,1M-1,1L1,-1"
MAX_POINTS = 600  # per line, so that a long run costs the browser no more than a short one
HOW_TO_READ = (
    "Thick: checks, which have no noise; the diamond is the best. Faint dots: training "
    "episodes, with noise. Crosses: episodes cut short. Thin: mean of the last 100."
)
HOW_TO_READ_SEEDS = (
    "Thick: the mean across seeds, up to the end of the shortest. Band: its 95% interval, from "
    "three seeds up. Faint: each seed."
)
CHECKS_TITLE = "Reward of whole episodes, without noise"

Colours = tuple[tuple[str, str], ...]


def reward_curves(
    runs: Sequence[Run],
    axis: str = "episodes",
    height: int = 380,
    live: bool = False,
    grouped: bool = False,
) -> Figure:
    """A live chart has no legend, and its axis spans the whole budget from the start.

    The checks lead. A training episode that is cut for standing still costs little, so by those
    a frozen robot would seem to beat one that tries and falls.
    """
    plan = runs[0].checkpoint.plan
    end = plan.end if live and axis == plan.unit and not plan.clock else None
    goals = {
        None if run.settings.is_disturbed else get_task(run.settings.world).solved_score
        for run in runs
    }
    solved = goals.pop() if len(goals) == 1 else None
    groups = seed_groups(runs) if grouped else [[run] for run in runs]
    colours = colours_of(groups)
    spec = _reward_spec(colours, axis, height, solved, end, not live)
    labelled = [(label, group) for (label, _), group in zip(colours, groups, strict=True)]
    alone = {label: group[0] for label, group in labelled if len(group) == 1}
    together = {
        label: across_seeds([check_curve(run, axis) for run in group])
        for label, group in labelled
        if len(group) > 1
    }
    episodes = stacked(
        {
            label: thinned(training_curve(run.timed_log(), axis, MEAN_WINDOW))
            for label, run in alone.items()
        }
    )
    evaluations = stacked({label: check_curve(run, axis) for label, run in alone.items()})
    goal = pd.DataFrame({"reward": [solved] if solved else []})
    datasets = {"episodes": episodes, "evaluations": evaluations, "goal": goal}
    return Figure(spec, datasets | _band_datasets(together))


def seed_curves(
    curves: Mapping[str, tuple[pd.DataFrame, pd.DataFrame]],
    colours: Mapping[str, str],
    axis: str,
    title: str,
    dash_dot: bool = False,
) -> Figure:
    """`curves` holds a band and its faint lines for each label, as `across_seeds` makes them."""
    shown = tuple((label, colours[label]) for label in curves)
    layers = _band_layers([axis_of("x", axis), by_run(shown, legend=True)], title, dash_dot)
    return Figure(spec_of(alt.layer(*layers).properties(height=320)), _band_datasets(curves))


def stacked(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    labelled = [table.assign(run=label) for label, table in tables.items() if len(table)]
    return pd.concat(labelled) if labelled else pd.DataFrame({"x": []})


def _band_datasets(
    curves: Mapping[str, tuple[pd.DataFrame, pd.DataFrame]],
) -> dict[str, pd.DataFrame]:
    return {
        "bands": stacked({label: band for label, (band, _) in curves.items()}),
        "seeds": stacked({label: faint for label, (_, faint) in curves.items()}),
    }


def _band_layers(shared: list[Any], title: str, dash_dot: bool = False) -> list[alt.Chart]:
    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title=title, axis=alt.Axis(tickCount=6))

    bands = marks("bands").encode(*shared)
    dashes = [14, 5, 3, 5] if dash_dot else [1, 0]
    return [
        marks("seeds")
        .mark_line(opacity=0.25, size=1)
        .encode(*shared, y("reward"), detail="line:N"),
        bands.mark_area(opacity=0.25).encode(y("low"), y2="high:Q"),
        bands.mark_line(size=3.5, strokeDash=dashes).encode(y("mean")),
    ]


def thinned(table: pd.DataFrame) -> pd.DataFrame:
    """Evenly spaced rows, ending with the last."""
    stride = max(1, math.ceil(len(table) / MAX_POINTS))
    return table.iloc[(len(table) - 1) % stride :: stride]


def labels_of(runs: Sequence[Run]) -> list[str]:
    """Their names. Folders copied by hand may share one, and those gain their ids."""
    counts = Counter(run.name for run in runs)
    return [run.name if counts[run.name] == 1 else f"{run.name} ({run.id})" for run in runs]


def group_labels(groups: Sequence[Sequence[Run]]) -> list[str]:
    names = labels_of([group[0] for group in groups])
    return [
        f"{len(group)} seeds like {name}" if len(group) > 1 else name
        for name, group in zip(names, groups, strict=True)
    ]


def colours_of(groups: Sequence[Sequence[Run]]) -> Colours:
    colours = distinct([colour_of(group[0]) for group in groups])
    return tuple(zip(group_labels(groups), colours, strict=True))


def axis_of(field: str, axis: str, end: int | None = None, ticks: int = 6) -> alt.X:
    scale = alt.Scale(domain=[0, end], nice=False) if end else alt.Scale(nice=False)
    labels = alt.Axis(format="~s" if axis == "steps" else ",~f", tickCount=ticks)
    return alt.X(f"{field}:Q", title=AXES[axis], scale=scale, axis=labels)


def by_run(colours: Colours, legend: bool) -> alt.Color:
    key = legend_of([label for label, _ in colours], symbolType="stroke", symbolStrokeWidth=5)
    return alt.Color("run:N", scale=colour_scale(dict(colours)), legend=key if legend else None)


@lru_cache(maxsize=64)
def _reward_spec(
    colours: Colours, axis: str, height: int, solved: float | None, end: int | None, legend: bool
) -> Spec:
    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title="Episode reward", axis=alt.Axis(tickCount=6))

    shared: list[Any] = [axis_of("x", axis, end), by_run(colours, legend)]
    tooltip = [
        alt.Tooltip("run:N", title="Run"),
        alt.Tooltip("mean:Q", title="Noiseless mean", format=".1f"),
        alt.Tooltip("terrains:Q", title="Selection terrains"),
    ]
    episodes = marks("episodes").encode(*shared)
    points = marks("evaluations").encode(*shared, y("mean"), tooltip=tooltip)
    goal = marks("goal").encode(y("reward"))
    # Beside the plot, where no curve can cover it.
    label = goal.mark_text(
        text="solved", x="width", dx=8, align="left", size=14, color=GUIDE_COLOUR
    )
    chart = alt.layer(
        goal.mark_rule(color=GUIDE_COLOUR, strokeDash=[6, 4], size=1.5),
        label,
        *_band_layers(shared, "Episode reward"),
        episodes.transform_filter("!datum.cut")
        .mark_circle(size=14, opacity=0.3)
        .encode(y("reward")),
        episodes.transform_filter("datum.cut")
        .mark_point(shape=CROSS, size=36, strokeWidth=1, opacity=0.4)
        .encode(y("reward")),
        episodes.mark_line(size=1.3).encode(y("mean")),
        points.mark_line(size=4),
        points.mark_point(filled=True, size=70, opacity=1),
        points.transform_filter("datum.best").mark_point(
            shape="diamond", size=520, strokeWidth=2.5, opacity=1
        ),
    )
    return spec_of(chart.properties(height=height))
