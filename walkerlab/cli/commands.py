"""What each command does. Slow imports wait until a command needs them."""

import json
import re
from pathlib import Path
from typing import Any

from rich.table import Table

from walkerlab.cli.output import console, print_table, progress_bar
from walkerlab.episode import Episode
from walkerlab.errors import LabError, SettingsError
from walkerlab.gait.measures import MEASURES, measure_gait
from walkerlab.runs.run import Run
from walkerlab.runs.store import Folder, Store
from walkerlab.runs.writer import RunWriter
from walkerlab.settings import Settings
from walkerlab.training.duration import time_taken, too_short_to_learn
from walkerlab.training.parents import settings_after
from walkerlab.training.progress import Progress
from walkerlab.training.start import claim_again, claim_new, train_claimed


def train(
    name: str | None,
    notes: str,
    parent: str | None,
    assignment: Path | None,
    student: str | None,
    runs_dir: Folder = None,
    **given: Any,
) -> None:
    """Train a new run. A setting left out comes from the preset."""
    if (assignment is None) != (student is None):
        raise SettingsError("--assignment and --student go together.")
    if assignment and student is not None:
        from walkerlab.coursework.assignment import read_assignment

        given = read_assignment(assignment).given_to(student, given)
    store = Store(runs_dir)
    found = None if parent is None else store.find(parent)
    settings = settings_after(found, **given) if found else Settings(**given)
    if warning := too_short_to_learn(settings):
        console(stderr=True).print(warning, soft_wrap=True)
    _follow(claim_new(store, settings, name, found, notes=notes, author=student or ""))


def resume(run: str, runs_dir: Folder = None, **budget: Any) -> None:
    """Go on with a run: toward its budget, or for that much more."""
    _follow(claim_again(Store(runs_dir).find(run), **budget))


def list_runs(as_json: bool, runs_dir: Folder = None) -> None:
    """List your runs and the examples."""
    runs, problems = Store(runs_dir).scan()
    rows = [
        {"name": run.name, "task": run.settings.task, "algo": run.settings.algo}
        | {"status": run.status, **run.counters.model_dump(), "example": run.is_example}
        | {"seconds": run.total_seconds, "parent": run.identity.parent and run.identity.parent.name}
        | {"condition": run.condition, "id": run.id, "path": str(run.path)}
        for run in runs
    ]
    if as_json:
        print(json.dumps(rows, indent=1))
    else:
        titles = ("Name", "Task", "Algo", "Status", "Steps", "Episodes", "Seconds")
        table = Table(*titles, box=None, pad_edge=False)
        for column in table.columns:
            column.overflow = "fold"
        listed = [row for row, run in zip(rows, runs, strict=True) if not run.is_in_shipped_study]
        table.caption = f"--json also lists the {len(rows) - len(listed)} runs of shipped studies."
        for row in listed:
            status = (
                "example" if row["example"] and row["status"] != "damaged" else row["condition"]
            )
            counts = (f"{row[unit]:,.0f}" for unit in ("steps", "episodes", "seconds"))
            table.add_row(*map(str, (row["name"], row["task"], row["algo"], status, *counts)))
        console().print(table)
    for problem in problems:
        console(stderr=True).print(problem, soft_wrap=True)


def evaluate(
    run: str, episodes: int, seed: int, actor: str, as_json: bool, runs_dir: Folder = None
) -> None:
    """Score a run's actor on terrains that it has never seen."""
    from walkerlab.evaluation import scoring

    found = Store(runs_dir).find(run)
    with progress_bar() as show:
        score = scoring.evaluate(found, episodes, seed, actor, progress=show)
    print(score.model_dump_json() if as_json else score)
    if score.has_obstacles and not as_json:
        from walkerlab.views.tables import obstacles

        print_table(obstacles(score))


def test(run: str, seed: int, actor: str, out: Path, runs_dir: Folder = None) -> None:
    """Record one episode, and write its GIF, CSV and figures."""
    from walkerlab.views.files import run_files

    found = Store(runs_dir).find(run)
    episode = _recorded(found, actor, seed)
    out.mkdir(parents=True, exist_ok=True)
    for name, data in run_files(found, episode).items():
        (out / name).write_bytes(data)
    print(f"Reward {episode.total_reward:.1f}: {episode.outcome} after {episode.duration:g} s.")
    if altered := episode.setup.differences:
        print(f"Not the standard task: it has {altered}.")
    print(f"Files are in {out}")


def gait(run: str, seed: int, actor: str, as_json: bool, runs_dir: Folder = None) -> None:
    """Measure the gait of one episode."""
    measured = measure_gait(_recorded(Store(runs_dir).find(run), actor, seed))
    if as_json:
        print(measured.model_dump_json())
        return
    print(measured.summary, *measured.notes, sep="\n")
    if measured.measured:
        table = Table(box=None, show_header=False)
        for name, field in MEASURES.items():
            table.add_row(field.title, measured.shown(name), field.description)
        console().print(table)


def diagnose(run: str, as_json: bool, runs_dir: Folder = None) -> None:
    """Say why a run failed, and what to try."""
    from walkerlab.training import diagnosis

    (found := Store(runs_dir).find(run)).refuse_if_damaged()
    result = diagnosis.diagnose(found)
    print(result.model_dump_json() if as_json else result)


def _recorded(run: Run, actor: str, seed: int) -> Episode:
    from walkerlab.evaluation.playing import record

    return record(run.policy(actor), seed=seed)


def _follow(writer: RunWriter) -> None:
    """Train with a progress bar, then say how it ended."""
    name, out = writer.run.name, console()
    # Shells disagree on quoting, so a name that would need it gives way to the id.
    word = name if re.fullmatch(r"\w[\w.-]*", name, re.ASCII) else writer.run.id
    out.print(f"Training {name} in {writer.path}", soft_wrap=True)
    try:
        with progress_bar() as show:

            def observe(now: Progress) -> None:
                best = "" if now.best_check is None else f", best {now.best_check:.0f}"
                show(now.share, f"{now.steps:,} steps{best}")

            run = train_claimed(writer, observer=observe)
    except KeyboardInterrupt:
        out.print(f"Stopped and saved. Go on with: walkerlab resume {word}")
        raise
    if run.checkpoint.message:
        raise LabError(run.checkpoint.message)
    done = run.counters
    ending = "Finished" if run.condition == "finished" else f"Ended, {run.condition}"
    out.print(
        f"{ending}: {done.steps:,} steps, {done.episodes:,} episodes, {time_taken(run)}.",
        soft_wrap=True,
    )
    if run.checkpoint.updates == 0:
        out.print(f"Give it more with: walkerlab resume {word} --steps N")
    else:
        out.print(f"Score it with: walkerlab evaluate {word}")
