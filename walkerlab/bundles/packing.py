"""Exporting a run or a study."""

import io
import zipfile
from dataclasses import replace

from walkerlab.bundles import layout
from walkerlab.bundles.report import run_report, study_report
from walkerlab.errors import LabError
from walkerlab.runs.files import encoded
from walkerlab.runs.names import checked_name, checked_notes
from walkerlab.runs.portable import Files, portable_files
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.results import has_actors, results
from walkerlab.studies.shelf import STUDY_FILE, StoredStudy

SNAPSHOTS_MB = 20  # a run whose actors come to more travels with only its best and its latest


def pack_run(
    run: Run, author: str = "", predicted: str = "", concluded: str = "", report: bool = True
) -> bytes:
    """The three texts go into the bundle, and leave the run as it is."""
    run = _signed(run.reopened(), author, predicted, concluded)
    files = portable_files(run)
    if _size(files) > SNAPSHOTS_MB * layout.MB:
        files = portable_files(run, snapshots=False)
    return _zipped(
        layout.Manifest(made_by="walkerlab", kind="run", runs=1),
        [files],
        run_report(run) if report else {},
    )


def pack_study(stored: StoredStudy, store: Store, author: str = "", concluded: str = "") -> bytes:
    """With the runs that have a result so far."""
    found = results(stored.study, stored.runs(store.runs()))
    if not found:
        raise LabError(f"The study {stored.study.title} has no finished run to export yet.")
    if not has_actors(found):
        raise LabError(f"{stored.study.title} is shipped without actors, so it cannot be exported.")
    record = stored.study.recipe()
    runs = [
        portable_files(_signed(run, author, record.predicted, concluded), snapshots=False)
        for group in found.values()
        for run in group.runs
    ]
    manifest = layout.Manifest(made_by="walkerlab", kind="study", runs=len(runs))
    report = study_report(record, found, author, concluded)
    return _zipped(manifest, runs, {STUDY_FILE: encoded(record)} | report)


def _signed(run: Run, author: str, predicted: str, concluded: str) -> Run:
    told = {
        "author": author.strip() and checked_name(author.strip()),
        "predicted": checked_notes(predicted),
        "concluded": checked_notes(concluded),
    }
    given = {name: text for name, text in told.items() if text}
    return replace(run, identity=run.identity.model_copy(update=given))


def _size(files: Files) -> int:
    return sum(map(len, files.values()))


def _zipped(manifest: layout.Manifest, runs: list[Files], beside: Files) -> bytes:
    files = {layout.MANIFEST_FILE: encoded(manifest)} | beside
    for index, run in enumerate(runs):
        files |= {layout.run_folder(index) + name: data for name, data in run.items()}
    if _size(files) > layout.MAX_MB * layout.MB:
        raise LabError(
            f"This comes to {_size(files) / layout.MB:.0f} MB, and a bundle may hold "
            f"{layout.MAX_MB} MB. Copy the run folders instead."
        )
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for name, data in files.items():
            zipped.writestr(name, data)
    return archive.getvalue()
