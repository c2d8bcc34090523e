"""What an exercise is: a question, the runs that answer it, and how to read their result."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from walkerlab.settings import Settings
from walkerlab.studies.results import Measure, Results
from walkerlab.studies.seed_tables import read_table
from walkerlab.studies.study import Group, Study
from walkerlab.tasks.disturbance import Disturbance

SHIPPED_SEEDS = list(range(1, 11))

Values = dict[str, float]  # one seed's result: a number for each row of the figure


class Outcome(NamedTuple):
    prediction: str
    explanation: str  # true of every result that `judge` calls this outcome


@dataclass(frozen=True)
class Exercise:
    name: str
    question: str
    settings: dict[str, dict[str, Any]]  # of each run, by its label
    measure: Measure
    measured: Callable[[Results], Values]
    judge: Callable[..., int]  # given a result's numbers, which of the outcomes it is
    outcomes: tuple[Outcome, ...]
    background: str  # true whatever the outcome
    further: tuple[str, str, dict[str, Any]]  # a link to go on with: its label, page and choices
    shown_under: Disturbance | None = None
    is_diagnosed: bool = (
        False  # the last run has failed, so its latest actor and its health are shown
    )

    def study(self, seeds: Sequence[int], predicted: str = "") -> Study:
        groups = [
            Group.of(label, Settings(**values), list(seeds))
            for label, values in self.settings.items()
        ]
        return Study(name=self.name, groups=groups, predicted=predicted)

    def outcome(self, values: Values) -> Outcome:
        return self.outcomes[self.judge(*values.values())]

    def shipped(self) -> pd.DataFrame:
        """A row for each setting and seed."""
        return read_table(self.name)

    def shipped_outcomes(self) -> list[Outcome]:
        return [
            self.outcome(dict(zip(rows["setting"], rows["value"], strict=True)))
            for _, rows in self.shipped().groupby("seed")
        ]

    def stated(self, values: Values) -> str:
        numbers = (f"{label}: {value:{self.measure.pattern}}" for label, value in values.items())
        return f"{self.measure.label}. {'; '.join(numbers)}."
