"""`walkerlab study`: run what a study lacks, then print its results."""

import textwrap
from pathlib import Path
from typing import Any

from walkerlab.cli.output import console, print_table, progress_bar
from walkerlab.errors import LabError, SettingsError
from walkerlab.runs.store import Folder, Store
from walkerlab.scheduling.scheduler import SCHEDULER
from walkerlab.studies.sources import SCALES, source_study
from walkerlab.studies.study import Study
from walkerlab.studies.sweep import read_sweep
from walkerlab.training.duration import in_words


def study(
    which: Any,
    scale: str | None,
    scheduler: str | None,
    workers: int | None,
    runs_dir: Folder = None,
) -> None:
    """Run a study, or go on with one. Finished runs are reused."""
    chosen = _chosen(which, scale)
    if workers is not None and (workers < 1 or scheduler):
        raise SettingsError("--workers must be 1 or more, and cannot go with --scheduler.")
    from walkerlab.studies.conduct import StudyClaim, lacking_runs, seconds_needed
    from walkerlab.studies.results import results, shortfall
    from walkerlab.views import study_tables

    SCHEDULER.cores = workers or SCHEDULER.cores
    store, out = Store(runs_dir), console()
    claim = StudyClaim(store, chosen)
    runs = claim.runs()
    lacking = len(lacking_runs(chosen, runs))
    time = ""
    if lacking and not scheduler:
        time = f", in about {in_words(seconds_needed(chosen, runs))}"
    out.print(f"Study {chosen.title}: {lacking} of {len(runs)} runs to do{time}.")
    for line in study_tables.shrunk(chosen):
        out.print(line)
    try:
        with progress_bar() as show:

            def observe() -> None:
                table = study_tables.progress(chosen, claim.runs())
                show(table["Progress"].mean(), study_tables.tally(table))

            claim.conduct(observer=observe, scheduler=scheduler)
    except KeyboardInterrupt:
        out.print("Stopped and saved. The same command goes on with it.")
        raise
    if found := results(chosen, claim.runs()):
        print_table(study_tables.summary(found))
        for note in filter(None, [shortfall(chosen, found), *study_tables.cautions(found)]):
            out.print(note)
        if chosen.source:
            for claim, verdict, reported, ours in study_tables.claims(chosen.source, found).values:
                out.print(f"\n{claim}: {verdict.upper()}")
                out.print(textwrap.indent(f"The source: {reported}\n{ours}", "  "), soft_wrap=True)
        out.print("\nThe app's Studies page has the figures.")
    if problems := claim.stored.study.problems:
        raise LabError("\n".join(problems))


def _chosen(which: Any, scale: str | None) -> Study:
    if which in SCALES:
        return source_study(which, scale or "classroom")
    if scale:
        raise SettingsError(f"--scale is only for {' and '.join(SCALES)}, not for a study file.")
    if not Path(which).is_file():
        raise SettingsError(f"{which!r} is not {', '.join(SCALES)} or a study file.")
    return read_sweep(Path(which))
