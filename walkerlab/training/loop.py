"""The training loop: budgets, schedules, evaluation, logging, saving and stopping."""

import math
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from statistics import fmean

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from walkerlab.agents import AGENTS
from walkerlab.errors import Diverged, explained
from walkerlab.runs.records import Checkpoint, Status
from walkerlab.runs.run import reading
from walkerlab.runs.writer import RunWriter
from walkerlab.tasks import get_task
from walkerlab.tasks.practice import Practice, Step
from walkerlab.training.selection import Selector
from walkerlab.training.terrains import training_seeds

LOG_SECONDS = 0.25
SAVE_SECONDS = 15.0
ROBOTS_WORTH_A_THREAD = 4

Observer = Callable[[Checkpoint], None]


class Stopped(Exception):
    pass


def run_to_end(
    writer: RunWriter, stop: threading.Event, observer: Observer | None, cores: int
) -> None:
    """Train a queued run, and leave in its folder how that ended."""
    try:
        Trainer(writer, stop, observer, cores).train()
    except Diverged as error:
        advice = "The last good checkpoint is kept. Try lower learning rates."
        writer.end("diverged", f"Training diverged: {error} {advice}")
    except Exception as error:
        with suppress(OSError):  # a full disk cannot take even this; the run reads as interrupted
            writer.end("failed", f"Training failed. {explained(error)}")
        raise


class Trainer:
    def __init__(
        self, writer: RunWriter, stop: threading.Event, observer: Observer | None, cores: int
    ) -> None:
        self.writer, self.stop, self.observer, self.cores = writer, stop, observer, cores
        self.settings = writer.run.settings
        begun = {"status": "running", "message": "", "plan": writer.plan}
        self.checkpoint = writer.committed.model_copy(deep=True, update=begun)
        self.checkpoint.sittings += 1
        self.counters, self.plan = self.checkpoint.counters, self.checkpoint.plan
        self.agent = AGENTS[self.settings.algo](self.settings, get_task(self.settings.task))
        logs = writer.committed_logs()
        with reading(writer.path):
            self.restore()
        writer.rewind(logs)  # only now that all of the run has been read
        self.starts = [self.counters.steps] * self.settings.envs  # of the robots' episodes
        self.selector = Selector(self.settings, self.checkpoint, writer, self.heed_stop, cores)
        self.losses: dict[str, list[float]] = defaultdict(list)
        self.started = time.perf_counter() - self.counters.seconds
        self.logged = self.saved = self.counters.seconds

    def train(self) -> None:
        with ExitStack() as stack:
            # Thread counts change the order of sums, and so the weights.
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(self.settings.torch_threads)
            stack.enter_context(threadpool_limits(1, "blas"))
            seeds = training_seeds(self.settings.seed, self.checkpoint.sittings, self.settings.envs)
            learning_cores = 0 if self.agent.replay is None else self.settings.torch_threads
            self.practice = Practice(self.settings, seeds, self.cores - learning_cores)
            stack.callback(self.practice.close)
            self.overlaps = self.cores > 1 and self.settings.envs >= ROBOTS_WORTH_A_THREAD
            self.simulator = stack.enter_context(ThreadPoolExecutor(1, "simulator"))
            try:
                self.spend_budget()
                self.save("finished")
            except Stopped:
                self.save("stopped")

    def spend_budget(self) -> None:
        if not self.checkpoint.evaluations:
            self.evaluate()
        self.save("running")
        evaluated = self.plan.evaluations_due(self.counters)
        while self.plan.progress(self.counters) < 1:
            if (due := self.plan.evaluations_due(self.counters)) > evaluated:
                evaluated = due
                self.evaluate()
                self.save("running")
            self.agent.follow_schedule(
                self.plan.rate_share(self.settings, self.counters),
                self.plan.noise_share(self.settings, self.counters),
            )
            self.count(self.act_and_learn())
            self.heed_stop()
        self.evaluate(is_last=True)

    def act_and_learn(self) -> Step:
        action = self.agent.act(self.practice.observation)
        if self.agent.replay is None:
            step = self.practice.step(action)
            self.agent.observe(step)
            self.learn()
        else:
            # Learn from replay while the robots move: always one decision behind, so runs repeat.
            moving = self.simulator.submit(self.practice.step, action) if self.overlaps else None
            self.learn()
            step = moving.result() if moving else self.practice.step(action)
            self.agent.observe(step)
        return step

    def learn(self) -> None:
        for losses in self.agent.learn():
            if self.checkpoint.updates is not None:
                self.checkpoint.updates += 1
            for name, loss in losses.items():
                if not math.isfinite(loss):
                    raise Diverged(f"The {name.replace('_', ' ')} is no longer finite.")
                self.losses[name].append(loss)
            self.heed_stop()

    def evaluate(self, is_last: bool = False) -> None:
        self.selector.evaluate(self.agent.policy(), is_last)

    def count(self, step: Step) -> None:
        self.counters.steps += step.simulator_steps
        self.read_clock()
        # Many robots may end at once. Those beyond the budget are dropped, like the unfinished.
        for robot, reward, length, outcome in step.endings[
            : self.plan.episodes_left(self.counters)
        ]:
            self.counters.episodes += 1
            row = {"reward": round(reward, 2), "length": length, "outcome": outcome}
            self.writer.log(
                "episodes", self.counters.model_dump() | row | {"start": self.starts[robot]}
            )
            self.starts[robot] = self.counters.steps
        if self.counters.seconds - self.logged > LOG_SECONDS:
            self.log_progress()

    def read_clock(self) -> None:
        self.counters.seconds = round(time.perf_counter() - self.started, 3)

    def log_progress(self) -> None:
        rate = self.settings.learning_rate * self.plan.rate_share(self.settings, self.counters)
        values = {"noise_std": self.agent.noise_std, "learning_rate": rate}
        values |= {name: fmean(losses) for name, losses in self.losses.items()}
        row = {name: f"{value:.4g}" for name, value in values.items()}
        self.writer.log("progress", self.counters.model_dump() | row)
        self.writer.flush()
        self.losses.clear()
        self.logged = self.counters.seconds
        if self.observer:
            self.observer(self.checkpoint)

    def heed_stop(self) -> None:
        """Called often, even within a long update or evaluation, so it also saves on time."""
        if self.stop.is_set():
            raise Stopped
        if time.perf_counter() - self.started - self.saved > SAVE_SECONDS:
            self.save("running")

    def save(self, status: Status) -> None:
        state = self.agent.save()
        if not all(np.isfinite(array).all() for array in state.values()):
            raise Diverged("The weights are no longer finite.")
        self.read_clock()
        self.log_progress()
        self.checkpoint.status = status
        self.checkpoint.state = self.writer.save_state(state)
        self.checkpoint.latest_actor = self.writer.save_actor(self.agent.policy())
        self.save_new_replay()
        self.writer.commit(self.checkpoint)
        self.saved = self.counters.seconds

    def save_new_replay(self) -> None:
        replay, chunks = self.agent.replay, self.checkpoint.replay
        if replay is None:
            return
        first, rows = replay.since(chunks[-1][1] if chunks else 0)
        if len(rows):
            self.writer.save_replay(first, rows)
            chunks.append((first, replay.added))
        chunks[:] = [chunk for chunk in chunks if chunk[1] > replay.added - replay.capacity]

    def restore(self) -> None:
        if parent := self.writer.load_parent_actor():
            self.agent.start_from(parent)
        if self.checkpoint.state:
            self.agent.restore(self.writer.load_state(self.checkpoint.state))
        if (replay := self.agent.replay) is not None:
            held = 0
            for first, rows in self.writer.load_replay():
                replay.put(first, rows)
                held += len(rows)
            if held < len(replay):
                raise ValueError("its replay buffer does not fit the settings in run.json")
