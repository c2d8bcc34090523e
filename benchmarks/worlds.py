"""The default preset in other worlds and on the walking goal, with no tuning for any of them.

There is a run on each core, and its seconds are the processor time that it used. With `--alone`,
each run has the whole machine, and its seconds are by the clock.
"""

import argparse
import threading
import time
from statistics import median
from typing import Any

import walkerlab
from benchmarks import results
from walkerlab import Settings
from walkerlab.evaluation.scoring import STANDARD_TERRAINS, keep_score_here, kept_score
from walkerlab.presets import goals
from walkerlab.runs.store import Store
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.settings.world import HULL_MASS, SEGMENT
from walkerlab.training.start import claim_new, train_claimed


def legs(share: float) -> dict[str, float]:
    return dict.fromkeys(("thigh_length", "shin_length"), round(share * SEGMENT, 2))


WORLDS: dict[str, dict[str, Any]] = {
    **{f"gravity {gravity}": {"gravity": gravity} for gravity in (1.62, 3.71, 13)},
    **{f"legs × {share}": legs(share) for share in (0.6, 1.4)},
    **{f"hull × {share}": {"hull_mass": share * HULL_MASS} for share in (0.5, 1.5)},
    "torque × 0.7": {"max_torque": 56},
    **{f"slope {slope:+}°": {"slope": slope} for slope in (5, -10)},
    "roughness 2": {"roughness": 2},
    "grip 0.3": {"grip": 0.3},
}
# These were written down before the preset was tuned, and never used in tuning it.
MIXED: dict[str, dict[str, Any]] = {
    "gravity 3.71, legs × 1.25, roughness 1.5": {"gravity": 3.71, "roughness": 1.5} | legs(1.25),
    "hull 7 kg, torque 110, slope +3°": {"hull_mass": 7, "max_torque": 110, "slope": 3},
    "legs × 0.8, grip 0.5, slope -5°": {"grip": 0.5, "slope": -5} | legs(0.8),
    "gravity 6, thigh 0.8 m, shin 1.4 m": {"gravity": 6, "thigh_length": 0.8, "shin_length": 1.4},
    "gravity 12, hull 4 kg, a hill": {"gravity": 12, "hull_mass": 4, "course": "20 0; 40 2; 60 0"},
}
WALK: dict[str, dict[str, Any]] = {"walk at 1.5 m/s": {"reward": goals.walk_at(1.5)}}
SETS = {"worlds": (WORLDS, 3), "mixed": (MIXED, 1), "walk": (WALK, 5)}
GAIT = ("speed", "flight", "alternating_share")


def train(stop: threading.Event, values: dict[str, Any], folder: str, cores: int = 1) -> str:
    return train_claimed(claim_new(Store(folder), Settings(**values), None), stop, None, cores).id


def measure(stop: threading.Event, values: dict[str, Any], folder: str, cores: int) -> Any:
    clock = time.process_time if cores == 1 else time.perf_counter
    began, run = clock(), Store(folder).find(train(stop, values, folder, cores))
    found = {"seconds": round(clock() - began, 1), "cores": cores}
    keep_score_here(run, STANDARD_TERRAINS, stop)
    found |= {end: kept_score(run).outcomes.count(end) for end in ("finished", "fell")}
    if run.settings.reward:
        gaits = [walkerlab.measure_gait(walkerlab.record(run.policy(), seed=n)) for n in range(5)]
        found |= {name: round(median(getattr(g, name) or 0 for g in gaits), 3) for name in GAIT}
        found["gaits"] = [gait.summary for gait in gaits]
    return found


def table() -> str:
    rows = ["| world | finished of 100, each seed | median | longest run |", "|---|---|---|---|"]
    for name, seeds in results.load("worlds").items():
        if name in WORLDS | MIXED:
            finished = [seed["finished"] for seed in seeds.values()]
            longest = max(seed["seconds"] for seed in seeds.values())
            each = ", ".join(map(str, finished))
            rows.append(f"| {name} | {each} | {median(finished):g} | {longest:.0f} s |")
    return "\n".join(rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--runs-dir", required=True)
    parser.add_argument("--alone", action="store_true")
    options = parser.parse_args()
    wanted = {
        (name, seed): (world | {"seed": seed}, options.runs_dir)
        for worlds, count in map(SETS.get, options.sets)
        for seed in range(1, count + 1)
        for name, world in worlds.items()
    }
    if options.alone:
        each = (measure(threading.Event(), *given, SCHEDULER.cores) for given in wanted.values())
    else:
        futures = [SCHEDULER.train(Job(), measure, *given, 1) for given in wanted.values()]
        each = (future.result() for future in futures)
    for (name, seed), found in zip(wanted, each, strict=True):
        print(name, seed, found, flush=True)
        results.update("worlds", {name: results.load("worlds").get(name, {}) | {str(seed): found}})
    print(table())


if __name__ == "__main__":
    from benchmarks import worlds  # a worker finds a function by the name of its module

    worlds.main()
