"""An exploratory search for the paper's order of noise levels, in what it leaves unstated.

Each variant changes the small network's PPO in one way, and runs one seed at each noise level. That
proves nothing. So the variant that shows the most of claims P2 to P5 is run again on new seeds, and
only those are judged. Of equal variants, the one whose 0.50 ends nearest to the paper's is taken.
"""

from walkerlab.presets.common import Values
from walkerlab.studies.sources import NOISE_LABELS, source_study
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


def search_study() -> Study:
    return _study("ordering-search", list(VARIANTS), SEARCH_SEEDS)


def confirming_study(variant: str) -> Study:
    return _study("ordering-confirmed", [variant], NEW_SEEDS)


def _study(name: str, variants: list[str], seeds: list[int]) -> Study:
    small = {group.label: group.resolved() for group in source_study("paper", "reduced").groups}
    groups = [
        Group.of(f"{variant}, {label}", small[label].changed(**VARIANTS[variant] | _SOONER), seeds)
        for variant in variants
        for label in NOISE_LABELS
    ]
    return Study(name=name, groups=groups)
