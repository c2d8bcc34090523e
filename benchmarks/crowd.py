"""A class on one server: thirty runs, and thirty openings of Compare."""

import argparse
import tempfile
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks import results
from tests.browser import button, chromium, server, settle
from walkerlab.runs.store import Store

CLASS = 30
CHART = "[data-testid=stVegaLiteChart] .marks"


def queue(address: str, process: Any, browser: Any, folder: Path) -> dict[str, Any]:
    """Default runs are queued while the queue is paused, and timed with no page open."""
    page = browser.new_page()
    page.goto(f"{address}/runs?part=Bin")
    button(page, "Pause the queue").click()
    button(page, "Let the queue go on").wait_for()
    for seed in range(CLASS):
        page.goto(f"{address}/?seed={1000 + seed}")
        button(page, "Train · about").click()
        while len([*folder.glob("*/run.json")]) <= seed:
            page.wait_for_timeout(100)
    page.goto(f"{address}/runs?part=Bin")
    button(page, "Let the queue go on").click()
    began = time.perf_counter()
    button(page, "Pause the queue").wait_for()
    page.close()
    while any(run.is_active for run in Store(folder).runs()):
        time.sleep(2)
    ended = Counter(run.status for run in Store(folder).runs() if not run.is_example)
    assert ended == {"finished": CLASS}, f"{ended}; the server's exit status is {process.poll()}"
    return {"seconds": round(time.perf_counter() - began)}


def compare(
    address: str, process: Any, browser: Any, _folder: Path, has_scripts: bool = False
) -> dict[str, Any]:
    """One visitor has opened it before, so that imports are not counted.

    With `has_scripts`, every browser has Streamlit's scripts for it from an earlier visit.
    """
    pages = [browser.new_page() for _ in range(CLASS + 1)]
    for page in pages if has_scripts else pages[:1]:
        page.goto(f"{address}/compare")
        page.locator(CHART).wait_for()
        settle(page, wait=0)
    pages.pop(0)
    for page in pages:
        page.set_default_timeout(300_000)
        page.goto(f"{address}/learn?topic=Exercises")
        settle(page, wait=0)
    began, used = time.perf_counter(), sum(psutil.Process(process.pid).cpu_times()[:2])
    for page in pages:
        page.evaluate("document.querySelector('a[href$=compare]').click()")
    for page in pages:
        page.locator(CHART).wait_for()
        settle(page, wait=0)
    used = sum(psutil.Process(process.pid).cpu_times()[:2]) - used
    return {
        "server_cpu_seconds": round(used, 1),
        "last_seconds": round(time.perf_counter() - began, 1),
    }


if __name__ == "__main__":
    parts = {"queue": queue, "compare": compare, "again": partial(compare, has_scripts=True)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=parts)
    for part in parser.parse_args().parts:
        with tempfile.TemporaryDirectory() as scratch, chromium() as browser:
            folder = Path(scratch, "runs")
            with server(folder) as served:
                found = parts[part](*served, browser, folder)
        print(part, found, flush=True)
        results.update("crowd", {part: found})
