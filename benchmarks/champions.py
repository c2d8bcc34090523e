"""What the shipped champions score, on as many terrains as the manual reports."""

import sys
from dataclasses import replace

import walkerlab
from benchmarks import results
from walkerlab.runs.store import Store

TERRAINS = {"walker-champion": 1000, "hardcore-champion": 1000, "cheetah-champion": 100}


def measure(name: str) -> dict[str, object]:
    run = Store().find(name)
    found: dict[str, object] = {"score": repr(walkerlab.evaluate(run.policy(), TERRAINS[name]))}
    if run.settings.test_repeat:
        held = replace(run.policy(), action_repeat=run.settings.action_repeat)
        found["with the action repeat of training"] = repr(walkerlab.evaluate(held))
    return found


if __name__ == "__main__":
    for name in sys.argv[1:] or TERRAINS:
        found = measure(name)
        print(name, found, flush=True)
        results.update("champions", {name: found})
