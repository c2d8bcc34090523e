"""Predict, press one button, watch, and read why."""

import secrets
from collections.abc import Sequence
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from walkerlab.lessons.exercise import Exercise, Values
from walkerlab.lessons.exercises import BY_NAME, EXERCISES
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.conduct import lacking_runs, seconds_needed
from walkerlab.studies.results import results
from walkerlab.studies.shelf import StoredStudy, place_of, scan_studies
from walkerlab.studies.study import Study
from walkerlab.ui import actions, cached, health, launch, links, live, pickers, player, queue_rows
from walkerlab.ui.export import hand_in_button
from walkerlab.ui.layout import chart, plain
from walkerlab.ui.studies.shelf import follow
from walkerlab.ui.visitors import SEEDS_TO_DRAW, own_seed, visitor
from walkerlab.views import study_tables
from walkerlab.views.palette import RUN_COLOURS
from walkerlab.views.seed_dots import dots_figure

SHOWN_STEPS = 400


def show() -> None:
    titles = {title: title for title in EXERCISES}
    title = links.option(
        st.segmented_control,
        "Exercise",
        titles,
        next(iter(titles)),
        "exercise",
        label_visibility="collapsed",
    )
    exercise, every_run = EXERCISES[title], Store().runs()
    words, picture = st.columns(2, gap="medium")
    words.markdown(f"**{exercise.question}**")
    if stored := _attempt(exercise, every_run):
        _go_on(exercise, stored, stored.runs(every_run), words, picture)
    else:
        with words:
            _predict(exercise, every_run)
        with picture:
            _offer_shipped(exercise)


def _attempt(exercise: Exercise, every_run: Sequence[Run]) -> StoredStudy | None:
    """The visitor's latest. It is on the disk, so it survives a reload and a restart."""
    if seed := st.session_state.get(f"seed of {exercise.name}"):
        stored = place_of(Store(), exercise.study([seed]))
        return stored if stored.study.predicted else None
    for stored in scan_studies(Store())[0]:
        study = stored.study
        if not study.predicted or study.owner != visitor().key:
            continue
        is_imported = any(run and run.identity.origin for run in stored.runs(every_run))
        if study.id == exercise.study(study.groups[0].seeds[:1]).id and not is_imported:
            return stored
    return None


def _predict(exercise: Exercise, every_run: Sequence[Run]) -> None:
    offered = {n: outcome.prediction for n, outcome in enumerate(exercise.outcomes)}
    chosen = links.option(st.radio, "Your prediction", offered, None, f"predict-{exercise.name}")
    seed = st.session_state.get(f"seed of {exercise.name}") or own_seed()
    study = exercise.study([seed], offered.get(chosen, ""))
    _train_button("Train", study, place_of(Store(), study).runs(every_run), chosen is None)
    st.caption("Predict first. You cannot change your prediction after training starts.")


def _train_button(label: str, study: Study, runs: Sequence[Run | None], off: bool = False) -> None:
    start = partial(cached.queue().study, Store(), study, visitor())
    seconds = seconds_needed(study, runs)
    launch.timed_button(label, study.name, seconds, start, type="primary", disabled=off)


def _offer_shipped(exercise: Exercise) -> None:
    shipped = st.expander(
        "No time to train? Show the answer", key=f"answer {exercise.name}", on_change="rerun"
    )
    if shipped.open:
        with shipped:
            _among_shipped(exercise, {})
            st.write(exercise.background)


def _go_on(
    exercise: Exercise,
    stored: StoredStudy,
    runs: list[Run | None],
    words: DeltaGenerator,
    picture: DeltaGenerator,
) -> None:
    study = stored.study
    words.markdown(f"Your prediction: **{plain(study.predicted)}**")
    if stored.is_active:
        with picture:
            follow(stored, runs, partial(_training, exercise, stored))
    elif lacking_runs(study, runs):
        with words:
            queue_rows.trouble(stored.path, "\n".join(study.problems))
            _train_button("Continue", study, runs)
    else:
        ended = [run for run in runs if run]
        with picture, st.spinner("Measuring"):
            values = cached.of_runs(_measured, ended, exercise.name, study.groups[0].seeds[0])
            _robots(exercise, ended)
            _among_shipped(exercise, values)
        with words:
            _explain(exercise, values, study.predicted)
            _next_steps(exercise, stored, ended)
        if exercise.is_diagnosed:
            health.show_diagnosis(ended[-1], named=True)
            health.show_charts(ended, "steps")


def _measured(runs: Sequence[Run], name: str, seed: int) -> Values:
    exercise = BY_NAME[name]
    return exercise.measured(results(exercise.study([seed]), runs))


def _training(exercise: Exercise, stored: StoredStudy, runs: list[Run | None]) -> None:
    table = study_tables.progress(stored.study, runs)
    queue_rows.row(stored.path, "Training", table["Progress"].mean(), study_tables.tally(table))
    _robots(exercise, runs)


def _robots(exercise: Exercise, runs: Sequence[Run | None]) -> None:
    entrants: list[cached.Entry] = []
    for label, run, colour in zip(exercise.settings, runs, RUN_COLOURS, strict=False):
        if run and run.has_actor:
            has_failed = exercise.is_diagnosed and not run.is_active
            actor = "latest" if has_failed else live.newest_actor(run)
            recording = cached.recording(run, actor, 0, exercise.shown_under, SHOWN_STEPS)
            entrants.append((recording, label, colour))
    if entrants:
        player.preview(cached.scene(entrants), "")


def _among_shipped(exercise: Exercise, yours: Values) -> None:
    figure = dots_figure(exercise.shipped(), exercise.measure, yours=yours, row_height=36)
    chart(figure, f"{exercise.measure.label}, for each seed")
    key = "A ring for each of our seeds, and a bar for their mean."
    st.caption(f"{key} Diamond: yours." if yours else key)


def _explain(exercise: Exercise, values: Values, predicted: str) -> None:
    outcome, ours = exercise.outcome(values), exercise.shipped_outcomes()
    is_right = outcome.prediction == predicted
    verdict = "As you predicted" if is_right else "Not as you predicted"
    tally = f"Of our {len(ours)} seeds, {ours.count(outcome) or 'none'} had this result."
    if not is_right:
        agreeing = sum(other.prediction == predicted for other in ours)
        tally += f" Your prediction was true for {agreeing or 'none'} of them."
    box = st.success if is_right else st.info
    box(f"**{verdict}.** {exercise.stated(values)}\n\n{outcome.explanation} {tally}")
    st.markdown(f"**Why.** {exercise.background}")


def _next_steps(exercise: Exercise, stored: StoredStudy, runs: list[Run]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        hand_in_button(stored)
        if actions.button("Try another seed", stored.id):
            st.session_state[f"seed of {exercise.name}"] = 1 + secrets.randbelow(SEEDS_TO_DRAW)
            links.forget(f"predict-{exercise.name}")
            st.rerun()
        if st.button("See the curves"):
            pickers.go_to_compare(runs)
    label, page, choices = exercise.further
    if st.button(label, type="tertiary", icon=":material/arrow_forward:"):
        links.go_to(page, **choices)
