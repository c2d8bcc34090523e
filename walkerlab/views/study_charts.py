"""A study's figures, the same on its page and in its bundle."""

from collections.abc import Mapping
from itertools import cycle

import altair as alt
import pandas as pd

from walkerlab.studies import sources
from walkerlab.studies.claims import PAPER_FINAL_REWARDS
from walkerlab.studies.curves import across_seeds, check_curve, training_curve
from walkerlab.studies.results import MEASURES, WINDOW, Measure, Result, Results
from walkerlab.studies.study import TERRAINS, Study
from walkerlab.studies.sweep import SWEEPABLE
from walkerlab.views.figure import Figure, marks, spec_of
from walkerlab.views.learning_charts import CHECKS_TITLE, HOW_TO_READ_SEEDS, seed_curves, thinned
from walkerlab.views.palette import RUN_COLOURS
from walkerlab.views.seed_dots import dots_figure
from walkerlab.views.sweep_charts import against, seed_rows, swept_numbers

Colours = Mapping[str, str]

SHORT_WINDOW, SHORT_RUN = 10, 250  # episodes; a mean of 100 would hide most of so short a run
PAPER_FIGURES = {
    "Figure 2a. DDPG and PPO": (sources.DDPG, sources.MIDDLE),
    "Figure 2b. PPO at three noise levels": (sources.LOW, sources.MIDDLE, sources.HIGH),
}
PAPER_KEY = (
    "Dash-dot: the mean across seeds. Band: from the lowest seed to the highest. Faint: the median "
    "seed's episodes. Dotted: about where the paper's curves for PPO 0.50 and DDPG end."
)
# As in the paper, PPO is blue and DDPG red.
PAPER_COLOURS = dict(
    zip((sources.MIDDLE, sources.DDPG, sources.LOW, sources.HIGH), RUN_COLOURS, strict=False)
)


def colours_of(study: Study, shown: Results) -> dict[str, str]:
    """A setting keeps its colour from chart to chart, unless there are too many to go round."""
    labels = [group.label for group in study.groups]
    if study.source == "paper":
        labels = list(dict.fromkeys([*PAPER_COLOURS, *labels]))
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
    why = " Training episodes are not drawn, because they are cut short when a robot is stuck."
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
            band, seeds = _training_band(found[label], "episodes", WINDOW)
            # When one of three seeds collapses, an interval reaches far past any possible reward.
            rewards = seeds.groupby("x")["reward"]
            band = band.assign(low=band["x"].map(rewards.min()), high=band["x"].map(rewards.max()))
            bands[label] = (band, episodes[["x", "reward"]].assign(line=0))
        if bands:
            figure = seed_curves(bands, colours, "episodes", _training_title(WINDOW), dash_dot=True)
            figures[title] = _with_reported(figure, {label: colours[label] for label in bands})
    return figures


def _with_reported(figure: Figure, colours: Colours) -> Figure:
    """Dashed lines where the paper's own curves end."""
    rows = [
        (reward, f"paper: {reward}", colours[label])
        for label, reward in PAPER_FINAL_REWARDS.items()
        if label in colours
    ]
    level = marks("reported").encode(alt.Y("reward:Q", title=_training_title(WINDOW)))
    colour = alt.expr("datum.colour")
    words = level.mark_text(x="width", dx=6, align="left", size=15, color=colour)
    drawn = [level.mark_rule(strokeDash=[4, 4], size=2, color=colour), words.encode(text="text:N")]
    layers = [
        {k: v for k, v in spec_of(c).items() if k in ("data", "mark", "encoding")} for c in drawn
    ]
    spec = figure.spec | {"layer": [*figure.spec["layer"], *layers]}
    table = pd.DataFrame(rows, columns=["reward", "text", "colour"])
    return Figure(spec, figure.datasets | {"reported": table})


def seed_dots(found: Results, colours: Colours, measure: str = "score") -> Figure:
    values = {k: r.means if measure == "score" else r.measures[measure] for k, r in found.items()}
    shown = Measure(_score_title()) if measure == "score" else MEASURES[measure]
    return dots_figure(seed_rows(found, values), shown, colours)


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
    return f"Training reward, last {window}"


def _score_title() -> str:
    return f"Test score on {TERRAINS} terrains"
