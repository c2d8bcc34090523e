"""An exploratory search for the paper's order of noise levels, in what it leaves unstated.

Each variant changes the small network's PPO in one way, and runs one seed at each noise level. That
proves nothing. So the variant that shows the most of claims P2 to P5 is run again on new seeds, and
only those are judged. Of equal variants, the one whose 0.50 ends nearest to the paper's is taken.
"""

import pandas as pd

from walkerlab.presets.common import Values
from walkerlab.studies.claims import CLAIMS, PAPER_FINAL_REWARDS, Measures
from walkerlab.studies.results import Results
from walkerlab.studies.sources import MIDDLE, NOISE_LABELS, source_study
from walkerlab.studies.study import Group, Study

VARIANTS: dict[str, Values] = {
    "a tenth of the learning rate": {"learning_rate": 3e-5},
    "ten times the learning rate": {"learning_rate": 3e-3},
    "one epoch": {"epochs": 1},
    "roll-outs of 16 steps": {"rollout_steps": 16},
    "roll-outs of 1024 steps": {"rollout_steps": 1024},
    "one-step advantages": {"gae_lambda": 0.0},
    "whole-return advantages": {"gae_lambda": 1.0},
    "raw observations": {"normalise_observations": False},
}
SEARCH_SEEDS, NEW_SEEDS = [1], [11, 12, 13]
_SOONER: Values = {"solver_iterations": 30, "evaluations": 2}  # which halve a run's time

SEARCH, CONFIRMING = "ordering-search", "ordering-confirming"
NOISE_CLAIMS = CLAIMS["paper"][1:5]
NOISE_MEASURES = ["final", "early", "learning_time"]


def search_study() -> Study:
    return _study(SEARCH, list(VARIANTS), SEARCH_SEEDS)


def confirming_study(variant: str) -> Study:
    return _study(CONFIRMING, [variant], NEW_SEEDS)


def ordering_table(found: Results) -> pd.DataFrame:
    """A row for each run."""
    return pd.DataFrame(
        dict(zip(("variant", "setting"), label.split(", "), strict=True))
        | {"seed": run.settings.seed}
        | {name: result.measures[name][index] for name in NOISE_MEASURES}
        for label, result in found.items()
        for index, run in enumerate(result.runs)
    )


def measures_in(table: pd.DataFrame, variant: str) -> Measures:
    return {
        str(label): {name: rows[name].tolist() for name in NOISE_MEASURES}
        for label, rows in table[table["variant"] == variant].groupby("setting")
    }


def claims_seen(table: pd.DataFrame, variant: str) -> list[str]:
    return [claim.name for claim in NOISE_CLAIMS if claim.is_seen(measures_in(table, variant))]


def leading_variant(search: pd.DataFrame) -> str:
    def likeness(variant: str) -> tuple[int, float]:
        (final,) = measures_in(search, variant)[MIDDLE]["final"]
        return len(claims_seen(search, variant)), -abs(final - PAPER_FINAL_REWARDS[MIDDLE])

    return max(VARIANTS, key=likeness)


def _study(name: str, variants: list[str], seeds: list[int]) -> Study:
    small = {group.label: group.resolved() for group in source_study("paper", "reduced").groups}
    groups = [
        Group.of(f"{variant}, {label}", small[label].changed(**VARIANTS[variant] | _SOONER), seeds)
        for variant in variants
        for label in NOISE_LABELS
    ]
    return Study(name=name, groups=groups)
