"""What a run tells whoever started it, about four times a second."""

from collections.abc import Callable
from dataclasses import dataclass

from walkerlab.runs.records import Checkpoint


@dataclass(frozen=True)
class Progress:
    steps: int
    episodes: int
    seconds: float
    share: float  # of the budget that is spent
    latest_check: float | None  # mean rewards of the noiseless checks
    best_check: float | None
    metrics: dict[str, float]  # the row of progress.csv

    @classmethod
    def of(cls, now: Checkpoint, metrics: dict[str, float]) -> "Progress":
        checks = now.evaluations
        return cls(
            **dict(now.counters),
            share=now.plan.progress(now.counters),
            latest_check=checks[-1].score if checks else None,
            best_check=None if now.best is None else checks[now.best].score,
            metrics=metrics,
        )


Observer = Callable[[Progress], object]
