"""Steps a second on Hardcore and the cheetah, beside release 0.3.0, early in a quick run."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

from benchmarks import results
from benchmarks.released import released
from walkerlab.paths import HOME

STEPS = {("hardcore", "ppo"): 150_000, ("hardcore", "td3"): 80_000}
STEPS |= {("cheetah", "ppo"): 150_000, ("cheetah", "td3"): 30_000}


def pace(home: Path | str, task: str, algo: str, steps: int) -> int:
    with tempfile.TemporaryDirectory() as folder:
        flags = (
            f"--task {task} --algo {algo} --steps {steps} --evaluations 1 --selection-terrains 4"
        )
        command = [sys.executable, "-m", "walkerlab", "train", *flags.split(), "--runs-dir", folder]
        subprocess.run(command, cwd=home, check=True, stdout=subprocess.DEVNULL)
        (manifest,) = Path(folder).glob("*/checkpoint.json")
        saved = json.loads(manifest.read_bytes())
    return round(
        saved["counters"]["steps"] / (saved["counters"]["seconds"] - saved["evaluation_seconds"])
    )


if __name__ == "__main__":
    for (task, algo), steps in STEPS.items():
        homes = {"now": HOME, "0.3.0": released()}
        found = {version: pace(home, task, algo, steps) for version, home in homes.items()}
        print(task, algo, found, flush=True)
        results.update("pace", {f"{task} {algo}": found})
