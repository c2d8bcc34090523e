"""Studies: their throughput and durations."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import results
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


PARTS = {
    "throughput": throughput,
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
