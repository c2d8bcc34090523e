"""Choosing the best actor, and which others to keep.

Every evaluation screens the actor on a few terrains. A rare fall hides in so few, so the leader
must then defend its place on more, and more again, until it is confirmed or another leads. Weak
leaders wait for the end of the run, as better ones usually follow.

The episodes are played on an idle core while training goes on. Evaluations are still dealt with one
at a time and in order, so the choice does not depend on the number of cores.
"""

import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from typing import Any

import numpy as np

from walkerlab.critic import Critic
from walkerlab.policy import Policy
from walkerlab.runs.plan import Counters
from walkerlab.runs.records import Checkpoint, Evaluation
from walkerlab.runs.writer import RunWriter
from walkerlab.settings import Settings
from walkerlab.tasks import get_task
from walkerlab.training.checks import play, screen

SCREEN_TERRAINS, BATCH_TERRAINS = 4, 16
CONTENDERS = 3
MAX_SNAPSHOTS = 16
SPARE_SHARE = 0.1  # of the training steps, up to which evaluation may confirm weak leaders too

Submit = Callable[..., Future[Any]]  # a function and its arguments, as the scheduler takes them
Waits = Iterator[list[Future[Any]]]  # each item must be done before the next is asked for


class Selector:
    """Keeps the checkpoint's evaluations, best actor and snapshots."""

    def __init__(
        self, settings: Settings, checkpoint: Checkpoint, writer: RunWriter, submit: Submit
    ) -> None:
        self.task, self.terrains = get_task(settings.world), settings.selection_terrains
        self.used, self.shaping = settings.used(), settings.shaping
        self.checkpoint, self.writer, self.submit = checkpoint, writer, submit
        goals = (checkpoint.plan.stop_at_score, self.task.solved_score, np.inf)
        self.goal = next(goal for goal in goals if goal is not None)
        self.pending: deque[Waits] = deque()
        self.awaited: list[Future[Any]] = []

    @property
    def has_reached_goal(self) -> bool:
        return any(map(self._proven, self.checkpoint.evaluations))

    def evaluate(self, policy: Policy, critic: Critic | None, is_last: bool) -> None:
        """Put an actor in line. It is dealt with by later calls of `advance`."""
        self.pending.append(
            self._evaluation(policy, critic, self.checkpoint.counters.model_copy(), is_last)
        )

    def advance(self, seconds: float = 0) -> bool:
        """Take in what has been played, waiting at most this long. Says if an evaluation ended."""
        if not self.pending:
            return False
        started, has_ended = time.perf_counter(), False
        if not wait(self.awaited, seconds).not_done:
            self.awaited = next(self.pending[0], [])
            if has_ended := not self.awaited:
                self.pending.popleft()
        self.checkpoint.evaluation_seconds += time.perf_counter() - started
        return has_ended

    def _evaluation(
        self, policy: Policy, critic: Critic | None, when: Counters, is_last: bool
    ) -> Waits:
        yield (batches := [self.submit(screen, policy, critic, self.used, SCREEN_TERRAINS)])
        screened = Evaluation(
            **when.model_dump(),
            returns=self._returns(batches),
            actor=self.writer.save_actor(policy),
            critic=self.writer.save_critic(critic) if critic else None,
            health=batches[0].result().health,
        )
        self.checkpoint.evaluations.append(screened)
        self._choose()
        while not self._confirmed(leader := self._ranked()[0]):
            if not self._worth_confirming(leader, when, is_last):
                return
            assert leader.actor
            played, actor = len(leader.returns), self.writer.run.stored_actor(leader.actor)
            more = max(BATCH_TERRAINS, 2 * played)
            yield (batches := self._begin(actor, played, min(more, self.terrains)))
            leader.returns += self._returns(batches)
            self._choose()

    def _begin(self, policy: Policy, first: int, last: int) -> list[Future[Any]]:
        starts = range(first, last, BATCH_TERRAINS)
        return [
            self.submit(play, policy, n, min(n + BATCH_TERRAINS, last), self.shaping)
            for n in starts
        ]

    def _returns(self, batches: list[Future[Any]]) -> list[float]:
        results = [batch.result() for batch in batches]
        self.checkpoint.evaluation_steps += sum(played.steps for played in results)
        return [value for played in results for value in played.returns]

    def _worth_confirming(self, leader: Evaluation, when: Counters, is_last: bool) -> bool:
        cost = self.terrains * self.task.max_steps
        if is_last:
            return cost <= when.steps or self._solves(leader)
        if self.checkpoint.evaluation_steps + cost <= SPARE_SHARE * when.steps:
            return True
        return self._solves(leader) and not self.has_reached_goal

    def _choose(self) -> None:
        evaluations, ranked = self.checkpoint.evaluations, self._ranked()
        best = next(filter(self._proven, ranked), ranked[0])
        self.checkpoint.best = evaluations.index(best)
        self.checkpoint.snapshots = evenly_spaced(len(evaluations))
        kept = [best, *ranked[:CONTENDERS], *(evaluations[i] for i in self.checkpoint.snapshots)]
        for evaluation in ranked:
            if evaluation not in kept:
                evaluation.actor = evaluation.critic = None

    def _ranked(self) -> list[Evaluation]:
        held = [evaluation for evaluation in self.checkpoint.evaluations if evaluation.actor]
        return sorted(held, key=lambda evaluation: -evaluation.score)

    def _confirmed(self, evaluation: Evaluation) -> bool:
        return len(evaluation.returns) >= self.terrains

    def _solves(self, evaluation: Evaluation) -> bool:
        return evaluation.score >= self.goal

    def _proven(self, evaluation: Evaluation) -> bool:
        """A lucky screen never displaces such an actor."""
        return self._confirmed(evaluation) and self._solves(evaluation)


def evenly_spaced(count: int) -> list[int]:
    """Indices of the snapshots. The stride doubles as a run grows, so none is ever wanted back."""
    stride = 1
    while count > MAX_SNAPSHOTS * stride:
        stride *= 2
    return sorted({*range(0, count, stride), count - 1})
