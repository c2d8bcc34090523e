"""Studies and exercises: their throughput and durations."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import results
from walkerlab import Disturbance, load_policy, measure_gait, record
from walkerlab.evaluation.scoring import robustness
from walkerlab.lessons.exercises import EXERCISES, ROBUST_RUNS
from walkerlab.runs.store import Store
from walkerlab.studies.sweep import as_toml


def timed_study(folder: str, *arguments: str, **variables: str) -> float:
    """The whole command, from start to exit."""
    command = [sys.executable, "-m", "walkerlab", "study", *arguments, "--runs-dir", folder]
    began = time.perf_counter()
    subprocess.run(command, check=True, env=os.environ | variables)
    return round(time.perf_counter() - began, 1)


def timed_sweep(text: str, **variables: str) -> float:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "study.toml")).write_text(text, "utf-8")
        return timed_study(folder, str(file), **variables)


def throughput(_: str) -> dict:
    text = as_toml("speed", range(4), {"steps": 200_000}, {})
    one, two = timed_sweep(text, LOKY_MAX_CPU_COUNT="1"), timed_sweep(text)
    return {"one_at_a_time_seconds": one, "two_at_a_time_seconds": two, "gain": round(one / two, 2)}


def exercises(_: str) -> dict:
    """What one student runs."""
    sweeps = filter(None, (exercise.sweep for exercise in EXERCISES.values()))
    return {s.name: timed_sweep(as_toml(s.name, range(s.seeds), s.base, s.vary)) for s in sweeps}


def lessons(_: str) -> dict:
    """What the exercises show beyond their studies' own tables."""
    store, push = Store(), Disturbance("push", 0)
    curves = {name: robustness(load_policy(name), push) for name in ROBUST_RUNS}
    gaits = [run for run in store.runs() if run.name.startswith("shipped-gait")]
    return {
        "finished_under_push": {
            name: {force: score.finished_share for force, score in curve.items()}
            for name, curve in curves.items()
        },
        "alternating_share": {
            r.name: measure_gait(record(r.policy())).alternating_share for r in gaits
        },
    }


PARTS = {
    "throughput": throughput,
    "exercises": exercises,
    "lessons": lessons,
    "paper": lambda folder: timed_study(folder, "paper"),
    "cheetah": lambda folder: timed_study(folder, "cheetah"),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--runs-dir", help="an empty folder in which to keep the classroom runs")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for part in options.parts:
            results.update("study_speed", {part: PARTS[part](options.runs_dir or scratch)})
