"""Four guided exercises. Each opens a page with its settings filled in."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from walkerlab.studies.study import Study
from walkerlab.studies.sweep import sweep

SHIPPED_SEEDS = [1, 2, 3, 4, 5]
ROBUST_RUNS = ("walker-ppo", "walker-lopsided")


@dataclass(frozen=True)
class Sweep:
    name: str
    base: dict[str, Any]
    vary: dict[str, list[Any]]
    seeds: int  # that each student runs

    def link(self, first_seed: int) -> str:
        choices: dict[str, Any] = {"kind": "New sweep", "sweep-name": self.name}
        choices |= {"seeds": self.seeds, "first-seed": first_seed}
        choices |= {"vary": list(self.vary), "hold": list(self.base)}
        choices |= {f"hold-{name}": str(value).lower() for name, value in self.base.items()}
        choices |= {f"vary-{name}": ", ".join(map(str, v)) for name, v in self.vary.items()}
        return "studies?" + urlencode(choices, doseq=True)

    def shipped(self) -> Study:
        return sweep(self.name, self.base, self.vary, SHIPPED_SEEDS)

    @property
    def shipped_link(self) -> str:
        return "studies?" + urlencode({"kind": "Sweeps", "sweep": f"shipped-{self.name}"})


@dataclass(frozen=True)
class Exercise:
    question: str
    predictions: tuple[str, ...]
    steps: tuple[str, ...]
    sweep: Sweep | None = None  # without one, it works on the examples and trains nothing

    def link(self, seed: int) -> str:
        return self.sweep.link(seed) if self.sweep else _push_link(ROBUST_RUNS[0])

    @property
    def shipped_link(self) -> str:
        return self.sweep.shipped_link if self.sweep else _push_link(ROBUST_RUNS[1])


def _push_link(run: str) -> str:
    return "watch?" + urlencode({"run": run, "view": "Disturb", "experiment": "Push"})


EXERCISES = {
    "Noise level": Exercise(
        "PPO explores by adding noise to each action. Which fixed noise gives the best test score?",
        ("0.1: little noise, few falls", "0.5: in between", "1.0: much noise, much exploring"),
        (
            "Press **Start**, and wait for the three runs.",
            "In **Curves**: which level leads at first, and which at the end?",
            "In **Scores**: tests have no noise. Is the order the same as in training?",
        ),
        Sweep(
            "noise",
            {"algo": "ppo", "steps": 200_000, "noise_schedule": "fixed"},
            {"noise_std": [0.1, 0.5, 1.0]},
            seeds=1,
        ),
    ),
    "DDPG against PPO": Exercise(
        "Each gets the same few steps. If you ran each once, would you know which is better?",
        ("Yes: PPO would win", "Yes: DDPG would win", "No: it would depend on the seed"),
        (
            "Press **Start**. Each algorithm runs with three seeds.",
            "In **Scores**, each ring is one seed. Could two rings tell opposite stories?",
            "Read the probability that one beats the other, and compare with your neighbour's.",
        ),
        Sweep("seeds", {"steps": 100_000}, {"algo": ["ppo", "ddpg"]}, seeds=3),
    ),
    "Reward and gait": Exercise(
        "The task pays for distance, not for style. What if we also pay for alternating the legs?",
        ("They alternate either way", "They alternate only when paid", "It never learns to walk"),
        (
            "Press **Start**. Mirroring is off, as it would make the legs alternate unasked.",
            "In **Gaits**, watch the blue leg and the orange, and read *Alternating strides*.",
            "In **Scores**, which counts only the task's own reward: what did style cost?",
        ),
        Sweep(
            "gait",
            {"algo": "ppo", "steps": 200_000, "mirror": False},
            {"alternation_weight": [0.0, 2.0]},
            seeds=1,
        ),
    ),
    "Robustness": Exercise(
        "This walker weighs 65 N, and training never pushed it. What shove, for 0.2 s, fells it?",
        ("Less than 100 N", "Between 100 and 300 N", "More than 300 N"),
        (
            "Move the force until it falls, and find the fall in the replay.",
            "Press **Try five strengths**. Was your one terrain typical?",
            f"Choose the run **{ROBUST_RUNS[1]}**, which also scores over 300, and try again.",
        ),
    ),
}
