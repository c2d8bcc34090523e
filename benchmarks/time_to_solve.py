"""Time from process start until a run has saved, as its own best, an actor that solves the task.

Contenders run one at a time. Only after one has exited are its saved bests scored, in order, on
100 Gymnasium terrains.
"""

import argparse
import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import results
from benchmarks.peer_policy import ZooPolicy
from walkerlab.evaluation.scoring import score
from walkerlab.policy import Policy
from walkerlab.runs import records

OURS = ("ppo", "ddpg", "td3", "sac")
PEERS = {"sb3-ours": Policy, "sb3-ours-mirrored": Policy, "sb3-zoo-ppo": ZooPolicy}
PROJECTED = ("sb3-zoo-ddpg", "sb3-zoo-td3", "sb3-zoo-sac")
FIRST_SEEDS = {"sac": 10}  # its seeds 0 to 9 informed its preset
SOLVED = 300
HOPELESS = 280  # a best that its own run rates lower is not scored, which can only add time
POLL_SECONDS = 0.1


def race(name: str, seed: int) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        command = ["benchmarks.sb3_peer", name, str(seed), folder]
        if name in OURS:
            command = [
                "walkerlab",
                "train",
                "--algo",
                name,
                "--seed",
                str(seed),
                "--runs-dir",
                folder,
            ]
        bests, checkpoint, exit_seconds, peak_mb = watch([sys.executable, "-m", *command], folder)
    kind, scores = PEERS.get(name, Policy), {}

    def scored(digest: str) -> float:
        if digest not in scores:
            scores[digest] = round(score(kind.from_bytes(bests[digest]["actor"])).mean, 1)
        return scores[digest]

    solving = (b for d, b in bests.items() if b["own_score"] >= HOPELESS and scored(d) >= SOLVED)
    first = next(solving, {})
    return {
        "solve_seconds": first.get("seconds"),
        "solve_steps": first.get("steps"),
        "final_score": scored(checkpoint.evaluations[checkpoint.best].actor),
        "exit_seconds": exit_seconds,
        "selection_seconds": round(checkpoint.evaluation_seconds, 1),
        "peak_mb": peak_mb,
    }


def watch(command: list[str], folder: str) -> tuple[dict[str, Any], records.Checkpoint, float, int]:
    """Run a contender, noting each actor when its manifest first calls it the best."""
    bests: dict[str, Any] = {}
    started, seen, exited = time.perf_counter(), b"", 0
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    while not exited:
        time.sleep(POLL_SECONDS)
        exited, status, usage = os.wait4(process.pid, os.WNOHANG)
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
    if status:
        raise SystemExit(f"{command} failed")
    return bests, checkpoint, seconds, usage.ru_maxrss // 1024


def in_words(seconds: float) -> str:
    return f"{seconds:.1f} s" if math.isfinite(seconds) else "never"


def table() -> str:
    rows = [
        "| contender | time to solve, median (range) | solved at the end "
        "| final score, median (range) | command to exit, median (most) | selection |",
        "|---|---|---|---|---|---|",
    ]
    saved = results.load("time_to_solve")
    for name in filter(saved.get, (*OURS, *PEERS)):
        runs = saved[name].values()
        times = [run["solve_seconds"] or math.inf for run in runs]
        scores, exits = ([run[key] for run in runs] for key in ("final_score", "exit_seconds"))
        selection = median(run["selection_seconds"] / run["exit_seconds"] for run in runs)
        rows.append(
            f"| {name} | {in_words(median(times))} "
            f"({in_words(min(times))} to {in_words(max(times))}) "
            f"| {sum(score >= SOLVED for score in scores)} of {len(scores)} "
            f"| {median(scores):.0f} ({min(scores):.0f} to {max(scores):.0f}) "
            f"| {median(exits):.1f} s ({max(exits):.1f}) | {selection:.0%} |"
        )
    for name in filter(saved.get, PROJECTED):
        seconds, rate = saved[name]["projected_seconds"], saved[name]["steps_a_second"]
        rows.append(
            f"| {name} | | | | {seconds / 60:.0f} min, projected from {rate:.0f} steps/s | |"
        )
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everyone = [*OURS, *PEERS, *PROJECTED]
    parser.add_argument("--only", nargs="*", choices=everyone, default=everyone)
    parser.add_argument("--seeds", nargs="+", type=int, help="in place of the usual ten")
    options = parser.parse_args()
    for name in options.only:
        if name in PROJECTED:
            from benchmarks.sb3_peer import zoo_projection

            results.update("time_to_solve", {name: zoo_projection(name.removeprefix("sb3-zoo-"))})
            continue
        runs = {}
        seeds = options.seeds or [FIRST_SEEDS.get(name, 0) + index for index in range(10)]
        for seed in seeds[:1] if name == "sb3-zoo-ppo" else seeds:
            runs[seed] = race(name, seed)
            print(name, seed, runs[seed], flush=True)
            results.update("time_to_solve", {name: runs})
    print(table())


if __name__ == "__main__":
    main()
