"""The study of what each of the quick preset's additions is worth."""

from walkerlab.presets.additions import ADDITIONS, CHANGES_OF_PAY, among
from walkerlab.settings import Settings
from walkerlab.studies.study import Group, Study

SEEDS = [1, 2, 3, 4, 5]


def additions_study() -> Study:
    """The networks and the budget stay as they are."""
    groups = []
    for algo in ("ppo", "ddpg"):
        quick = Settings(algo=algo)
        present = among(ADDITIONS | CHANGES_OF_PAY, quick.used())
        without_any = {name: value for values in present.values() for name, value in values.items()}
        variants = {"all additions": {}, "no additions": without_any}
        variants |= {f"without {name}": values for name, values in present.items()}
        groups += [
            Group.of(f"{algo.upper()}, {label}", quick.changed(**changes), SEEDS)
            for label, changes in variants.items()
        ]
    return Study(name="additions", groups=groups)
