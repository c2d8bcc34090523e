"""A source's claims as a reader meets them: a conclusion, and an interval for each comparison."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from walkerlab.studies import sources
from walkerlab.studies.claims import CLAIMS, PAPER_MINUTES, Above, Claim, Measures, Verdict
from walkerlab.studies.results import MEASURES, Results, equal_count, measures_of
from walkerlab.studies.study import Source
from walkerlab.views.figure import Figure, marks, spec_of
from walkerlab.views.palette import GUIDE_COLOUR, RUN_COLOURS

INTRODUCTIONS: dict[Source, str] = {
    "paper": "The paper is M. C. Bingol, *Evaluation of DDPG and PPO Algorithms for Bipedal Robot "
    "Control* (2022). It trains the walker once with DDPG, and once with PPO at each of three "
    "noise levels. We repeat it with several seeds.",
    "cheetah": "The source is a blog post, *Deep Deterministic Policy Gradients* (5 May 2018). It "
    "tunes DDPG on HalfCheetah, and gives no numbers. We test its advice with our own values and "
    "several seeds.",
}
VERBS: dict[Verdict, str] = {
    "holds": "confirm",
    "does not hold": "reject",
    "inconclusive": "cannot decide",
}


def verdict_tally(claims: Sequence[Claim], measures: Measures) -> str:
    """Such as "confirm 2 and reject 3"."""
    verdicts = [claim.verdict(measures) for claim in claims]
    parts = [f"{verb} {count}" for word, verb in VERBS.items() if (count := verdicts.count(word))]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def conclusion(source: Source, found: Results) -> str:
    claims, measures = CLAIMS[source], measures_of(found)
    tally = f"Of its {len(claims)} claims, we {verdict_tally(claims, measures)}."
    if source == "cheetah":
        best = _highest(measures, "score", list(found))
        return f"The post's best setting is “{sources.TOGETHER}”, and ours is “{best}”. {tally}"
    ranking = {
        "holds": "PPO ends above DDPG, as in the paper.",
        "does not hold": "DDPG ends above PPO, unlike in the paper.",
        "inconclusive": "These seeds do not show whether PPO ends above DDPG.",
    }[claims[0].verdict(measures)]
    episodes = equal_count(found)
    if sources.MIDDLE in found and episodes != found[sources.MIDDLE].settings.episodes:
        ranking += f" That is after {episodes} episodes, which is as far as DDPG ran."
    if PAPER_MINUTES.keys() <= found.keys():
        best = _highest(measures, "final", list(PAPER_MINUTES)).split()[1]
        ranking += f" Its best noise is 0.50, and ours is {best}."
    return f"{ranking} {tally}"


def _highest(measures: Measures, measure: str, labels: list[str]) -> str:
    return max(labels, key=lambda label: float(np.mean(measures[label][measure])))


def difference_in_words(comparison: Above, measures: Measures) -> str:
    label, pattern = MEASURES[comparison.measure]
    first, second = (
        side if isinstance(side, str) else format(side, pattern)
        for side in (comparison.first, comparison.second)
    )
    return f"{label}, **{first}** minus **{second}**: {comparison.lead(measures).shown(pattern)}"


def interval_figure(comparison: Above, measures: Measures) -> Figure:
    """Zero is in the middle. The claim needs the whole bar to its right."""
    lead = comparison.lead(measures)
    reach = 1.1 * float(np.abs(np.nan_to_num(lead)).max()) or 1
    colour = RUN_COLOURS[2] if lead.low > 0 else RUN_COLOURS[1] if lead.high < 0 else GUIDE_COLOUR
    is_share = MEASURES[comparison.measure].pattern.endswith("%")
    axis = alt.Axis(format="~%" if is_share else ",~f", tickCount=4, title=None, grid=False)

    def x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", axis=axis, scale=alt.Scale(domain=[-reach, reach], nice=False))

    row = marks("lead")
    chart = alt.layer(
        row.mark_bar(size=14, color=colour, opacity=0.55).encode(x("low"), x2="high:Q"),
        row.mark_tick(thickness=4, size=24, color=colour, opacity=1).encode(x("value")),
        row.mark_rule(size=2, color=GUIDE_COLOUR).encode(x("zero")),
    )
    table = pd.DataFrame([lead]).assign(zero=0)
    return Figure(spec_of(chart.properties(height=72)), {"lead": table})


def training_minutes(found: Results) -> pd.DataFrame:
    rows = [
        (
            label,
            minutes,
            f"{np.median([run.counters.seconds for run in found[label].runs]) / 60:.1f}",
            str(found[label].settings.episodes),
        )
        for label, minutes in PAPER_MINUTES.items()
        if label in found
    ]
    columns = ["Minutes of training", "The paper's", "Ours, median seed", "Our episodes"]
    return pd.DataFrame(rows, columns=columns)
