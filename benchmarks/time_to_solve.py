"""Time from process start until a run has saved, as its own best, an actor that solves the task.

Contenders run one at a time, and take turns seed by seed. Only after one has exited are its saved
bests scored, in order, on 100 Gymnasium terrains. The peers run from release 0.3.0, which has the
code that joins Stable-Baselines3 to EnvPool and to our choosing of the best.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import results
from benchmarks.released import released
from walkerlab.evaluation.scoring import score
from walkerlab.paths import HOME
from walkerlab.policy import Policy
from walkerlab.runs import records

OURS = ("ppo", "ddpg", "td3", "sac")
PEERS = ("sb3-ours-mirrored", "sb3-ours", "sb3-zoo-ppo")
SOLVED = 300
HOPELESS = 280  # a best that its own run rates lower is not scored, which can only add time
CONFIRMED, SURELY = 64, 310  # terrains and score, at which --until-solved ends a contender
POLL_SECONDS = 0.1


def race(name: str, seed: int, until_solved: bool = False) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["walkerlab", "train", "--algo", name, "--seed", str(seed), "--runs-dir", folder]
        if name in PEERS:
            command = ["benchmarks.sb3_peer", name, str(seed), folder]
        home = HOME if name in OURS else released()
        bests, checkpoint, exit_seconds = watch(
            [sys.executable, "-m", *command], home, folder, until_solved
        )
    scores = {}

    def scored(digest: str) -> float:
        if digest not in scores:
            policy = Policy.from_bytes(bests[digest]["actor"])
            if name == "sb3-zoo-ppo":
                policy = replace(policy, hidden="tanh", output="clip", input_limit=10)
            scores[digest] = round(score(policy).mean, 1)
        return scores[digest]

    solving = (b for d, b in bests.items() if b["own_score"] >= HOPELESS and scored(d) >= SOLVED)
    first = next(solving, {})
    found = {"solve_seconds": first.get("seconds"), "solve_steps": first.get("steps")}
    if exit_seconds is None:  # it was ended early; if too early, the same seed runs again in full
        return found if first else race(name, seed)
    return found | {
        "final_score": scored(checkpoint.evaluations[checkpoint.best].actor),
        "exit_seconds": exit_seconds,
    }


def watch(
    command: list[str], home: Any, folder: str, until_solved: bool
) -> tuple[dict[str, Any], Any, float | None]:
    """Run a contender, noting each actor when its manifest first calls it the best."""
    bests: dict[str, Any] = {}
    started, seen, exited = time.perf_counter(), b"", 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, cwd=home)
    while not exited:
        time.sleep(POLL_SECONDS)
        exited, status = os.waitpid(process.pid, os.WNOHANG)
        seconds = round(time.perf_counter() - started, 1)
        for manifest in Path(folder).glob(f"*/{records.CHECKPOINT_FILE}"):
            if (text := manifest.read_bytes()) == seen:
                continue
            seen, checkpoint = text, records.Checkpoint.model_validate_json(text)
            best = None if checkpoint.best is None else checkpoint.evaluations[checkpoint.best]
            if best and best.actor not in bests:
                actor = manifest.parent / records.tensor_file(records.ACTORS, best.actor)
                bests[best.actor] = {"seconds": seconds, "steps": best.steps}
                bests[best.actor] |= {"own_score": best.score, "actor": actor.read_bytes()}
            if until_solved and best and len(best.returns) >= CONFIRMED and best.score >= SURELY:
                process.kill()
                process.wait()
                return bests, checkpoint, None
    if status:
        raise SystemExit(f"{command} failed")
    return bests, checkpoint, seconds


def in_words(seconds: float) -> str:
    return f"{seconds:.1f} s" if math.isfinite(seconds) else "never"


def table() -> str:
    rows = [
        "| contender | time to solve, median (range) | solved at the end "
        "| final score, median (range) | command to exit, median (most) |",
        "|---|---|---|---|---|",
    ]
    saved = results.load("time_to_solve")
    for name in filter(saved.get, (*OURS, *PEERS)):
        runs = saved[name].values()
        times = [run["solve_seconds"] or math.inf for run in runs]
        row = f"| {name}, {len(times)} seeds | {in_words(median(times))} "
        row += f"({in_words(min(times))} to {in_words(max(times))}) |"
        if whole := [run for run in runs if "exit_seconds" in run]:
            scores, exits = ([run[key] for run in whole] for key in ("final_score", "exit_seconds"))
            row += f" {sum(score >= SOLVED for score in scores)} of {len(scores)} |"
            row += f" {median(scores):.0f} ({min(scores):.0f} to {max(scores):.0f}) |"
            row += f" {median(exits):.1f} s ({max(exits):.1f}) |"
        rows.append(row)
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everyone = [*OURS, *PEERS]
    parser.add_argument("--only", nargs="*", choices=everyone, default=[*OURS, PEERS[0]])
    parser.add_argument("--seeds", nargs="+", type=int, default=range(20, 30))
    parser.add_argument("--until-solved", nargs="*", default=[], help="who need not run to the end")
    options = parser.parse_args()
    for seed in options.seeds:
        for name in options.only:
            print(name, seed, found := race(name, seed, name in options.until_solved), flush=True)
            earlier = results.load("time_to_solve").get(name, {})
            results.update("time_to_solve", {name: earlier | {str(seed): found}})
    print(table())


if __name__ == "__main__":
    main()
