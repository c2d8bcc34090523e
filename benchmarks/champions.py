"""The shipped champions: their snapshots along the way, and their best on many more terrains."""

import sys
from dataclasses import replace

import walkerlab
from benchmarks import results
from walkerlab.evaluation.scoring import score
from walkerlab.runs.store import Store

# Snapshots are evenly spaced, so no choice among them flatters these scores.
UNTIL_MINUTES = {"walker-champion": 0, "hardcore-champion": 21, "cheetah-champion": 13}
FROM_SHARE = 0.3
FURTHER_TERRAINS = 300


def measure(name: str) -> dict[str, object]:
    run, limit = Store().find(name), 60 * UNTIL_MINUTES[name]
    along = {
        f"{shot.steps} steps, {shot.seconds / 60:.1f} min": round(
            walkerlab.evaluate(run, actor=shot.steps).mean, 1
        )
        for shot in run.snapshots
        if FROM_SHARE * limit < shot.seconds <= limit
    }
    further = walkerlab.evaluate(run, FURTHER_TERRAINS, seed=100)
    if run.settings.test_repeat:
        held = replace(run.policy(), action_repeat=run.settings.action_repeat)
        along["with the action repeat of training"] = round(score(held).mean, 1)
    return along | {"further terrains": f"{further.mean:.1f} ± {further.std:.1f}: {further.tally}"}


if __name__ == "__main__":
    for name in sys.argv[1:] or UNTIL_MINUTES:
        found = measure(name)
        print(name, found, flush=True)
        results.update("champions", {name: found})
