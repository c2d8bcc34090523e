"""Importing bundles. All of a file is checked before any of it reaches the user's runs."""

import io
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, BinaryIO

from walkerlab.bundles import layout
from walkerlab.bundles.archive import Archive
from walkerlab.errors import LabError
from walkerlab.evaluation.scoring import score, score_file
from walkerlab.exchange.adopting import import_monitor
from walkerlab.exchange.monitor import MAX_MB as MAX_LOG_MB
from walkerlab.policy import Policy
from walkerlab.runs import logs, records
from walkerlab.runs.actors import check_actor, parse_actor, parse_critic
from walkerlab.runs.files import encoded, write_record
from walkerlab.runs.migrations import parse_identity, parse_versioned
from walkerlab.runs.names import MAX_NAME_LENGTH, checked_name, printable
from walkerlab.runs.portable import Files
from walkerlab.runs.run import Run, reading
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.studies.results import study_score
from walkerlab.studies.shelf import STUDY_FILE, parse_study, place_of, store_study
from walkerlab.studies.study import TERRAINS, Study


@dataclass(frozen=True)
class Imported:
    runs: list[Run]
    studies: list[Study]
    repeats: int  # runs that an earlier import had brought already
    bundled: list[Run]  # all of its runs, those too
    unscored: list[str] = field(default_factory=list)  # why any study's runs have no score yet

    def __str__(self) -> str:
        parts = [f"the study {study.title}" for study in self.studies]
        if self.runs:
            parts.append(self.runs[0].name if len(self.runs) == 1 else f"{len(self.runs)} runs")
        said = [f"Imported {' and '.join(parts)}."] if parts else []
        if self.repeats:
            said.append(f"{self.repeats} imported before, and skipped.")
        return " ".join(said + self.unscored)


def import_file(path: Path, store: Store) -> Imported:
    with path.open("rb") as file:
        return _import(file, path.name, store, None, {})


def import_bytes(
    data: bytes, name: str, store: Store, quota_mb: float | None = None, **labels: Any
) -> Imported:
    """`quota_mb` bounds all that the `owner` among the labels has imported, with their bin."""
    return _import(io.BytesIO(data), name, store, quota_mb, labels)


def _import(
    file: BinaryIO, name: str, store: Store, quota_mb: float | None, labels: dict[str, Any]
) -> Imported:
    if name.lower().endswith(".csv"):
        return _import_log(file.read(MAX_LOG_MB * layout.MB + 1), name, store, quota_mb, labels)
    archive, studies = Archive(file, printable(name), layout.MAX_MB), []
    arrivals: dict[object, Files] = {}
    for root in archive.bundle_roots():
        with reading(archive.name, "walkerlab bundle"):
            values = parse_versioned(
                archive.read(root + layout.MANIFEST_FILE), layout.FORMAT, archive.name
            )
            manifest = layout.Manifest.model_validate(values)
            folders = (root + layout.run_folder(index) for index in range(manifest.runs))
            checked = dict(_checked_run(archive, folder, labels) for folder in folders)
            arrivals |= checked
            if manifest.kind == "study":
                study = parse_study(archive.read(root + STUDY_FILE), archive.name)
                studies.append((study, checked.keys()))
    known = _imported_runs(store)
    new = [files for mark, files in arrivals.items() if mark not in known]
    if quota_mb is not None:
        _check_quota(store, new, quota_mb, labels["owner"])
    runs = store.adopt(*new)
    known, unscored = _imported_runs(store), []
    for study, marks in studies:
        try:
            _fill(store, study, [known[mark] for mark in marks], labels)
        except LabError as error:
            unscored.append(f"Its runs are not all scored yet. {error}")
    repeats, bundled = len(arrivals) - len(runs), [known[mark] for mark in arrivals]
    return Imported(runs, [study for study, _ in studies], repeats, bundled, unscored)


def _import_log(
    data: bytes, name: str, store: Store, quota_mb: float | None, labels: dict[str, Any]
) -> Imported:
    if quota_mb is not None:
        _check_quota(store, [{name: data}], quota_mb, labels["owner"])
    run = import_monitor(data, name, store, **labels)
    return Imported([run], [], 0, [run])


def _fill(store: Store, study: Study, arrivals: list[Run], labels: dict[str, Any]) -> None:
    """Give a study's empty slots the runs that came with it, scored on this machine."""
    is_new, stored = not place_of(store, study).is_stored, store_study(store, study, **labels)
    runs: list[Run | None] = [None] * len(study.slots) if is_new else stored.runs(store.runs())
    for index, arrival in enumerate(stored.runs(arrivals)):
        is_filled = (run := runs[index]) and study_score(run)
        if not is_filled and arrival and arrival.has_ended:
            runs[index] = arrival
            if not study_score(arrival):
                result = score(arrival.policy(), TERRAINS)
                write_record(score_file(arrival, "best", TERRAINS), result)
    stored.keep(runs)


def _imported_runs(store: Store) -> dict[object, Run]:
    return {
        _mark(run.identity, run.checkpoint): run
        for run in store.runs()
        if run.identity.origin and run.status != "damaged"
    }


def _mark(identity: records.Identity, checkpoint: records.Checkpoint) -> object:
    """Equal only for the same run, exported at the same point with the same texts."""
    origin = identity.origin and (identity.origin.id, identity.origin.name)
    texts = identity.notes, identity.author, identity.predicted, identity.concluded
    return origin, checkpoint.latest_actor, checkpoint.counters.steps, texts


def _check_quota(store: Store, arrivals: list[Files], quota_mb: float, owner: str) -> None:
    runs = [*store.runs(), *store.binned()]
    theirs = [run for run in runs if run.identity.origin and run.identity.owner == owner]
    sizes = [file.stat().st_size for run in theirs for file in run.path.rglob("*.*")]
    sizes += [len(data) for files in arrivals for data in files.values()]
    if sum(sizes) > quota_mb * layout.MB:
        raise LabError(
            f"A visitor may import {quota_mb:g} MB in all, and this would make "
            f"{sum(sizes) / layout.MB:.1f} MB. Delete some of your imports, and empty the bin."
        )


def _checked_run(archive: Archive, folder: str, labels: dict[str, Any]) -> tuple[object, Files]:
    """Only the networks that the run's manifest names, and its logs. Never a score."""
    identity = parse_identity(archive.read(folder + records.IDENTITY_FILE), archive.name)
    identity.name = checked_name(identity.name[:MAX_NAME_LENGTH])
    identity.created.astimezone()  # which fails for a date at the edge of the calendar
    identity.origin = records.Origin(file=archive.name, id=identity.id, name=identity.name)
    identity.owner = labels.get("owner")
    identity.author = printable(identity.author)[:MAX_NAME_LENGTH] or labels.get("author", "")
    settings = Settings.stored(identity.settings)
    settings.refuse_conflicts()
    checkpoint = records.Checkpoint.model_validate_json(
        archive.read(folder + records.CHECKPOINT_FILE)
    )
    checkpoint.state, checkpoint.replay, checkpoint.waiting_rows = None, [], {}
    if checkpoint.status in records.ACTIVE:
        checkpoint.status = "stopped"
    named = [
        checkpoint.evaluations[i] for i in [*checkpoint.snapshots, checkpoint.best] if i is not None
    ]
    if not checkpoint.latest_actor or not all(evaluation.actor for evaluation in named):
        raise ValueError("a run lacks an actor")
    files = {name: archive.read(folder + name) for name in checkpoint.actor_files()}
    for name, data in files.items():
        check_actor(parse_actor(data, Path(name).stem, settings.world), settings)
    checkpoint.keep_only_the_best_critic()
    for name in checkpoint.critic_files():
        best = files[records.tensor_file(records.ACTORS, str(named[-1].actor))]
        files[name] = archive.read(folder + name)
        parse_critic(files[name], Path(name).stem, Policy.from_bytes(best), settings)
    for log in records.LOG_COLUMNS:
        name = logs.log_file(log)
        table = logs.parse_log(log, archive.read(folder + name), checkpoint, settings.task)
        files[name] = logs.encode_log(logs.without_notes(table))
    files |= {
        records.IDENTITY_FILE: encoded(identity),
        records.CHECKPOINT_FILE: encoded(checkpoint),
    }
    return _mark(identity, checkpoint), files
