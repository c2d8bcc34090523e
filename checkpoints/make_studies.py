"""Run and ship the studies: `python checkpoints/make_studies.py [NAME ...] [--runs-dir DIR]`.

Each run is shipped as it ends, and one that is shipped already is kept, so a long study can be made
a part at a time. To make a study from the start, delete its folder in checkpoints/studies.
"""

import argparse
import io
import math
import shutil

import pandas as pd

import walkerlab
from walkerlab.evaluation.typical_gait import typical_gaits
from walkerlab.lessons.exercise import SHIPPED_SEEDS, Exercise
from walkerlab.lessons.exercises import BY_NAME, EXERCISES
from walkerlab.paths import SHIPPED_STUDIES
from walkerlab.runs.portable import portable_files, write_copy
from walkerlab.runs.records import IDENTITY_FILE
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies import sources
from walkerlab.studies.additions import additions_study, additions_table
from walkerlab.studies.conduct import StudyClaim
from walkerlab.studies.results import results, study_score
from walkerlab.studies.seed_tables import write_table
from walkerlab.studies.shelf import StoredStudy, place_of
from walkerlab.studies.study import Study, content_id
from walkerlab.studies.sweep import sweep

PROGRESS_ROWS = 300


def froude_study() -> Study:
    """Gravity and leg length, each varied alone from the standard."""
    grid = sweep("froude", {}, {"gravity": [1.62, 3.71, 10, 13], "leg_length": [1.36, 2.27, 3.18]})
    alone = [
        g for g in grid.groups if not {"gravity", "thigh_length"} <= {*g.resolved().departures()}
    ]
    return Study(name=grid.name, groups=alone)


STUDIES = {
    "paper": sources.source_study("paper", "reduced"),
    "cheetah": sources.source_study("cheetah", "classroom"),
    **{name: sources.cheetah_sweep(name) for name in sources.CHEETAH_SWEEPS},
    "froude": froude_study(),
    **{name: BY_NAME[name].study([1, 2, 3, 4, 5]) for name in ("noise", "seeds", "gait")},
}


def conducted(study: Study, store: Store) -> list[Run | None]:
    claim = StudyClaim(store, study)
    claim.conduct()
    assert not claim.stored.study.problems, claim.stored.study.problems
    return claim.runs()


def ship_additions(store: Store) -> None:
    study = additions_study()
    write_table(study, additions_table(results(study, conducted(study, store))))


def ship_exercise(exercise: Exercise, store: Store) -> None:
    """Each seed is measured alone, as a student's is."""
    conducted(study := exercise.study(SHIPPED_SEEDS), store)
    rows = []
    for seed in SHIPPED_SEEDS:
        one = exercise.study([seed])
        values = exercise.measured(results(one, place_of(store, one).runs(store.runs())))
        rows += [(setting, seed, value) for setting, value in values.items()]
    write_table(study, pd.DataFrame(rows, columns=["setting", "seed", "value"]))


def ship_study(name: str, store: Store) -> None:
    study, folder = STUDIES[name], SHIPPED_STUDIES / name
    places = {slot.settings: folder / f"{n + 1:02}" for n, slot in enumerate(study.slots)}
    for file in folder.glob(f"*/{IDENTITY_FILE}"):
        if places.get(Run.open(file.parent).settings) != file.parent:
            shutil.rmtree(file.parent)
    lacking = {settings for settings, place in places.items() if not place.exists()}
    folder.mkdir(exist_ok=True)
    StoredStudy(folder, study).save()
    if not lacking:
        return
    claim = StudyClaim(store, part_of(study, lacking))

    def ship_ended() -> None:
        ended = {run.settings: run for run in claim.runs() if run and study_score(run)}
        for colour, slot in enumerate(study.slots):
            if (run := ended.get(slot.settings)) and not places[slot.settings].exists():
                if name == "froude":
                    typical_gaits([run])  # which is kept, and shipped with it
                # Not the name that a user's rerun will want.
                ship_run(run, name, f"shipped-{slot.name}", colour)

    claim.conduct(observer=ship_ended)
    ship_ended()
    assert not claim.stored.study.problems, claim.stored.study.problems


def part_of(study: Study, wanted: set[walkerlab.Settings]) -> Study:
    groups = [
        group.model_copy(update={"seeds": seeds})
        for group in study.groups
        if (seeds := [seed for seed in group.seeds if group.resolved(seed) in wanted])
    ]
    return Study(name=study.name, groups=groups)


def ship_true_network(store: Store) -> None:
    own = [run for run in store.runs() if run.has_ended and not run.is_example]
    run = next((run for run in own if run.settings == sources.TRUE_NETWORK), None)
    run = Run.open((run or walkerlab.train(sources.TRUE_NETWORK, runs_dir=store.folder)).path)
    run.checkpoint.latest_actor = None
    for evaluation in run.checkpoint.evaluations:
        evaluation.actor = evaluation.critic = None
    shutil.rmtree(SHIPPED_STUDIES / sources.TRUE_NETWORK_NAME, ignore_errors=True)
    ship_run(run, sources.TRUE_NETWORK_NAME, sources.TRUE_NETWORK_NAME, 0)


def ship_run(run: Run, folder: str, name: str, colour: int) -> None:
    """With its best and latest actors, and a thinned progress log."""
    files = portable_files(run, snapshots=False)
    header, *rows = io.BytesIO(files["progress.csv"]).readlines()
    files["progress.csv"] = b"".join([header, *rows[:: math.ceil(len(rows) / PROGRESS_ROWS)]])
    # A run that two studies share is shipped in each, and each copy needs an id of its own.
    own = {"id": content_id([folder, run.id]), "name": name, "colour": colour}
    identity = run.identity.model_copy(update=own)
    write_copy(files, SHIPPED_STUDIES / folder / f"{colour + 1:02}", identity)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "names", nargs="*", default=[*STUDIES, "additions", "exercises", sources.TRUE_NETWORK_NAME]
    )
    parser.add_argument("--runs-dir")
    options = parser.parse_args()
    for name in options.names:
        if name == sources.TRUE_NETWORK_NAME:
            ship_true_network(Store(options.runs_dir))
        elif name == "additions":
            ship_additions(Store(options.runs_dir))
        elif name == "exercises":
            for exercise in EXERCISES.values():
                ship_exercise(exercise, Store(options.runs_dir))
        else:
            ship_study(name, Store(options.runs_dir))
