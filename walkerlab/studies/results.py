"""What the runs of a study came to, as one number a seed for each measure."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from walkerlab.evaluation.scoring import Score, kept_score
from walkerlab.evaluation.typical_gait import typical_gaits
from walkerlab.runs.run import Run
from walkerlab.settings import Settings
from walkerlab.studies.statistics import Estimate, mean_of
from walkerlab.studies.study import TERRAINS, Study
from walkerlab.studies.weightless import is_weightless, shipped_score

WINDOW = 100
MOST_NAMED = 10
EARLY_SHARE = 0.1  # the paper's 500 episodes of 5000


class Measure(NamedTuple):
    label: str
    pattern: str = ".0f"

    def estimate(self, values: Sequence[float]) -> Estimate:
        """The mean across seeds. A share's interval stops at 0 and 1."""
        return mean_of(values).within(0, 1) if self.pattern.endswith("%") else mean_of(values)


MEASURES = {
    "final": Measure(f"Last {WINDOW} training episodes"),
    "final_at_equal": Measure(f"Last {WINDOW} training episodes, at an equal count"),
    "early": Measure("First tenth of training"),
    "learning_time": Measure("Episodes to a mean of 0"),
    "score": Measure("Test score"),
    "typical": Measure("Median test episode"),
    "finished": Measure("Test episodes finished", ".0%"),
    "survived": Measure("Test episodes without a fall", ".0%"),
    "speed": Measure("Speed in m/s", ".2f"),
    "on_back": Measure("Time on its back", ".0%"),
}


def measure_seed(log: pd.DataFrame, score: Score) -> dict[str, float]:
    """From the log of training episodes, and the best actor's test episodes."""
    training = log["reward"]
    # Short falls end first, so the first episodes to end would understate the first to begin.
    by_start = log.sort_values("start", kind="stable", na_position="first")["reward"]
    passed = np.flatnonzero(training.rolling(WINDOW).mean() > 0)
    return {
        "final": training.tail(WINDOW).mean(),
        "early": by_start.head(round(EARLY_SHARE * len(training))).mean(),
        "learning_time": float(passed[0] + 1 if len(passed) else len(training)),
        "score": score.mean,
        "typical": float(np.median(score.returns)),
        "finished": score.finished_share,
        "survived": score.survived_share,
        "speed": float(np.mean(score.speeds)),
        "on_back": float(np.mean(score.on_back)),
    }


@dataclass(frozen=True, eq=False)
class Result:
    """A group's runs that have ended. One that diverged counts too, with what it had reached."""

    label: str
    runs: list[Run]
    scores: list[Score]

    @property
    def settings(self) -> Settings:
        return self.runs[0].settings

    @property
    def means(self) -> list[float]:
        return [score.mean for score in self.scores]

    @property
    def median_run(self) -> Run:
        """The middle seed by score; of an even number, the lower of the two."""
        return self.runs[np.argsort(self.means)[(len(self.runs) - 1) // 2]]

    @cached_property
    def logs(self) -> list[pd.DataFrame]:
        return [run.log() for run in self.runs]

    @cached_property
    def measures(self) -> dict[str, list[float]]:
        pairs = zip(self.logs, self.scores, strict=True)
        seeds = [measure_seed(log, score) for log, score in pairs]
        return {name: [seed[name] for seed in seeds] for name in seeds[0]}

    @cached_property
    def gaits(self) -> list[dict[str, float]]:
        return typical_gaits(self.runs)


Results = Mapping[str, Result]  # by the label of the group


def study_score(run: Run) -> Score | None:
    if run.has_ended and run.has_actor:
        return kept_score(run, "best", TERRAINS)
    return shipped_score(run)


def has_actors(found: Results) -> bool:
    return not any(is_weightless(run) for result in found.values() for run in result.runs)


def results(study: Study, runs: Sequence[Run | None]) -> dict[str, Result]:
    """`runs` has an entry for each of the study's slots. Groups with nothing yet are left out."""
    found = {group.label: Result(group.label, [], []) for group in study.groups}
    for slot, run in zip(study.slots, runs, strict=True):
        if run and (score := study_score(run)):
            found[slot.label].runs.append(run)
            found[slot.label].scores.append(score)
    return {label: result for label, result in found.items() if result.runs}


def measures_of(found: Results) -> dict[str, dict[str, list[float]]]:
    """Each group's own measures, and the one that depends on the others."""
    count = equal_count(found)
    return {
        label: result.measures
        | {"final_at_equal": [log["reward"][:count].tail(WINDOW).mean() for log in result.logs]}
        for label, result in found.items()
    }


def equal_count(found: Results) -> int | None:
    """The smallest budget in episodes, which is as far as the groups can be compared."""
    return min(filter(None, (result.settings.episodes for result in found.values())), default=None)


def shortfall(study: Study, found: Results) -> str:
    """Which of the study's runs have no result yet, as a sentence; empty if all have one."""
    lacking = []
    for group in study.groups:
        runs = found[group.label].runs if group.label in found else []
        seeds = [seed for seed in group.seeds if seed not in {run.settings.seed for run in runs}]
        if seeds:
            word = "seeds" if len(seeds) > 1 else "seed"
            lacking.append(f"{group.label} ({word} {_first_few(seeds, ', ')})")
    if not lacking:
        return ""
    done = sum(len(result.runs) for result in found.values())
    return (
        f"These results are from {done} of {len(study.slots)} runs. "
        f"No result yet: {_first_few(lacking, '; ')}."
    )


def _first_few(items: Sequence[object], separator: str) -> str:
    more = f" and {len(items) - MOST_NAMED} more" if len(items) > MOST_NAMED else ""
    return separator.join(map(str, items[:MOST_NAMED])) + more
