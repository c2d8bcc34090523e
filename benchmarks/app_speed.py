"""The app, timed in a real browser that shares the machine with it."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import results
from tests.browser import button, choose, chromium, gif, server, settle
from walkerlab import record
from walkerlab.paths import EXAMPLES
from walkerlab.runs.store import Store

COUNT_PAINTS = """async canvas => {
  const times = [];
  new MutationObserver(() => times.push(performance.now()))
    .observe(canvas, { attributeFilter: ["data-cursor"] });
  const seconds = (+canvas.getRootNode().querySelector("[name=frame]").max + 1) * 0.02;
  await new Promise(done => setTimeout(done, 1000 * seconds));
  const gaps = times.slice(1).map((time, index) => time - times[index]);
  return {
    paints_a_second: Math.round(times.length / seconds),
    longest_gap_ms: Math.round(Math.max(...gaps)),
  };
}"""


def seconds(*steps: Callable[[], Any]) -> float:
    started = time.perf_counter()
    for step in steps:
        step()
    return round(time.perf_counter() - started, 2)


def watching(page: Any, address: str) -> dict[str, Any]:
    """Nothing timed here is cached: each step shows an episode for the first time."""
    page.goto(f"{address}/watch?run=walker-ppo")
    found: dict[str, Any] = {"first_watch_seconds": seconds(lambda: gif(page))}
    settle(page)

    def switch(label: str, option: str) -> float:
        old = gif(page).get_attribute("src")
        return seconds(
            lambda: choose(page, label, option),
            page.locator(f"img[alt^='The walker']:not([src='{old}'])").wait_for,
            lambda: gif(page),
            lambda: page.locator("[data-testid=stVegaLiteChart] .marks").nth(1).wait_for(),
        )

    found["run_to_gif_seconds"] = [switch("Run", run) for run in ("walker-ddpg", "walker-natural")]
    run = Store().find("walker-ddpg")
    lengths = {shot.steps: len(record(run.policy(shot.steps))) for shot in run.snapshots}
    longest = max(lengths, key=lengths.get)
    switch("Run", run.name)
    found["longest_episode"] = {
        "steps": lengths[longest],
        "seconds": switch("Actor", f"After {longest:,} steps"),
    }
    examples = [run for run in Store().runs() if run.path.parent == EXAMPLES][:4]
    ghosts = "".join(f"&beside-{examples[0].id}={run.name}" for run in examples)
    found["four_walkers_page_seconds"] = seconds(
        lambda: page.goto(f"{address}/watch?view=Side+by+side&terrain=5{ghosts}"),
        page.locator(".plots canvas[data-cursor]").last.wait_for,
    )
    assert page.locator(".plots canvas").last.bounding_box()["height"] > 8 * 15  # a row a foot
    found["four_walkers"] = page.locator(".player .scene").evaluate(COUNT_PAINTS)
    page.get_by_role("tab", name="Disturb").click()
    page.get_by_text("Weak motor").click()
    settle(page)
    found["robustness_seconds"] = seconds(
        page.get_by_role("button", name="Try five strengths").click,
        page.get_by_text("Courses finished", exact=True).wait_for,
    )
    return found


def training(page: Any, address: str, store: Store, algo: str) -> dict[str, Any]:
    command = ["-m", "walkerlab", "train", "--algo", algo, "--runs-dir", str(store.folder)]
    subprocess.run([sys.executable, *command], check=True, stdout=subprocess.DEVNULL)
    page.goto(f"{address}/?algo={algo.upper()}&seed=0")
    page.get_by_role("button", name="Train · about").click()
    button(page, "Stop").wait_for()
    while store.runs()[0].is_active:  # waiting for a button would make the browser poll for it
        page.wait_for_timeout(2000)
    in_app, alone = store.runs()[:2]
    return {
        "seconds": {"command_line": alone.counters.seconds, "app": in_app.counters.seconds},
        "share_of_command_line_speed": round(alone.counters.seconds / in_app.counters.seconds, 2),
        "same_weights": alone.actor_digest("latest") == in_app.actor_digest("latest"),
    }


def clicking(page: Any, address: str) -> dict[str, Any]:
    """From a click on an algorithm until the server's answer is on the screen, during a run."""
    page.goto(address)
    page.get_by_role("button", name="Train · about").click()
    page.get_by_text("steps · about").wait_for()
    answers = []
    for algo in ("SAC", "PPO") * 4:
        page.wait_for_timeout(900)
        notice = page.get_by_text("SAC tunes its own noise").first
        state = "visible" if algo == "SAC" else "hidden"
        click = page.get_by_text(algo, exact=True).first.click
        answers.append(seconds(click, lambda: notice.wait_for(state=state)))  # noqa: B023
    stop = seconds(
        button(page, "Stop").click,
        page.get_by_role("button", name="Watch it").wait_for,
    )
    return {"click_seconds": [round(median(answers), 2), max(answers)], "stop_seconds": stop}


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        store = Store(Path(folder, "runs"))
        with server(store.folder) as (address, process):
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            parts = {
                "watching": lambda: watching(page, address),
                "ppo": lambda: training(page, address, store, "ppo"),
                "ddpg": lambda: training(page, address, store, "ddpg"),
                "clicking": lambda: clicking(page, address),
            }
            for name in sys.argv[1:] or parts:
                page.goto("about:blank")
                found = parts[name]()
                status = Path(f"/proc/{process.pid}/status").read_text()
                found["server_peak_mb"] = int(status.split("VmHWM:")[1].split()[0]) // 1024
                print(name, found, flush=True)
                results.update("app_speed", {name: found})


if __name__ == "__main__":
    main()
