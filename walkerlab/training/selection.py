"""Choosing the best actor, and which others to keep.

Every evaluation screens the actor on a few terrains. A rare fall hides in so few, so the leader
must then defend its place on twice as many, and twice as many again, until it is confirmed or
another leads. Weak leaders wait for the end of the run, as better ones usually follow.
"""

import time
from collections.abc import Callable
from contextlib import closing

import numpy as np

from walkerlab.policy import Policy
from walkerlab.runs.records import Checkpoint, Evaluation
from walkerlab.runs.writer import RunWriter
from walkerlab.settings import Settings
from walkerlab.tasks import get_task
from walkerlab.tasks.pool import Pool
from walkerlab.training.terrains import selection_seeds

SCREEN_TERRAINS = 4
CONTENDERS = 3
MAX_SNAPSHOTS = 16
SPARE_SHARE = 0.1  # of the training steps, up to which evaluation may confirm weak leaders too


class Selector:
    """Keeps the checkpoint's evaluations, best actor and snapshots."""

    def __init__(
        self,
        settings: Settings,
        checkpoint: Checkpoint,
        writer: RunWriter,
        heed_stop: Callable[[], None],
        cores: int = 1,
    ) -> None:
        self.task = get_task(settings.task)
        self.terrains, self.cores = settings.selection_terrains, cores
        self.checkpoint, self.writer, self.heed_stop = checkpoint, writer, heed_stop

    def evaluate(self, policy: Policy, is_last: bool) -> None:
        started = time.perf_counter()
        try:
            self.checkpoint.evaluations.append(
                Evaluation(
                    **self.checkpoint.counters.model_dump(),
                    returns=self._play(policy, 0, SCREEN_TERRAINS),
                    actor=self.writer.save_actor(policy),
                )
            )
            self._confirm(is_last)
        finally:
            self._choose()
            self.checkpoint.evaluation_seconds += time.perf_counter() - started

    def _confirm(self, is_last: bool) -> None:
        while not self._confirmed(leader := self._ranked()[0]):
            if not self._worth_confirming(leader, is_last):
                return
            assert leader.actor
            played = len(leader.returns)
            policy = self.writer.run.stored_actor(leader.actor)
            leader.returns += self._play(policy, played, min(2 * played, self.terrains))

    def _worth_confirming(self, leader: Evaluation, is_last: bool) -> bool:
        cost, trained = self.terrains * self.task.max_steps, self.checkpoint.counters.steps
        if is_last:
            return cost <= trained or self._solves(leader)
        if self.checkpoint.evaluation_steps + cost <= SPARE_SHARE * trained:
            return True
        return self._solves(leader) and not any(map(self._proven, self.checkpoint.evaluations))

    def _choose(self) -> None:
        evaluations = self.checkpoint.evaluations
        if not evaluations:
            return
        ranked = self._ranked()
        best = next(filter(self._proven, ranked), ranked[0])
        self.checkpoint.best = evaluations.index(best)
        self.checkpoint.snapshots = evenly_spaced(len(evaluations))
        kept = [best, *ranked[:CONTENDERS], *(evaluations[i] for i in self.checkpoint.snapshots)]
        for evaluation in ranked:
            if evaluation not in kept:
                evaluation.actor = None

    def _ranked(self) -> list[Evaluation]:
        held = [evaluation for evaluation in self.checkpoint.evaluations if evaluation.actor]
        return sorted(held, key=lambda evaluation: -evaluation.score)

    def _confirmed(self, evaluation: Evaluation) -> bool:
        return len(evaluation.returns) >= self.terrains

    def _solves(self, evaluation: Evaluation) -> bool:
        return evaluation.score >= (self.task.solved_score or np.inf)

    def _proven(self, evaluation: Evaluation) -> bool:
        """A lucky screen never displaces such an actor."""
        return self._confirmed(evaluation) and self._solves(evaluation)

    def _play(self, policy: Policy, first: int, last: int) -> list[float]:
        """Returns on selection terrains `first` to `last`, in a new pool so that they repeat."""
        seeds = selection_seeds(first, last)
        returns = np.zeros(len(seeds))
        pool = Pool(self.task, seeds, policy.action_repeat, self.task.max_steps, self.cores)
        with closing(pool):
            for robots, held in pool.play_once(policy):
                returns[robots] += held.rewards.sum(0)
                self.checkpoint.evaluation_steps += int(held.stepped.sum())
                self.heed_stop()
        return returns.round(2).tolist()


def evenly_spaced(count: int) -> list[int]:
    """Indices of the snapshots. The stride doubles as a run grows, so none is ever wanted back."""
    stride = 1
    while count > MAX_SNAPSHOTS * stride:
        stride *= 2
    return sorted({*range(0, count, stride), count - 1})
