"""Using a second core for one run: for its simulation, and for choosing its best actor."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import numpy as np

from walkerlab.episode import Array
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.scheduling.worker import Worker
from walkerlab.settings import Settings
from walkerlab.tasks.environments import Environments, Step, side_by_side
from walkerlab.training.terrains import training_generators

ROBOTS_WORTH_A_PROCESS = 8
STEPS_WORTH_A_PROCESS = 20_000

_environments: Environments  # in a worker that simulates


class Robots:
    """The training environments. Some may be in a worker, as Box2D holds Python's lock.

    Those move between `begin_step` and `end_step`. Each robot has a generator of its own, so it
    does the same wherever it is.
    """

    def __init__(self, settings: Settings, sitting: int, elsewhere: int) -> None:
        self.kept = settings.envs - elsewhere  # the first robots stay in this process
        self.worker = Worker() if elsewhere else None
        if self.worker:
            self.worker.send(_build, settings.used(), sitting, self.kept)
        generators = training_generators(settings.seed, sitting, settings.envs)[: self.kept]
        self.here = Environments(settings, generators) if self.kept else None
        self.seen_elsewhere: Array | None = None

    def observation(self) -> Array:
        if self.worker and self.seen_elsewhere is None:
            self.seen_elsewhere = self.worker.result()
        seen = (self.here.observation if self.here else None, self.seen_elsewhere)
        return np.concatenate([part for part in seen if part is not None])

    def begin_step(self, action: Array) -> None:
        self.action = action
        if self.worker:
            self.worker.send(_step, action[self.kept :])

    def end_step(self) -> Step:
        steps = [self.here.step(self.action[: self.kept])] if self.here else []
        if self.worker:
            step, self.seen_elsewhere = self.worker.result()
            steps.append(step)
        return steps[0] if len(steps) == 1 else side_by_side(*steps)

    def close(self) -> None:
        if self.worker:
            self.worker.close()


class Helpers:
    """Made before torch is imported, so that their processes start up meanwhile."""

    def __init__(self, settings: Settings, sitting: int, cores: int, steps_left: float) -> None:
        self.job, elsewhere = Job(), 0
        self.has_core = cores > 1 and steps_left >= STEPS_WORTH_A_PROCESS
        if self.has_core:
            SCHEDULER.test(self.job, _warm_up)
        if self.has_core and settings.envs >= ROBOTS_WORTH_A_PROCESS:
            # PPO waits for its robots, so it moves half itself. The others learn meanwhile.
            elsewhere = settings.envs // 2 if settings.algo == "ppo" else settings.envs
        self.robots = Robots(settings, sitting, elsewhere)

    def submit(
        self, stop: threading.Event, function: Callable[..., Any], *given: Any
    ) -> Future[Any]:
        if self.has_core:
            return SCHEDULER.test(self.job, function, *given)
        done: Future[Any] = Future()
        done.set_result(function(stop, *given))
        return done

    def close(self) -> None:
        SCHEDULER.stop(self.job)
        self.robots.close()


def _warm_up(_stop: threading.Event) -> None:
    """Receiving this makes a worker import the simulators."""


def _build(_stop: threading.Event, values: dict[str, Any], sitting: int, first: int) -> Array:
    global _environments
    settings = Settings.stored(values)
    generators = training_generators(settings.seed, sitting, settings.envs)[first:]
    _environments = Environments(settings, generators)
    return _environments.observation


def _step(_stop: threading.Event, action: Array) -> tuple[Step, Array]:
    return _environments.step(action), _environments.observation
