"""Kill training at seeded random moments, and check after each that the run is whole."""

import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter

import walkerlab
from benchmarks import results
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store

KILLS, KILLS_A_RUN, SEED = 50, 5, 0
# Checks after every few steps, each with its save, so that many kills land inside one.
OFTEN_SAVED = ["--steps", "300000", "--evaluations", "1000", "--selection-terrains", "4"]
OFTEN_SAVED += ["--warmup-steps", "0"]


def start(store: Store, *arguments: str) -> subprocess.Popen:
    command = [sys.executable, "-m", "walkerlab", "--runs-dir", str(store.folder), *arguments]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL)


def own(store: Store, name: str) -> Run | None:
    return next((run for run in store.runs() if run.name == name), None)


def wait_until_training(store: Store, name: str, process: subprocess.Popen) -> None:
    while not ((run := own(store, name)) and run.status == "running"):
        assert process.poll() is None, f"{name} did not resume"
        time.sleep(0.05)


def check_whole(store: Store, name: str) -> str:
    assert not store.scan()[1], store.scan()[1]
    if (run := own(store, name)) is None:
        return "before the run existed"
    assert run.status == "interrupted" and run.can_resume, run.status
    assert run.log()["episodes"].tolist() == list(range(1, run.counters.episodes + 1))
    run.log("progress")
    for actor in ["best", "latest", *(shot.steps for shot in run.snapshots)] * run.has_actor:
        assert run.policy(actor).digest == run.actor_digest(actor)
    named = run.checkpoint.actor_files() | run.checkpoint.resume_files()
    assert all((run.path / file).exists() for file in named)
    states = {f"state/{file.name}" for file in run.path.glob("state/*")}
    return "inside a save" if states - named or [*run.path.rglob("*.draft")] else "between saves"


def kill_often(store: Store) -> Counter:
    chance, moments = random.Random(SEED), Counter()
    for kill in range(KILLS):
        name = f"run-{kill // KILLS_A_RUN}"
        algo = ("ddpg", "ppo", "sac", "td3")[kill // KILLS_A_RUN % 4]
        flags = OFTEN_SAVED[:-2] if algo == "ppo" else OFTEN_SAVED
        new = ["train", "--name", name, "--algo", algo, *flags]
        with start(store, *(["resume", name] if own(store, name) else new)) as process:
            if chance.random() < 0.8:  # the rest fall while it starts
                wait_until_training(store, name, process)
            time.sleep(chance.uniform(0, 1.2))
            if chance.random() < 0.4:  # wait a little for a save, which is over in milliseconds
                deadline = time.monotonic() + 1
                while time.monotonic() < deadline and not any(
                    store.folder.glob(f"{name}-*/**/*.draft")
                ):
                    pass
            process.kill()
        moments[check_whole(store, name)] += 1
    return moments


def seconds_to_exit(store: Store, *flags: str) -> float:
    """From Ctrl+C until the process has saved and gone."""
    name = "-".join(flags).strip("-")
    with start(store, "train", "--name", name, *flags) as process:
        wait_until_training(store, name, process)
        time.sleep(5)
        began = time.perf_counter()
        process.send_signal(signal.SIGINT)
    assert store.find(name).status == "stopped"
    return round(time.perf_counter() - began, 2)


def kills(store: Store) -> dict:
    """Raises at the first run that is not whole."""
    moments = kill_often(store)
    for run in store.runs():
        if not run.is_example:
            assert walkerlab.resume(run, steps=100).status == "finished"
    return moments


def ctrl_c(store: Store) -> dict:
    return {
        "quick ddpg": seconds_to_exit(store, "--algo", "ddpg"),
        "paper ppo": seconds_to_exit(store, "--preset", "paper"),
    }


if __name__ == "__main__":
    parts = {"kills": kills, "ctrl_c": ctrl_c}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            print(found := parts[part](Store(folder)))
        results.update("kills", {part: found})
