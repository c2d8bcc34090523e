"""The paper's claims with its own large actor, beside the same with our small one."""

from collections.abc import Mapping

import pandas as pd

from walkerlab.studies.claims import CLAIMS
from walkerlab.studies.results import MEASURES, Results, measures_of
from walkerlab.studies.sources import NOISE_LABELS
from walkerlab.views import study_tables
from walkerlab.views.figure import Figure
from walkerlab.views.seed_dots import dots_figure
from walkerlab.views.study_charts import PAPER_COLOURS
from walkerlab.views.sweep_charts import seed_rows

Sizes = Mapping[str, Results]  # by the size of the actor


def verdicts(sizes: Sizes) -> pd.DataFrame:
    claims = CLAIMS["paper"]
    columns = {
        size: [claim.verdict(measures_of(found)) for claim in claims]
        for size, found in sizes.items()
    }
    return pd.DataFrame({"Claim": [f"{claim.name}. {claim.text}" for claim in claims]} | columns)


def figure(sizes: Sizes, measure: str) -> Figure:
    """PPO at each noise level and size, on one axis."""
    rows = {
        f"{label} · {size}": (found[label], PAPER_COLOURS[label])
        for size, found in sizes.items()
        for label in filter(found.__contains__, NOISE_LABELS)
    }
    results = {row: result for row, (result, _) in rows.items()}
    dots = seed_rows(results, {row: result.measures[measure] for row, result in results.items()})
    colours = {row: colour for row, (_, colour) in rows.items()}
    return dots_figure(dots, MEASURES[measure], colours, row_height=30)


def every_seed(sizes: Sizes) -> pd.DataFrame:
    tables = {size: study_tables.seeds(found) for size, found in sizes.items()}
    return pd.concat(tables, names=["actor"]).reset_index("actor").reset_index(drop=True)
