"""Scoring on request."""

from collections.abc import Sequence

import streamlit as st

from walkerlab.evaluation.scoring import STANDARD_TERRAINS, Score, evaluate, kept_score
from walkerlab.runs.run import Run
from walkerlab.tasks import get_task
from walkerlab.ui import actions, cached
from walkerlab.ui.layout import progress_bar
from walkerlab.ui.visitors import visitor
from walkerlab.views import tables

MEANING = f"Mean ± standard deviation on {STANDARD_TERRAINS} unseen terrains, without noise."
FAILURES = (
    f"Over the {STANDARD_TERRAINS} terrains of the score. A fall or a time-out is counted for the "
    "obstacle nearest the feet. Choose one of the terrains on Watch to see it happen."
)


def score_metric(run: Run, actor: str | int) -> Score | None:
    # An example's folder is read-only, so a score of one of its snapshots is kept here.
    key = f"score {cached.key_of(run, actor)}"
    if score := kept_score(run, actor) or st.session_state.get(key):
        shown = f"{score.mean:.1f} ± {score.std:.1f}"
        st.metric(f"Score over {STANDARD_TERRAINS} terrains", shown, help=MEANING)
        if get_task(run.settings.task).has_course:
            st.caption(score.tally)
        if score.alterations:
            st.caption("Not a standard score, as its world or its goal is altered.")
    elif actions.button(f"Score over {STANDARD_TERRAINS} terrains", key, help=MEANING):
        st.session_state[key] = _scored(run, actor)
        st.rerun()
    return score


def obstacle_table(score: Score | None, title: str = "Where it fails") -> None:
    if score and score.has_obstacles:
        st.subheader(title, help=FAILURES)
        st.table(tables.obstacles(score), hide_index=True)


def score_button(runs: Sequence[Run]) -> None:
    own = [run for run in runs if not run.is_example and visitor().may_change(run.identity.owner)]
    missing = [run for run in own if run.has_actor and not run.is_active and not kept_score(run)]
    if missing and st.button(f"Score over {STANDARD_TERRAINS} terrains", help=MEANING):
        for run in missing:
            _scored(run, "best")
        st.rerun()


def _scored(run: Run, actor: str | int) -> Score:
    with progress_bar("Testing on the terrains") as show:
        return evaluate(run, actor=actor, progress=show)
