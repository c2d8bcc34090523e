"""How long a student and a teacher wait: the Build page, `check`, and marking thirty hand-ins."""

import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path
from statistics import median

from benchmarks import results
from tests.browser import chromium, server, settle
from walkerlab.bundles.packing import pack_run
from walkerlab.paths import ASSIGNMENTS, HOME
from walkerlab.runs.store import Store

NAMES = ("Student", "Студент", "学生", "طالب", "छात्र", "Élève")


def timed(*arguments: object) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, "-m", "walkerlab", *map(str, arguments)], capture_output=True)
    return round(time.perf_counter() - began, 1)


def marking(folder: Path) -> dict[str, float]:
    """Twenty-eight walkers, of which all but a few are copies; a repeat; and a damaged zip."""
    runs = [Store(folder).find(f"walker-{name}") for name in ("stroll", "stroll", "ppo", "ddpg")]
    with zipfile.ZipFile(site := folder / "site.zip", "w") as zipped:
        for n in range(28):
            data = pack_run(runs[n % 4], f"{NAMES[n % 6]} {n}", report=False)
            zipped.writestr(f"{n}_assignsubmission_file/run.zip", data)
        zipped.writestr("again.zip", data)
        zipped.writestr("damaged.zip", data[:5000])
    out = folder / "marks.csv"
    seconds = timed(
        "mark", ASSIGNMENTS / "make-it-walk.toml", site, "--out", out, "--runs-dir", folder / "runs"
    )
    return {"mark_seconds": seconds, "rows": out.read_text("utf-8").count("\n") - 1}


def building(folder: Path) -> dict[str, float]:
    """From a key on a slider until the page has drawn the walker in the new world."""
    waits = []
    with server(folder / "app") as (address, _), chromium() as browser:
        page = browser.new_page()
        page.goto(f"{address}/build")
        settle(page, 2000)
        for label in ("Gravity", "Thigh length", "Hull mass", "Motor torque") * 2:
            before, began = page.url, time.perf_counter()
            page.get_by_role("slider", name=label).press("ArrowRight")
            page.wait_for_function("before => location.href !== before", arg=before)
            waits.append(round(time.perf_counter() - began, 2))
            settle(page)
    return {"build_median_seconds": median(waits), "build_most_seconds": max(waits)}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        found = building(Path(scratch)) | marking(Path(scratch))
    found["check_function_seconds"] = timed("check", ASSIGNMENTS / "fix-gae.py")
    found["check_agent_seconds"] = timed("check", HOME / "examples" / "reinforce.py")
    results.update("coursework", found)
    print(found)
