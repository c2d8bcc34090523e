"""What each of the quick preset's additions is worth, from the shipped table of its study."""

import pandas as pd

from walkerlab.studies.additions import ALL, NONE
from walkerlab.studies.results import MEASURES
from walkerlab.studies.seed_tables import read_table
from walkerlab.studies.statistics import Estimate, lead, mean_of
from walkerlab.views.figure import Figure
from walkerlab.views.palette import RUN_COLOURS
from walkerlab.views.seed_dots import dots_figure


def seeds_of(algo: str) -> pd.DataFrame:
    """With all the additions first, and then from the lowest mean score up."""
    table, prefix = read_table("additions"), f"{algo.upper()}, "
    table = table[table["setting"].str.startswith(prefix)]
    table = table.assign(setting=table["setting"].str.removeprefix(prefix))
    means = table.groupby("setting")["value"].transform("mean")
    return table.loc[means.mask(table["setting"] == ALL).sort_values(na_position="first").index]


def worth(algo: str) -> pd.DataFrame:
    seeds = seeds_of(algo)
    with_all = seeds.loc[seeds["setting"] == ALL, "value"]
    return pd.DataFrame(
        {
            "Setting": label,
            "Test score": mean_of(rows["value"]).shown(),
            "Change": "" if label == ALL else lead(rows["value"], with_all).shown("+.0f"),
            "Seeds that walk": f"{rows['steps_to_walk'].count()} of {len(rows)}",
            "Their median steps": Estimate(rows["steps_to_walk"].dropna().median()).shown(",.0f"),
        }
        for label, rows in seeds.groupby("setting", sort=False)
    )


def conclusion(algo: str) -> str:
    means = seeds_of(algo).groupby("setting")["value"].mean()
    worst = means.drop([ALL, NONE]).idxmin()
    return (
        f"{algo.upper()} scores {means[ALL]:.0f} with all our additions, and {means[NONE]:.0f} "
        f"with none. Of the single changes, it is lowest {worst}: {means[worst]:.0f}."
    )


def figure(algo: str) -> Figure:
    seeds = seeds_of(algo)
    colours = dict.fromkeys(seeds["setting"], RUN_COLOURS[0]) | {ALL: RUN_COLOURS[2]}
    return dots_figure(seeds, MEASURES["score"], colours | {NONE: RUN_COLOURS[1]}, row_height=24)
