"""Run and ship the studies: `python checkpoints/make_studies.py [NAME ...]`.

Each run is shipped as it ends, and one that is shipped already is kept, so a long study can be made
a part at a time.
"""

import argparse
import re
import shutil

import pandas as pd
from thinning import with_thin_progress, without_critic

import walkerlab
from walkerlab.evaluation.typical_gait import typical_gaits
from walkerlab.lessons.exercise import SHIPPED_SEEDS, Exercise
from walkerlab.lessons.exercises import BY_NAME, EXERCISES
from walkerlab.paths import SHIPPED_STUDIES
from walkerlab.runs.files import encoded
from walkerlab.runs.portable import Files, portable_files, write_copy
from walkerlab.runs.records import CHECKPOINT_FILE, IDENTITY_FILE, Checkpoint
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies import ordering, sources, weightless
from walkerlab.studies.additions import additions_study, additions_table
from walkerlab.studies.conduct import StudyClaim
from walkerlab.studies.results import results, study_score
from walkerlab.studies.seed_tables import write_table
from walkerlab.studies.shelf import StoredStudy, place_of
from walkerlab.studies.study import Slot, Study, content_id
from walkerlab.studies.sweep import sweep

WIDEST_SHIPPED_ACTOR = 256


def froude_study() -> Study:
    """Gravity and leg length, each varied alone from the standard."""
    grid = sweep("froude", {}, {"gravity": [1.62, 3.71, 10, 13], "leg_length": [1.36, 2.27, 3.18]})
    alone = [
        g for g in grid.groups if not {"gravity", "thigh_length"} <= {*g.resolved().departures()}
    ]
    return Study(name=grid.name, groups=alone)


STUDIES = {
    "paper": sources.source_study("paper", "reduced"),
    "paper-large": sources.source_study("paper", "large"),
    "cheetah": sources.source_study("cheetah", "classroom"),
    "cheetah-long": sources.source_study("cheetah", "long"),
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


def ship_ordering(store: Store) -> None:
    def shipped(study: Study) -> pd.DataFrame:
        table = ordering.ordering_table(results(study, conducted(study, store)))
        write_table(study, table)
        return table

    search = shipped(ordering.search_study())
    shipped(ordering.confirming_study(ordering.leading_variant(search)))


def ship_exercises(store: Store) -> None:
    for exercise in EXERCISES.values():
        ship_exercise(exercise, store)


def ship_exercise(exercise: Exercise, store: Store) -> None:
    """Each seed is measured alone, as a student's is."""
    conducted(study := exercise.study(SHIPPED_SEEDS), store)
    rows = []
    for seed in SHIPPED_SEEDS:
        one = exercise.study([seed])
        values = exercise.measured(results(one, place_of(store, one).runs(store.runs())))
        rows += [(setting, seed, value) for setting, value in values.items()]
    write_table(study, pd.DataFrame(rows, columns=["setting", "seed", "value"]))


def ship_study(name: str, store: Store, only: str) -> None:
    study, folder = STUDIES[name], SHIPPED_STUDIES / name
    places = {slot.settings: folder / f"{n + 1:02}" for n, slot in enumerate(study.slots)}
    for file in folder.glob(f"*/{IDENTITY_FILE}"):
        if places.get(Run.open(file.parent).settings) != file.parent:
            shutil.rmtree(file.parent)
    wanted = [slot.settings for slot in study.slots if re.search(only, slot.key)]
    lacking = {settings for settings in wanted if not places[settings].exists()}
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
                ship_run(run, name, slot, colour)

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


def ship_run(run: Run, folder: str, slot: Slot, colour: int) -> None:
    """With its best and latest actors, unless they are large, and a thinned progress log."""
    if run.settings.actor_width > WIDEST_SHIPPED_ACTOR:
        files = weightless_files(run, with_episode=slot.key == f"{sources.MIDDLE}, seed 1")
    else:
        files = portable_files(run, snapshots=False)
    files = with_thin_progress(files if run.settings.seed == 1 else without_critic(files))
    # A run that two studies share is shipped in each, and each copy needs an id of its own.
    # Its name is not the one that a user's rerun will want.
    name = f"shipped-{folder}{slot.name.removeprefix(STUDIES[folder].name)}"
    own = {"id": content_id([folder, run.id]), "name": name, "colour": colour}
    identity = run.identity.model_copy(update=own)
    write_copy(files, SHIPPED_STUDIES / folder / f"{colour + 1:02}", identity)


def weightless_files(run: Run, with_episode: bool) -> Files:
    portable, score = portable_files(run, snapshots=False), study_score(run)
    assert score
    checkpoint = Checkpoint.model_validate_json(portable[CHECKPOINT_FILE])
    checkpoint.latest_actor = None
    for evaluation in checkpoint.evaluations:
        evaluation.actor = evaluation.critic = None
    files = {name: data for name, data in portable.items() if name.endswith(".csv")}
    files |= {CHECKPOINT_FILE: encoded(checkpoint), weightless.SCORE_FILE: encoded(score)}
    if with_episode:
        files[weightless.EPISODE_FILE] = walkerlab.record(run.policy()).to_bytes()
    return files


TABLES = {"additions": ship_additions, "exercises": ship_exercises, "ordering": ship_ordering}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join([*STUDIES, *TABLES])}")
    parser.add_argument("--again", action="store_true", help="delete what is shipped first")
    parser.add_argument("--only", default="", help='a pattern for runs, such as "PPO.*seed 2"')
    parser.add_argument("--runs-dir", help="where to train; ended runs in it are reused")
    options = parser.parse_args()
    for name in options.names or [*STUDIES, *TABLES]:
        if name in TABLES:
            TABLES[name](Store(options.runs_dir))
            continue
        if options.again and name in STUDIES:
            shutil.rmtree(SHIPPED_STUDIES / name, ignore_errors=True)
        ship_study(name, Store(options.runs_dir), options.only)
