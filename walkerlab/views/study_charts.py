"""A study's figures, the same on its page and in its bundle."""

from collections.abc import Mapping
from itertools import cycle

import altair as alt
import pandas as pd

from walkerlab.studies import sources
from walkerlab.studies.curves import across_seeds, check_curve, training_curve
from walkerlab.studies.results import MEASURES, WINDOW, Result
from walkerlab.studies.study import TERRAINS, Study
from walkerlab.studies.sweep import SWEEPABLE
from walkerlab.views.figure import Figure, colour_scale, marks, spec_of
from walkerlab.views.learning_charts import CHECKS_TITLE, HOW_TO_READ_SEEDS, seed_curves, thinned
from walkerlab.views.palette import RUN_COLOURS
from walkerlab.views.sweep_charts import TIP, against, estimates, swept_numbers

Results = Mapping[str, Result]
Colours = Mapping[str, str]

SHORT_WINDOW, SHORT_RUN = 10, 250  # episodes; a mean of 100 would hide most of so short a run
PAPER_FIGURES = {
    "Figure 2a. DDPG and PPO": (sources.DDPG, sources.MIDDLE),
    "Figure 2b. PPO at three noise levels": (sources.LOW, sources.MIDDLE, sources.HIGH),
}
# As in the paper, PPO is blue and DDPG red.
_PAPER_ORDER = (sources.MIDDLE, sources.DDPG, sources.LOW, sources.HIGH)


def colours_of(study: Study, shown: Results) -> dict[str, str]:
    """A setting keeps its colour from chart to chart, unless there are too many to go round."""
    labels = [group.label for group in study.groups]
    if study.source == "paper":
        labels = list(dict.fromkeys([*_PAPER_ORDER, *labels]))
    if len(labels) > len(RUN_COLOURS):
        labels = list(shown)
    return dict(zip(labels, cycle(RUN_COLOURS)))


def leaders(found: Results) -> dict[str, Result]:
    """As many of the highest-scoring settings as one chart has colours for, in their order."""
    best = sorted(found, key=lambda label: -sum(found[label].means) / len(found[label].runs))
    return {label: found[label] for label in found if label in best[: len(RUN_COLOURS)]}


def usual_axis(found: Results) -> str:
    in_episodes = any(result.settings.episodes for result in found.values())
    return "episodes" if in_episodes else "steps"


def cuts_stalled_episodes(found: Results) -> bool:
    return any(result.settings.patience for result in found.values())


def how_to_read(found: Results) -> str:
    why = " Training episodes are not drawn, because those of a robot that stalls are cut short."
    return HOW_TO_READ_SEEDS + (why if cuts_stalled_episodes(found) else "")


def curves(found: Results, colours: Colours, axis: str) -> Figure:
    """Training reward, unless cut episodes would make a frozen robot seem to lead."""
    if not cuts_stalled_episodes(found):
        return training_curves(found, colours, axis)
    bands = {
        label: across_seeds([check_curve(run, axis) for run in result.runs])
        for label, result in found.items()
    }
    return seed_curves(bands, colours, axis, CHECKS_TITLE)


def training_curves(found: Results, colours: Colours, axis: str) -> Figure:
    longest = max(run.counters.episodes for result in found.values() for run in result.runs)
    window = SHORT_WINDOW if longest < SHORT_RUN else WINDOW
    bands = {label: _training_band(result, axis, window) for label, result in found.items()}
    return seed_curves(bands, colours, axis, _training_title(window))


def paper_figures(found: Results, colours: Colours) -> dict[str, Figure]:
    """As the paper draws them: each episode's reward, here the median seed's, under dash-dots."""
    figures = {}
    for title, labels in PAPER_FIGURES.items():
        bands = {}
        for label in filter(found.__contains__, labels):
            episodes = thinned(training_curve(found[label].median_run.log(), "episodes", WINDOW))
            band, _ = _training_band(found[label], "episodes", WINDOW)
            bands[label] = (band, episodes[["x", "reward"]].assign(line=0))
        if bands:
            figures[title] = seed_curves(
                bands, colours, "episodes", _training_title(WINDOW), dash_dot=True
            )
    return figures


def seed_dots(found: Results, colours: Colours, measure: str = "score") -> Figure:
    """A row for each setting: its mean and interval, and a dot for each seed."""
    values = {k: r.means if measure == "score" else r.measures[measure] for k, r in found.items()}
    datasets = estimates(found, values, MEASURES[measure].estimate)
    axis = alt.Axis(format="~%" if MEASURES[measure].pattern.endswith("%") else ",~f", tickCount=6)
    names = alt.Axis(labelLimit=0, labelExpr="split(datum.label, ', ')")  # a line for each setting
    row_height = max(42, 18 * max(len(label.split(", ")) for label in found))
    title = _score_title() if measure == "score" else MEASURES[measure].label

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", title=title, axis=axis, scale=alt.Scale(zero=False, padding=14))

    shared = (
        alt.Y("setting:N", title=None, sort=list(found), axis=names),
        alt.Color("setting:N", scale=colour_scale({k: colours[k] for k in found}), legend=None),
    )
    means = marks("means").encode(*shared)
    chart = alt.layer(
        means.mark_rule(size=18, opacity=0.3).encode(x("low"), x2="high:Q"),
        means.mark_tick(thickness=4, size=30, opacity=1).encode(x("value")),
        marks("dots").mark_point(size=90, strokeWidth=2).encode(*shared, x("value"), tooltip=TIP),
    )
    return Figure(spec_of(chart.properties(height=70 + row_height * len(found))), datasets)


def score_figures(study: Study, found: Results) -> dict[str, Figure]:
    colours = colours_of(study, found)
    figures = {"Final scores": seed_dots(found, colours)}
    if study.source == "cheetah":
        return figures | {"Time on its back": seed_dots(found, colours, "on_back")}
    if study.source == "paper":
        found = {label: found[label] for label in found if found[label].settings.algo == "ppo"}
    for setting in swept_numbers(found):
        means = {label: result.means for label, result in found.items()}
        title = f"Score against {SWEEPABLE[setting].label.lower()}"
        figures[title] = against(found, setting, means, _score_title())
    return figures


def _training_band(result: Result, axis: str, window: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    return across_seeds([training_curve(log, axis, window) for log in result.logs])


def _training_title(window: int) -> str:
    return f"Training reward, mean of the last {window}"


def _score_title() -> str:
    return f"Test score on {TERRAINS} terrains"
