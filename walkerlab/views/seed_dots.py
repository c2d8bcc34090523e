"""A row for each setting: its mean and interval, and a ring for each seed."""

from collections.abc import Callable, Mapping, Sequence
from itertools import cycle

import altair as alt
import pandas as pd

from walkerlab.studies.results import Measure
from walkerlab.studies.statistics import Estimate
from walkerlab.views.figure import Figure, colour_scale, marks, spec_of
from walkerlab.views.palette import RUN_COLOURS

TIP = [alt.Tooltip("seed:N", title="Seed"), alt.Tooltip("value:Q", title="Value", format=".4~g")]


def means_of(dots: pd.DataFrame, estimate: Callable[[Sequence[float]], Estimate]) -> pd.DataFrame:
    by_label = dots.groupby("setting", sort=False)["value"]
    means = [(label, *estimate(values.tolist())) for label, values in by_label]
    return pd.DataFrame(means, columns=["setting", "value", "low", "high"])


def dots_figure(
    dots: pd.DataFrame,
    measure: Measure,
    colours: Mapping[str, str] | None = None,
    yours: Mapping[str, float] | None = None,
    row_height: int = 42,
) -> Figure:
    """`dots` has `setting`, `seed` and `value`. `yours` is one more seed, drawn as a diamond."""
    labels = list(dots["setting"].unique())
    colours = colours or dict(zip(labels, cycle(RUN_COLOURS)))
    axis = alt.Axis(format="~%" if measure.pattern.endswith("%") else ",~f", tickCount=6)
    lines = "split(datum.label, ', ')"  # one for each setting
    names = alt.Axis(labelLimit=0, labelExpr=lines, labelOverlap=False, labelFlush=False)
    row_height = max(row_height, 18 * max(len(label.split(", ")) for label in labels))

    def x(field: str) -> alt.X:
        scale = alt.Scale(zero=False, nice=False, padding=16)
        return alt.X(f"{field}:Q", title=measure.label, axis=axis, scale=scale)

    shared = (
        alt.Y("setting:N", title=None, scale=alt.Scale(domain=labels), axis=names),
        alt.Color("setting:N", scale=colour_scale({k: colours[k] for k in labels}), legend=None),
    )
    means = marks("means").encode(*shared)
    chart = alt.layer(
        means.mark_rule(size=0.45 * row_height, opacity=0.3).encode(x("low"), x2="high:Q"),
        means.mark_tick(thickness=4, size=0.7 * row_height, opacity=1).encode(x("value")),
        marks("dots").mark_point(size=90, strokeWidth=2).encode(*shared, x("value"), tooltip=TIP),
        marks("yours")
        .mark_point(size=600, opacity=1, stroke="white", shape="diamond", filled=True)
        .encode(*shared, x("value")),
    )
    datasets = {
        "means": means_of(dots, measure.estimate),
        "dots": dots,
        "yours": pd.DataFrame((yours or {}).items(), columns=["setting", "value"]),
    }
    return Figure(spec_of(chart.properties(height=70 + row_height * len(labels))), datasets)
