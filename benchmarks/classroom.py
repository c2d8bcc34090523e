"""A class on one server: thirty browsers, twenty minutes of live training, and 500 runs."""

import argparse
import itertools
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import Any
from urllib.parse import urlencode

import numpy as np
import psutil

from benchmarks import results
from benchmarks.tour import CHART, GIF, REPLAY
from tests.browser import button, chromium, come_in, server, settle
from walkerlab.paths import EXAMPLES
from walkerlab.runs import records
from walkerlab.runs.files import encoded
from walkerlab.runs.portable import portable_files
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import BUDGETS, Settings
from walkerlab.studies.sources import source_study

CODE, HOST_CODE = "classroom", "the-teacher"
CLIENTS, MINUTES, MANY_RUNS, MANY_EPISODES = 30, 20, 500, 100_000
# Each page, and what must be drawn before it counts as loaded.
PAGES = {"Train": CHART, "Watch": GIF, "Compare": CHART, "Studies": CHART, "Learn": REPLAY}
FAULTS = "[data-testid=stException], [data-testid=stAlertContentError]"


def start_training(page: Any, address: str, settings: Settings) -> None:
    """Through the Train page, from a link that carries the settings."""
    prefix, preset = f"{settings.algo}-{settings.preset}", settings.of_preset().used()
    link = {"algo": settings.algo.upper(), "seed": settings.seed}
    link[f"{settings.algo}-preset"] = settings.preset.capitalize()
    for name, value in settings.used().items():
        if value != preset.get(name) and name != "seed":
            link[f"{prefix}-{'budget-' * (name in BUDGETS)}{name}"] = value
    page.goto(f"{address}/?{urlencode(link)}")
    page.get_by_role("button", name="Train · about").click()
    anyway, stop = (button(page, name) for name in ("Start anyway", "Stop"))
    anyway.or_(stop).first.wait_for()
    if anyway.count():
        anyway.click()
    stop.wait_for()


def clients(folder: Path) -> dict[str, Any]:
    codes = {"WALKERLAB_PASSCODE": CODE, "WALKERLAB_HOST_CODE": HOST_CODE}
    loads, faults = [], []
    with server(folder, **codes) as (address, _), chromium() as browser:

        def visit(page: Any, title: str, afresh: bool = False) -> float:
            began = time.perf_counter()
            if afresh:
                page.goto(f"{address}/{title.lower() * (title != 'Train')}")
            else:
                page.get_by_role("link", name=title, exact=True).click()
            page.get_by_role("heading", name=title).first.wait_for()
            page.locator(PAGES[title]).first.wait_for()
            seconds = round(time.perf_counter() - began, 2)
            faults.extend(page.locator(FAULTS).all_inner_texts())
            return seconds

        def join(name: str, code: str) -> Any:
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            page.set_default_timeout(120_000)
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.goto(f"{address}/runs?part=Bin")
            come_in(page, name, code)
            page.get_by_text("The bin is empty").wait_for()
            return page

        host = join("Teacher", HOST_CODE)
        for title in PAGES:  # which fills the server's caches
            visit(host, title)
        pages = [join(f"Student {number}", CODE) for number in range(CLIENTS)]
        start_training(host, address, Settings(steps=10**9))
        titles = itertools.cycle(PAGES)
        for afresh, page in itertools.product((False, True), pages):
            loads.append((title := next(titles), visit(page, title, afresh)))
            # Thirty animations would measure these two cores' painting, and not the server.
            page.get_by_role("link", name="Runs", exact=True).click()
            page.get_by_role("heading", name="Runs").wait_for()
        began = time.perf_counter()
        for page in pages:
            page.evaluate("document.querySelector('a[href$=compare]').click()")
        for page in pages:
            page.locator(CHART).wait_for()
            faults.extend(page.locator(FAULTS).all_inner_texts())
        all_at_once = round(time.perf_counter() - began, 1)
        assert Store(folder).runs()[0].status == "running"
    seconds = [taken for _, taken in loads]
    return {
        "faults": faults,
        "median_seconds": median(seconds),
        "seconds_95th": round(float(np.percentile(seconds, 95)), 2),
        "all_at_once_seconds": all_at_once,
        "seconds": {title: [s for t, s in loads if t == title] for title in PAGES},
    }


def memory(folder: Path) -> dict[str, Any]:
    """Trains the last PPO runs of the paper's study one after another, with the page open."""
    slots = source_study("paper", "reduced").slots
    waiting, samples = [slot.settings for slot in slots if slot.settings.algo == "ppo"], []
    with server(folder) as (address, process), chromium() as browser:
        page, began = browser.new_page(viewport={"width": 1280, "height": 720}), time.monotonic()
        while time.monotonic() - began < 60 * MINUTES:
            start_training(page, address, settings := waiting.pop())
            run = next(run for run in Store(folder).runs() if run.settings == settings)
            while Run.open(run.path).is_active:
                page.wait_for_timeout(5000)
                megabytes = psutil.Process(process.pid).memory_info().rss / 2**20
                samples.append(((time.monotonic() - began) / 60, megabytes))
            assert not page.locator(FAULTS).count()
    by_minute = itertools.groupby(samples, key=lambda sample: int(sample[0]))
    return {"most_mb_in_each_minute": [round(max(mb for _, mb in group)) for _, group in by_minute]}


def many_runs(folder: Path) -> dict[str, Any]:
    """Copies of an example under other seeds; the newest has its log stretched."""
    run = Run.open(EXAMPLES / "walker-ppo")
    files, copies = portable_files(run, snapshots=False), []
    for seed in range(MANY_RUNS):
        changes = {"name": f"run-{seed}", "settings": run.identity.settings | {"seed": seed}}
        changes["created"] = run.identity.created.replace(microsecond=seed)
        copies.append(
            files | {records.IDENTITY_FILE: encoded(run.identity.model_copy(update=changes))}
        )
    log = run.log().sample(MANY_EPISODES, replace=True, random_state=0).assign(length=100, start=0)
    log["episodes"] = np.arange(1, MANY_EPISODES + 1)
    log["steps"] = (log["episodes"] + 47) // 48 * 4800
    checkpoint = records.Checkpoint.model_validate_json(files[records.CHECKPOINT_FILE])
    checkpoint.counters.episodes, checkpoint.counters.steps = (
        log[["episodes", "steps"]].max().tolist()
    )
    copies[-1]["episodes.csv"] = log.to_csv(index=False).encode()
    copies[-1][records.CHECKPOINT_FILE] = encoded(checkpoint)
    assert len(Store(folder).adopt(*copies)[-1].log()) > 0.99 * MANY_EPISODES
    with server(folder) as (address, _), chromium() as browser:
        page, found = browser.new_page(viewport={"width": 1280, "height": 720}), []
        for _ in range(4):
            began = time.perf_counter()
            page.goto(f"{address}/compare")
            page.locator(CHART).wait_for()
            settle(page, wait=0)
            found.append(round(time.perf_counter() - began, 2))
        assert page.get_by_text(f"run-{MANY_RUNS - 1}").count()
    return {"new_server_seconds": found[0], "seconds": found[1:]}


PARTS = {"clients": clients, "memory": memory, "many_runs": many_runs}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=PARTS)
    parser.add_argument("--keep", type=Path, help="a folder for the runs that `memory` trains")
    options = parser.parse_args()
    for part in options.parts:
        with tempfile.TemporaryDirectory() as scratch:
            kept = options.keep if part == "memory" else None
            print(found := PARTS[part](kept or Path(scratch, "runs")))
            results.update("classroom", {part: found})
