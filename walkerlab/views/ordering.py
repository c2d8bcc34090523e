"""The search for the paper's order of noise levels, from its two shipped tables."""

import pandas as pd

from walkerlab.studies import ordering
from walkerlab.studies.claims import Measures
from walkerlab.studies.results import MEASURES
from walkerlab.studies.seed_tables import read_table
from walkerlab.studies.sources import NOISE_LABELS
from walkerlab.views.claim_views import verdict_tally
from walkerlab.views.figure import Figure
from walkerlab.views.seed_dots import dots_figure
from walkerlab.views.study_charts import PAPER_COLOURS

TITLES = {"final": "Last reward", "early": "Early reward", "learning_time": "Episodes to 0"}


def search() -> pd.DataFrame:
    """Each measure is given at the three noise levels, from the lowest up."""
    table = read_table(ordering.SEARCH)

    def at_each_noise(measures: Measures, name: str) -> str:
        return " / ".join(f"{measures[label][name][0]:.0f}" for label in NOISE_LABELS)

    return pd.DataFrame(
        {"With": variant}
        | {
            TITLES[name]: at_each_noise(ordering.measures_in(table, variant), name)
            for name in ordering.NOISE_MEASURES
        }
        | {"Seen": ", ".join(ordering.claims_seen(table, variant)) or "none"}
        for variant in ordering.VARIANTS
    )


def leader() -> str:
    return ordering.leading_variant(read_table(ordering.SEARCH))


def confirming_measures() -> Measures:
    return ordering.measures_in(read_table(ordering.CONFIRMING), leader())


def conclusion() -> str:
    tally = verdict_tally(ordering.NOISE_CLAIMS, confirming_measures())
    return (
        f"PPO with {leader()} came nearest to the paper. "
        f"Of its {len(ordering.NOISE_CLAIMS)} claims about noise, on new seeds, we {tally}."
    )


def confirming_figure(measure: str) -> Figure:
    dots = read_table(ordering.CONFIRMING).rename(columns={measure: "value"})
    return dots_figure(
        dots[["setting", "seed", "value"]], MEASURES[measure], PAPER_COLOURS, None, 30
    )
