"""Ranking policies by scores measured here. What a run says of itself is never read."""

from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from walkerlab.errors import LabError
from walkerlab.evaluation.scoring import Score, of_task, read_score, score
from walkerlab.runs.files import write_record
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import world_of
from walkerlab.views.tables import parent_of, source_of

# Not the terrains of the standard score, on which a student may have picked the best of many runs.
FIRST_TERRAIN, TERRAINS = 1_000_000, 30


def entrants(runs: Sequence[Run], task: str, imported_only: bool) -> list[Run]:
    standard = world_of(task=task)  # a score in any other world would not compare
    return [
        run
        for run in runs
        if run.settings.world == standard
        if run.has_actor and not (run.is_example or run.is_active)
        if run.identity.origin or not imported_only
    ]


def unscored(runs: Sequence[Run], store: Store) -> list[Run]:
    return [run for run in runs if not read_score(_file(run, store))]


def rescore(runs: Sequence[Run], store: Store, progress: Callable[[float], object]) -> list[str]:
    """Score those that lack a score. Returns why any could not be scored."""
    problems, lacking = [], unscored(runs, store)
    for done, run in enumerate(lacking):
        try:
            result = score(run.policy(), TERRAINS, FIRST_TERRAIN)
            write_record(_file(run, store), result)
        except LabError as error:
            problems.append(f"{run.name}: {error}")
        progress((done + 1) / len(lacking))
    return problems


def ranking(runs: Sequence[Run], store: Store) -> pd.DataFrame:
    scored: list[tuple[Run, Score]] = [
        (run, of_task(kept, run.settings.task))
        for run in runs
        if (kept := read_score(_file(run, store)))
    ]
    scored.sort(key=lambda pair: -pair[1].mean)
    rows = [
        (run.name, source_of(run), round(kept.mean, 1), round(kept.std, 1), kept.tally)
        for run, kept in scored
    ]
    table = pd.DataFrame(rows, columns=["Run", "From", "Score", "Spread", "Outcomes"])
    table.insert(0, "Rank", table["Score"].rank(method="min", ascending=False).astype(int))
    if any(parents := [parent_of(run) for run, _ in scored]):
        table["Parent"] = parents  # or a champion's child would pass for the student's own work
    examples = {
        run.actor_digest(): run.name for run in store.runs() if run.is_example and run.has_actor
    }
    if any(copied := [examples.get(run.actor_digest(), "") for run, _ in scored]):
        table["Same as the example"] = copied
    return table


def _file(run: Run, store: Store) -> Path:
    """Outside the run's folder, so that no copied folder brings one along."""
    return store.folder / "leaderboard" / f"{run.settings.task}-{run.actor_digest()}.json"
