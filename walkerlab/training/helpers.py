"""Using a second core for one run: for its simulation, and for choosing its best actor."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from walkerlab.episode import Array
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.scheduling.worker import Worker
from walkerlab.settings import Settings
from walkerlab.tasks.environments import Environments, Step
from walkerlab.training.terrains import training_generators

ROBOTS_WORTH_A_PROCESS = 8
STEPS_WORTH_A_PROCESS = 20_000

_environments: Environments  # in a worker that simulates


class Robots:
    """The training environments, in this process. A step has a beginning and an end."""

    def __init__(self, settings: Settings, sitting: int, threads: int) -> None:
        generators = training_generators(settings.seed, sitting, settings.envs)
        self.environments = Environments(settings, generators, threads)

    def observation(self) -> Array:
        return self.environments.observation

    def begin_step(self, action: Array) -> None:
        self.action = action

    def end_step(self) -> Step:
        return self.environments.step(self.action)


class RobotsElsewhere:
    """The same in a worker, as Box2D holds Python's lock. They move between the two calls."""

    def __init__(self, worker: Worker, settings: Settings, sitting: int) -> None:
        self.worker = worker
        self.latest: Array | None = None
        worker.send(_build, settings.used(), sitting)

    def observation(self) -> Array:
        if self.latest is None:
            self.latest = self.worker.result()
        return self.latest

    def begin_step(self, action: Array) -> None:
        self.worker.send(_step, action)

    def end_step(self) -> Step:
        step: Step
        step, self.latest = self.worker.result()
        return step


class Helpers:
    """Made before torch is imported, so that their processes start up meanwhile."""

    def __init__(self, settings: Settings, sitting: int, cores: int, steps_left: float) -> None:
        self.job, self.worker = Job(), None
        self.has_core = cores > 1 and steps_left >= STEPS_WORTH_A_PROCESS
        if self.has_core:
            SCHEDULER.test(self.job, _warm_up)
        # PPO must wait for its robots anyway. The others learn from replay while theirs move.
        overlaps = settings.algo != "ppo" and settings.envs >= ROBOTS_WORTH_A_PROCESS
        self.robots: Robots | RobotsElsewhere
        if self.has_core and overlaps:
            self.worker = Worker()
            self.robots = RobotsElsewhere(self.worker, settings, sitting)
        else:
            self.robots = Robots(settings, sitting, cores if settings.algo == "ppo" else 1)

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
        if self.worker:
            self.worker.close()


def _warm_up(_stop: threading.Event) -> None:
    """Receiving this makes a worker import the simulators."""


def _build(_stop: threading.Event, values: dict[str, Any], sitting: int) -> Array:
    global _environments
    _environments = Robots(Settings.stored(values), sitting, threads=1).environments
    return _environments.observation


def _step(_stop: threading.Event, action: Array) -> tuple[Step, Array]:
    return _environments.step(action), _environments.observation
