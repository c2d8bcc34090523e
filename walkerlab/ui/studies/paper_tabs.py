"""The findings that only the paper's study has."""

import streamlit as st

from walkerlab.studies import sources
from walkerlab.studies.results import Result, Results
from walkerlab.studies.study import Study
from walkerlab.studies.weightless import is_weightless
from walkerlab.ui import cached, pickers
from walkerlab.ui.layout import chart, plain
from walkerlab.ui.watch import episode_tab
from walkerlab.views import claim_views, study_charts, study_tables


def beside_the_curves(study: Study, found: Results) -> None:
    times, why = st.columns(2, gap="medium")
    with times:
        st.table(claim_views.training_minutes(found), hide_index=True, border="horizontal")
        ours = study.groups[0].resolved()
        st.caption(
            "The paper trained a 4 × 1024 actor for 5000 episodes on a GPU. These runs trained a "
            f"{ours.actor_layers} × {ours.actor_width} actor, each on one core."
        )
    why.markdown(
        "**Why does DDPG look better on Compare?** The examples there use our quick presets, "
        "which add a cheaper fall, many robots and more. This page uses the paper's settings, "
        f"which also stop each DDPG episode after {sources.PAPER_CAP} steps. So a ranking of two "
        "algorithms is true only for the settings that were tested. **Scores** shows both DDPGs."
    )


def test_episode(result: Result) -> None:
    if is_weightless(first := result.runs[0]):
        st.markdown(f"Seed 1 of {result.label}, recorded on terrain 0. Its actor is not shipped.")
        episode_tab.show(cached.shipped_recording(first), first.name, None, "best")
        return
    run = result.median_run
    with st.container(horizontal=True, vertical_alignment="bottom"):
        terrain = pickers.terrain()
        st.markdown(f"The median seed of {result.label}: **{plain(run.name)}**")
    episode_tab.show(cached.recording(run, "best", terrain), run.name, None, "best")


def cap(study: Study, found: Results) -> None:
    words, curves = st.columns([1, 2], gap="medium")
    words.write(
        f"The paper ends each DDPG training episode after {sources.PAPER_CAP} steps, too few to "
        "cross the course. It does not limit PPO's. So its Figure 2a compares part of a walk with "
        "a whole walk. Our test episodes never have this limit."
    )
    if ddpgs := {label: found[label] for label in sources.DDPGS if label in found}:
        figure = study_charts.training_curves(ddpgs, study_charts.colours_of(study, found), "steps")
        with curves:
            chart(figure, "Training reward with and without the cap")
        st.dataframe(study_tables.cap_cost(ddpgs), hide_index=True)
