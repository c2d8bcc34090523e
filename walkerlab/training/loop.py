"""The training loop: budgets, schedules, evaluation, logging, saving and stopping."""

import math
import threading
import time
from collections import defaultdict
from contextlib import ExitStack, suppress
from functools import partial
from statistics import fmean

import numpy as np
import torch
from threadpoolctl import threadpool_limits

from walkerlab.agents.assembly import assemble
from walkerlab.agents.student_code import StudentCode
from walkerlab.errors import Diverged, explained
from walkerlab.runs.own_code import permitted_file
from walkerlab.runs.records import Status
from walkerlab.runs.run import reading
from walkerlab.runs.writer import RunWriter
from walkerlab.tasks import get_task
from walkerlab.tasks.environments import Step
from walkerlab.training.duration import steps_of_a_rollout
from walkerlab.training.helpers import Helpers
from walkerlab.training.progress import Observer, Progress
from walkerlab.training.selection import Selector

LOG_SECONDS = 0.25
SAVE_SECONDS = 15.0
LOOK_SECONDS = 0.05
MOST_PENDING = 8  # evaluations; with more in line, training waits for them


class Stopped(Exception):
    pass


def run_to_end(
    writer: RunWriter, stop: threading.Event, observer: Observer | None, helpers: Helpers
) -> None:
    """Train a queued run, and leave in its folder how that ended."""
    try:
        Trainer(writer, stop, observer, helpers).train()
    except Diverged as error:
        advice = "The last good checkpoint is kept. Try lower learning rates."
        writer.end("diverged", f"Training diverged: {error} {advice}")
    except Exception as error:
        with suppress(OSError):  # a full disk cannot take even this; the run reads as interrupted
            writer.end("failed", f"Training failed. {explained(error)}")
        raise


class Trainer:
    def __init__(
        self, writer: RunWriter, stop: threading.Event, observer: Observer | None, helpers: Helpers
    ) -> None:
        self.writer, self.stop, self.observer, self.robots = writer, stop, observer, helpers.robots
        self.settings = writer.run.settings
        begun = {"status": "running", "message": "", "plan": writer.plan}
        self.checkpoint = writer.committed.model_copy(deep=True, update=begun)
        self.checkpoint.sittings += 1
        self.counters, self.plan = self.checkpoint.counters, self.checkpoint.plan
        logs = writer.committed_logs()
        with reading(writer.path):
            parent = writer.load_parent_actor()
        code = None
        if source := self.settings.code:
            code = StudentCode(source, permitted_file(source, writer.path.parent).name)
        self.learner = assemble(
            self.settings.algorithm, get_task(self.settings.world), parent, code
        )
        self.agent = self.learner.agent
        with reading(writer.path):
            self.restore()
        writer.rewind(logs)  # only now that all of the run has been read
        self.starts = [self.counters.steps] * self.settings.envs  # of the robots' episodes
        self.selector = Selector(
            self.settings, self.checkpoint, writer, partial(helpers.submit, stop)
        )
        self.metrics: dict[str, list[float]] = defaultdict(list)
        self.started = time.perf_counter() - self.counters.seconds
        self.logged = self.saved = self.counters.seconds

    def train(self) -> None:
        with ExitStack() as stack:
            # Thread counts change the order of sums, and so the weights.
            stack.callback(torch.set_num_threads, torch.get_num_threads())
            torch.set_num_threads(self.settings.torch_threads)
            stack.enter_context(threadpool_limits(1, "blas"))
            try:
                self.spend_budget()
                self.save("finished")
            except Stopped:
                self.save("stopped")

    def spend_budget(self) -> None:
        self.save("running")
        if not self.checkpoint.evaluations:
            self.evaluate(waits=False)
        evaluated, evaluated_at = self.plan.evaluations_due(self.counters), self.counters.steps
        rollout = steps_of_a_rollout(self.settings)  # any sooner, a check would repeat the last
        may_end_early = self.plan.stop_at_score is not None
        while self.plan.progress(self.counters) < 1:
            due = self.plan.evaluations_due(self.counters)
            if due > evaluated and self.counters.steps - evaluated_at >= rollout:
                evaluated, evaluated_at = due, self.counters.steps
                # Where a result may end the run, it is waited for, so that the run repeats.
                self.evaluate(waits=may_end_early or len(self.selector.pending) >= MOST_PENDING)
            if may_end_early and self.selector.has_reached_goal:
                return
            self.agent.follow(
                self.plan.rate_share(self.settings, self.counters),
                self.plan.noise_share(self.settings, self.counters),
            )
            self.count(self.act_and_learn())
            self.take_in_evaluations()
        self.evaluate(waits=True, is_last=True)

    def act_and_learn(self) -> Step:
        self.robots.begin_step(self.agent.act(self.robots.observation()))
        learns_meanwhile = self.learner.replay is not None
        if learns_meanwhile:  # always exactly one decision behind, so that runs repeat
            self.learn()
        self.agent.observe(step := self.robots.end_step())
        if not learns_meanwhile:
            self.learn()
        return step

    def learn(self) -> None:
        for metrics in self.agent.learn():
            if self.checkpoint.updates is not None:
                self.checkpoint.updates += 1
            for name, value in metrics.items():
                if not math.isfinite(value):
                    raise Diverged(f"The {name.replace('_', ' ')} is no longer finite.")
                self.metrics[name].append(value)
            self.heed_stop()

    def evaluate(self, waits: bool, is_last: bool = False) -> None:
        self.selector.evaluate(self.agent.policy(), self.learner.critic(), is_last)
        while waits and self.selector.pending:
            self.take_in_evaluations(LOOK_SECONDS)

    def take_in_evaluations(self, seconds: float = 0) -> None:
        has_ended = self.selector.advance(seconds)
        self.heed_stop()  # before any episodes that a stop cut short could count
        if has_ended:
            self.save("running")

    def count(self, step: Step) -> None:
        self.counters.steps += step.simulator_steps
        self.read_clock()
        # Many robots may end at once. Those beyond the budget are dropped, like the unfinished.
        for ending in step.endings[: self.plan.episodes_left(self.counters)]:
            self.counters.episodes += 1
            row = {"reward": round(ending.reward, 2), "length": ending.length}
            more = {"outcome": ending.outcome, "start": self.starts[ending.robot]}
            self.writer.log("episodes", dict(self.counters) | row | more)
            self.starts[ending.robot] = self.counters.steps
        if self.counters.seconds - self.logged > LOG_SECONDS:
            self.log_progress()

    def read_clock(self) -> None:
        self.counters.seconds = round(time.perf_counter() - self.started, 3)

    def log_progress(self) -> None:
        values = self.learner.gauges() | {name: fmean(seen) for name, seen in self.metrics.items()}
        row = {name: f"{value:.4g}" for name, value in values.items()}
        self.writer.log("progress", dict(self.counters) | row)
        self.writer.flush()
        self.metrics.clear()
        self.logged = self.counters.seconds
        if self.observer:
            self.observer(Progress.of(self.checkpoint, values))

    def heed_stop(self) -> None:
        """Called often, even within a long update or evaluation, so it also saves on time."""
        if self.stop.is_set():
            raise Stopped
        if time.perf_counter() - self.started - self.saved > SAVE_SECONDS:
            self.save("running")

    def save(self, status: Status) -> None:
        state = self.learner.save()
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
        replay, chunks = self.learner.replay, self.checkpoint.replay
        if replay is None:
            return
        first, rows = replay.since(chunks[-1][1] if chunks else 0)
        if len(rows):
            self.writer.save_replay(first, rows)
            chunks.append((first, replay.added))
        chunks[:] = [chunk for chunk in chunks if chunk[1] > replay.added - replay.capacity]

    def restore(self) -> None:
        if self.checkpoint.state:
            self.learner.restore(self.writer.load_state(self.checkpoint.state))
        if (replay := self.learner.replay) is not None:
            held = 0
            for first, rows in self.writer.load_replay():
                replay.put(first, rows)
                held += len(rows)
            if held < len(replay):
                raise ValueError("its replay buffer does not fit the settings in run.json")
