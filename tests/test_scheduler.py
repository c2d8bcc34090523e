import os
import signal
import subprocess
import sys
from concurrent.futures import wait
from contextlib import suppress

import psutil
import pytest
from helpers import own_runs, wait_for

from walkerlab.errors import WorkerDied
from walkerlab.scheduling.machine import usable_cores
from walkerlab.scheduling.scheduler import Job, Scheduler


@pytest.fixture
def scheduler():
    made = Scheduler()
    made.cores, made.memory = 2, 10
    return made


def until_stopped(stop):
    return stop.wait(60)


def die_once(_stop, mark):
    if not mark.exists():
        mark.touch()
        os._exit(1)
    return os.getpid()


def test_visitors_take_turns_however_much_each_has_queued(scheduler):
    scheduler.cores, order = 1, []
    scheduler.pause(True)
    futures = [
        scheduler.train(Job(owner), lambda _, who: order.append(who), owner, may_run_here=True)
        for owner in "aaabbc"
    ]
    scheduler.pause(False)
    [future.result() for future in futures]
    assert "".join(order) == "abcaba"


@pytest.mark.parametrize(("needs", "at_once"), [({}, 2), ({"cores": 2}, 1), ({"memory": 6}, 1)])
def test_as_many_run_as_the_cores_and_the_memory_allow(scheduler, needs, at_once):
    job = Job()
    futures = [scheduler.train(job, until_stopped, may_run_here=True, **needs) for _ in range(3)]
    assert sum(future.running() for future in futures) == at_once
    scheduler.stop(job)
    assert not wait(futures, 30).not_done and futures[2].cancelled()


def test_scores_share_a_bounded_pool_even_while_training_is_paused(scheduler, tmp_path):
    scheduler.pause(True)
    futures = [scheduler.test(Job(), die_once, tmp_path) for _ in range(10)]
    assert len({future.result() for future in futures}) <= 2


def test_a_killed_worker_costs_a_score_nothing_and_a_run_a_plain_message(scheduler, tmp_path):
    assert scheduler.test(Job(), die_once, tmp_path / "a").result()
    with pytest.raises(WorkerDied, match="worker process died"):
        scheduler.train(Job(), die_once, tmp_path / "b").result()


@pytest.mark.parametrize(("name", "status"), [("SIGINT", "stopped"), ("SIGKILL", "interrupted")])
@pytest.mark.parametrize("command", ["train --algo ddpg --steps 9000000", "study noise.toml"])
@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
@pytest.mark.skipif(usable_cores() < 2, reason="on one core, a run has no workers")
def test_no_worker_outlives_its_command(store, tmp_path, command, name, status):
    (tmp_path / "noise.toml").write_text("seeds = 1\n[base]\nsteps = 9000000")
    with subprocess.Popen(
        [sys.executable, "-m", "walkerlab", *command.split()], cwd=tmp_path
    ) as process:
        try:
            wait_for(lambda: any(run.counters.steps for run in own_runs(store)))
            workers = psutil.Process(process.pid).children(recursive=True)
        finally:
            process.send_signal(getattr(signal, name))

    def is_gone(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() == psutil.STATUS_ZOMBIE
        return True

    assert workers and wait_for(lambda: all(map(is_gone, workers)))
    assert [run.status for run in own_runs(store)] == [status]
