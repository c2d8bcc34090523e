"""A row for each student. Every criterion is measured here, and nobody's code is run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from pathlib import Path
from typing import Any

import pandas as pd

from walkerlab.bundles.unpacking import import_bytes
from walkerlab.coursework.assignment import Assignment, same_person
from walkerlab.coursework.criteria import broken_rules, measure
from walkerlab.coursework.hand_ins import Readers
from walkerlab.errors import LabError, explained
from walkerlab.runs.names import printable
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.training.parents import same_robot

ON_TRUST = (
    "The criteria are measured here. The name, the settings, the steps and the parent are what the "
    "file says, and are not checked. Code is never run: mark it by reading it."
)


@dataclass(eq=False)
class HandIn:
    file: str
    run: Run | None = None
    flags: list[str] = field(default_factory=list)
    values: list[float | None] | None = None

    @property
    def student(self) -> str:
        return (self.run and self.run.identity.author) or self.file


def mark(
    assignment: Assignment,
    files: Readers,
    store: Store,
    progress: Callable[[float], object],
    **labels: Any,
) -> list[HandIn]:
    """Their runs join the store, so that each gait can be watched."""
    hand_ins = _one_each([_opened(name, read, store, labels) for name, read in files.items()])
    _flag_copies(hand_ins, [run for run in store.runs() if run.is_example])
    judge(assignment, hand_ins, progress)
    return sorted(hand_ins, key=lambda hand_in: same_person(hand_in.student))


def judge(
    assignment: Assignment, hand_ins: Sequence[HandIn], progress: Callable[[float], object]
) -> None:
    job, futures = Job(), {}
    try:
        for hand_in in hand_ins:
            if not (run := hand_in.run):
                continue
            hand_in.flags += broken_rules(run, assignment, run.identity.author)
            if same_robot(run, assignment.judged_in.task):
                futures[hand_in] = SCHEDULER.test(job, measure, run.policy(), assignment)
        for done, (hand_in, future) in enumerate(futures.items(), 1):
            try:
                hand_in.values = future.result()
            except LabError as error:
                hand_in.flags.append(f"cannot be measured: {error}")
            progress(done / len(futures))
    finally:
        SCHEDULER.stop(job)


def marks_table(assignment: Assignment, hand_ins: Sequence[HandIn], address: str) -> pd.DataFrame:
    """`address` is the app's, for the links."""
    rows = []
    for hand_in in hand_ins:
        pairs = list(zip(assignment.criteria, hand_in.values or repeat(None), strict=False))
        row = {"Student": hand_in.student, "Met": sum(c.is_met(value) for c, value in pairs)}
        row |= {"Of": len(pairs), "Flags": "; ".join(hand_in.flags)}
        row |= {str(criterion): value for criterion, value in pairs} | {"File": hand_in.file}
        if run := hand_in.run:
            row |= {"Gait": f"{address}watch?run={run.id}&view=Gait", "Code": run.settings.code}
            row |= {"Predicted": run.identity.predicted, "Concluded": run.identity.concluded}
        rows.append(row)
    table, texts = pd.DataFrame(rows), ["Gait", "Predicted", "Concluded", "Code"]
    return table.reindex(columns=[*table.columns.difference(texts, sort=False), *texts]).fillna(
        dict.fromkeys(texts, "")
    )


def _opened(name: str, read: Callable[[], bytes], store: Store, labels: dict[str, Any]) -> HandIn:
    name = printable(name)
    try:
        if name.lower().endswith(".csv"):  # which an import would take for a log
            raise LabError(f"{name} is not a bundle.")
        imported = import_bytes(read(), name, store, **labels)
    except (LabError, OSError) as error:
        return HandIn(name, flags=[f"unreadable: {explained(error)}"])
    if len(imported.bundled) != 1:
        return HandIn(name, flags=[f"holds {len(imported.bundled)} runs, and must hold one"])
    (run,) = imported.bundled
    return HandIn(name, run, [] if run.identity.author else ["gives no name"])


def _one_each(hand_ins: list[HandIn]) -> list[HandIn]:
    """Of several files with one name in them, the run that was started last is marked."""
    by_student: dict[str, list[HandIn]] = {}
    for hand_in in hand_ins:
        by_student.setdefault(same_person(hand_in.student), []).append(hand_in)
    kept = []
    for files in by_student.values():
        *others, last = sorted(
            files, key=lambda h: h.run.identity.created.timestamp() if h.run else 0
        )
        if others:
            last.flags.append(f"a repeat: this name is also in {', '.join(h.file for h in others)}")
        kept.append(last)
    return kept


def _flag_copies(hand_ins: list[HandIn], examples: list[Run]) -> None:
    owners = [(f"the example {run.name}", run) for run in examples]
    owners += [(hand_in.student, hand_in.run) for hand_in in hand_ins if hand_in.run]
    actors = [(owner, run, _trained_actors(run)) for owner, run in owners]
    for hand_in in hand_ins:
        for owner, other, digests in actors:
            if not (run := hand_in.run) or other is run:
                continue
            if run.actor_digest() in digests:
                hand_in.flags.append(f"a copy: the same policy as {owner}")
            elif run.identity.parent and run.identity.parent.actor in digests:
                hand_in.flags.append(f"its parent is the policy of {owner}")


def _trained_actors(run: Run) -> set[str]:
    """Without a child's first, which is its parent's."""
    inherited = run.identity.parent and run.identity.parent.actor
    return {Path(name).stem for name in run.checkpoint.actor_files()} - {inherited}
