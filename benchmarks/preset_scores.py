"""What a preset scores, from each seed."""

import argparse
import tempfile

from loky import cpu_count

import walkerlab
from benchmarks import results
from walkerlab import Settings
from walkerlab.presets import PRESETS


def measure(
    settings: Settings, parent: str | None, terrains: int, runs_dir: str | None
) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        run = walkerlab.train(settings, parent=parent, runs_dir=runs_dir or folder)
        score = walkerlab.evaluate(run, terrains)
    found = {"mean": round(score.mean, 1), "std": round(score.std, 1), "outcomes": score.tally}
    return found | {"seconds": round(run.total_seconds), "cores": cpu_count()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=PRESETS)
    parser.add_argument("preset")
    parser.add_argument("--algos", nargs="+")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0])
    parser.add_argument("--parent")
    parser.add_argument("--terrains", type=int, default=100)
    parser.add_argument("--runs-dir", help="keep the runs here")
    asked = parser.parse_args()
    for seed in asked.seeds:
        for algo in asked.algos or PRESETS[asked.task][asked.preset]:
            settings = Settings(task=asked.task, preset=asked.preset, algo=algo, seed=seed)
            name = f"{asked.task} {asked.preset} {algo} seed {seed}"
            name += f" from {asked.parent}" if asked.parent else ""
            found = measure(settings, asked.parent, asked.terrains, asked.runs_dir)
            print(name, found, flush=True)
            results.update("preset_scores", {name: found})


if __name__ == "__main__":
    main()
