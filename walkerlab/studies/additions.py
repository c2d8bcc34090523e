"""The study of what each of the quick preset's additions is worth."""

import pandas as pd

from walkerlab.presets.additions import ADDITIONS, CHANGES_OF_PAY, among
from walkerlab.settings import Settings
from walkerlab.studies.results import Results
from walkerlab.studies.study import Group, Study
from walkerlab.training.diagnosis import GOOD_SCORE

SEEDS = [1, 2, 3, 4, 5]
ALGOS = ("ppo", "ddpg")
ALL, NONE = "all additions", "no additions"


def additions_study() -> Study:
    """The networks and the budget stay as they are."""
    groups = []
    for algo in ALGOS:
        quick = Settings(algo=algo)
        present = among(ADDITIONS | CHANGES_OF_PAY, quick.used())
        without_any = {name: value for values in present.values() for name, value in values.items()}
        variants = {ALL: {}, NONE: without_any}
        variants |= {f"without {name}": values for name, values in present.items()}
        groups += [
            Group.of(f"{algo.upper()}, {label}", quick.changed(**changes), SEEDS)
            for label, changes in variants.items()
        ]
    return Study(name="additions", groups=groups)


def additions_table(found: Results) -> pd.DataFrame:
    """For each run: its test score, and its steps at the first check that walked, if any did."""
    rows = []
    for label, result in found.items():
        for run, score in zip(result.runs, result.means, strict=True):
            checks = run.checkpoint.evaluations
            walked = next((check.steps for check in checks if check.score >= GOOD_SCORE), None)
            rows.append((label, run.settings.seed, score, walked))
    return pd.DataFrame(rows, columns=["setting", "seed", "value", "steps_to_walk"])
