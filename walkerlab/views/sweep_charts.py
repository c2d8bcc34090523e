"""A score or a gait measure against a swept setting, and strides against the Froude number."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle

import altair as alt
import pandas as pd

from walkerlab.evaluation.typical_gait import GAIT_TERRAINS
from walkerlab.gait.measures import MEASURES
from walkerlab.settings import ABOUT, value_type
from walkerlab.studies.results import Results
from walkerlab.studies.statistics import mean_of
from walkerlab.studies.sweep import SWEEPABLE
from walkerlab.views.figure import Figure, axis_at, colour_scale, legend_of, marks, spec_of
from walkerlab.views.palette import RUN_COLOURS
from walkerlab.views.seed_dots import TIP, means_of

Seeds = Mapping[str, Sequence[float]]  # for each label, a number for each run; NaN if it has none

GAIT_KEY = (
    f"A ring for each seed: its median over {GAIT_TERRAINS} terrains. A line through their means, "
    "with 95% intervals. A seed with nothing to measure is left out."
)
FROUDE_TITLE = "Stride against the Froude number"
FROUDE_KEY = (
    "The Froude number is speed² over gravity × leg length. Bodies that move in a similar way "
    "lie on one curve here, whatever their size and gravity."
)


def swept_numbers(found: Results) -> list[str]:
    """The numeric settings that every result has, at more than one value."""
    settings = [result.settings for result in found.values()]
    names = [
        name
        for name in ABOUT
        if name != "seed" and value_type(name) in (int, float)
        if all(s.uses(name) for s in settings) and len({getattr(s, name) for s in settings}) > 1
    ]
    if "thigh_length" in names and all(s.thigh_length == s.shin_length for s in settings):
        return [*(n for n in names if n not in ("thigh_length", "shin_length")), "leg_length"]
    return names


def seed_rows(found: Results, seeds: Seeds) -> pd.DataFrame:
    rows = [
        (label, run.settings.seed, value)
        for label, result in found.items()
        for run, value in zip(result.runs, seeds[label], strict=True)
    ]
    return pd.DataFrame(rows, columns=["setting", "seed", "value"]).dropna()


def against(found: Results, setting: str, seeds: Seeds, title: str) -> Figure:
    """A line for each combination of the other settings that vary."""
    places = {label: round(getattr(r.settings, setting), 9) for label, r in found.items()}
    if setting == "leg_length":  # the standard is 2.2666…
        places = {label: round(place, 3) for label, place in places.items()}
    lines = {
        label: ", ".join(part for part in label.split(", ") if not part.startswith(f"{setting} "))
        for label in found
    }
    if len(set(lines.values())) == len(lines):
        lines = dict.fromkeys(lines, "")
    sizes = Counter(lines.values())
    lines = {
        label: line for label, line in lines.items() if sizes[line] > 1
    }  # one point is no line
    dots = seed_rows({label: found[label] for label in lines}, seeds)
    datasets = {"means": means_of(dots, mean_of), "dots": dots}
    for table in datasets.values():
        table["x"], table["line"] = table["setting"].map(places), table["setting"].map(lines)
    colours = dict(zip(dict.fromkeys(lines.values()), cycle(RUN_COLOURS)))
    ticks, spaced = axis_at(places.values()), alt.Scale(zero=False, padding=30)
    legend = legend_of(colours) if len(colours) > 1 else None
    shared = (
        alt.X("x:Q", title=SWEEPABLE[setting].label, axis=ticks, scale=spaced),
        alt.Color("line:N", scale=colour_scale(colours), legend=legend),
    )

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title=title, scale=alt.Scale(zero=False, padding=10))

    means = marks("means").encode(*shared)
    chart = alt.layer(
        means.mark_rule(size=18, opacity=0.3).encode(y("low"), y2="high:Q"),
        means.mark_line(size=3).encode(y("value")),
        marks("dots").mark_point(size=90, strokeWidth=2).encode(*shared, y("value"), tooltip=TIP),
    )
    return Figure(spec_of(chart.properties(height=320)), datasets)


def gait_figures(found: Results, measure: str) -> dict[str, Figure]:
    seeds = {label: [g.get(measure, math.nan) for g in r.gaits] for label, r in found.items()}
    name, unit = MEASURES[measure].title, (MEASURES[measure].examples or [""])[0].partition(" ")[2]
    return {
        f"{name} against {SWEEPABLE[setting].label.lower()}": against(
            found, setting, seeds, f"{name} ({unit})" if unit else str(name)
        )
        for setting in swept_numbers(found)
    }


def gait_table(found: Results) -> pd.DataFrame:
    """A row for each run."""
    return pd.DataFrame(
        {"setting": label, "seed": run.settings.seed, "run": run.name}
        | {name: gait.get(name, math.nan) for name in MEASURES}
        for label, result in found.items()
        for run, gait in zip(result.runs, result.gaits, strict=True)
    )


def varies_froude(found: Results) -> bool:
    return bool({"gravity", "leg_length", "thigh_length", "shin_length"} & {*swept_numbers(found)})


def froude_figure(found: Results) -> Figure:
    table = gait_table(found).dropna(subset="stride_length")
    for name in ("gravity", "leg_length"):
        table[name] = [getattr(found[label].settings, name) for label in table["setting"]]
    table["stride"] = table["stride_length"] / table["leg_length"]
    table["Gravity"] = table["gravity"].map("gravity {:g}".format)
    table["Legs"] = table["leg_length"].map("legs {:.2f} m".format)
    colours = dict(zip(table.sort_values("gravity")["Gravity"].unique(), cycle(RUN_COLOURS)))
    log, plain = alt.Scale(type="log", nice=False, padding=20), alt.Axis(format="~g")
    chart = (
        marks("strides")
        .mark_point(size=150, filled=True, opacity=0.85)
        .encode(
            alt.X("froude_number:Q", title="Froude number", scale=log, axis=plain),
            alt.Y("stride:Q", title="Stride length over leg length", scale=log, axis=plain),
            alt.Color("Gravity:N", scale=colour_scale(colours), legend=legend_of(colours)),
            alt.Shape("Legs:N"),
            tooltip=["run:N", alt.Tooltip("speed:Q", title="Speed (m/s)", format=".2f")],
        )
    )
    return Figure(spec_of(chart.properties(height=380)), {"strides": table})
