"""Every command, page and Python call, timed once on a small run and on the largest shipped."""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import walkerlab
from benchmarks import results
from benchmarks.app_speed import seconds
from tests.browser import chromium, server, settle

RUNS = ("walker-ppo", "hardcore-champion", "cheetah-champion")
CHART, GIF = "[data-testid=stVegaLiteChart] .marks", "img[alt^='The walker']"
REPLAY, TABLE = ".player canvas[data-cursor]", "[data-testid=stDataFrame]"

COMMANDS_OF_A_RUN = {
    "train --parent, 2000 steps": "train --parent {run} --steps 2000 --name child-of-{run}",
    "resume, 2000 steps": "resume child-of-{run} --steps 2000",
    "evaluate": "evaluate {run}",
    "test": "test {run} --out out",
    "gait": "gait {run}",
    "diagnose": "diagnose {run}",
    "export as ONNX": "export {run} --out {run}.onnx",
    "export": "export {run} --out {run}.zip",
    "import": "import {run}.zip",
    "leaderboard": "leaderboard --task {task}",
}
OTHER_COMMANDS = (
    "list",
    "homework work",
    "export noise --out noise.zip",
    "export paper --out paper.zip",
)
# Each page's address, and what must be drawn before it counts as loaded.
PAGES_OF_A_RUN = {
    "Train": ("?task={Task}", CHART),
    "Watch": ("watch?run={run}&terrain=7", GIF),
    "Replay": ("watch?run={run}&terrain=8&view=Replay", REPLAY),
    "Gait": ("watch?run={run}&terrain=9&view=Gait", CHART),
    "Side by side": ("watch?run={run}&terrain=10&view=Side+by+side", REPLAY),
    "Inside": ("watch?run={run}&terrain=12&view=Inside", REPLAY),
    "Disturb": ("watch?run={run}&terrain=11&view=Disturb", REPLAY),
    "Compare": ("compare?runs={run}", CHART),
    "Runs": ("runs?run={run}", TABLE),
}
OTHER_PAGES = {
    "build": REPLAY,
    "build?gravity=3.1&thigh_length=1.7&slope=-7&change=Goal&goal=hop": REPLAY,
    "studies": CHART,
    "studies?paper-view=Claims": CHART,
    "studies?paper-view=Both+sizes": CHART,
    "studies?kind=The+cheetah": CHART,
    "studies?kind=The+cheetah&cheetah-view=Gaits": "img[alt^='The gait']",
    "studies?kind=Sweeps&sweep=shipped-froude": CHART,
    "studies?kind=Our+additions": CHART,
    "learn": REPLAY,
    "learn?topic=The+robot&course=Hardcore": REPLAY,
    "learn?topic=Noise": CHART,
    "learn?topic=Algorithms": CHART,
}
CALLS_OF_A_RUN: dict[str, Callable[[str], object]] = {
    "load_policy": walkerlab.load_policy,
    "record": lambda run: walkerlab.record(walkerlab.load_policy(run), seed=13),
    "record and measure_gait": lambda run: walkerlab.measure_gait(
        walkerlab.record(walkerlab.load_policy(run), seed=14)
    ),
    "evaluate, 10 terrains": lambda run: walkerlab.evaluate(run, 10, seed=200),
    "make_env and reset": lambda run: walkerlab.make_env(filled("{task}", run)).reset(seed=15),
}


def filled(text: str, run: str) -> str:
    task = run.partition("-")[0]
    return text.format(run=run, task=task, Task=task.capitalize())


def commands(folder: Path) -> dict[str, Any]:
    def timed(line: str) -> float:
        command = [sys.executable, "-m", "walkerlab", *line.split(), "--runs-dir", "runs"]
        return seconds(
            partial(subprocess.run, command, check=True, cwd=folder, stdout=subprocess.DEVNULL)
        )

    found = {
        name: [timed(filled(line, run)) for run in RUNS] for name, line in COMMANDS_OF_A_RUN.items()
    }
    return found | {line: timed(line) for line in OTHER_COMMANDS}


def pages(folder: Path) -> dict[str, Any]:
    with server(folder / "no-runs") as (address, _), chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 720})

        def timed(path: str, drawn: str) -> float:
            page.goto("about:blank")
            go = partial(page.goto, f"{address}/{path}")
            return seconds(go, page.locator(drawn).first.wait_for, partial(settle, page, 0))

        found: dict[str, Any] = {"a new server's first page": timed("", CHART)}
        for name, (path, drawn) in PAGES_OF_A_RUN.items():
            found[name] = [timed(filled(path, run), drawn) for run in RUNS]
        return found | {path: timed(path, drawn) for path, drawn in OTHER_PAGES.items()}


def calls(_folder: Path) -> dict[str, Any]:
    return {
        name: [seconds(partial(call, run)) for run in RUNS] for name, call in CALLS_OF_A_RUN.items()
    }


def main() -> None:
    parts = {"commands": commands, "pages": pages, "calls": calls}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as folder:
            found = parts[part](Path(folder))
        print(*(f"{name}: {value}" for name, value in found.items()), sep="\n", flush=True)
        results.update("tour", {"runs": RUNS, part: found})


if __name__ == "__main__":
    main()
