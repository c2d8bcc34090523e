"""What the shipped champions score, on as many terrains as the manual reports."""

import sys

import walkerlab
from benchmarks import results

TERRAINS = {"walker-champion": 1000, "hardcore-champion": 1000, "cheetah-champion": 100}

if __name__ == "__main__":
    for name in sys.argv[1:] or TERRAINS:
        found = {"score": repr(walkerlab.evaluate(walkerlab.load_policy(name), TERRAINS[name]))}
        print(name, found, flush=True)
        results.update("champions", {name: found})
