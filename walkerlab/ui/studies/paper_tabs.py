"""The findings that only the paper's study has."""

from collections.abc import Sequence

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.studies import sources
from walkerlab.studies.results import Result
from walkerlab.studies.study import Study
from walkerlab.ui import cached, pickers
from walkerlab.ui.layout import chart, plain
from walkerlab.ui.watch import episode_tab
from walkerlab.views import study_charts, study_tables
from walkerlab.views.learning_charts import HOW_TO_READ, reward_curves


def test_episode(result: Result) -> None:
    run = result.median_run
    with st.container(horizontal=True, vertical_alignment="bottom"):
        terrain = pickers.terrain()
        st.markdown(f"The median seed of {result.label}: **{plain(run.name)}**")
    episode_tab.show(cached.recording(run, "best", terrain), run.name, None, "best")


def cap(study: Study, found: study_tables.Results) -> None:
    st.write(
        f"The paper ends each DDPG training episode after {sources.PAPER_CAP} steps, too few to "
        "cross the course, and lets PPO's run on. So its Figure 2a compares part of a walk with a "
        "whole one. Test episodes here are never capped."
    )
    if ddpgs := {label: found[label] for label in sources.DDPGS if label in found}:
        st.dataframe(study_tables.cap_cost(ddpgs), hide_index=True)
        figure = study_charts.training_curves(ddpgs, study_charts.colours_of(study, found), "steps")
        chart(figure, "Training reward with and without the cap")


def true_network(every_run: Sequence[Run]) -> None:
    for run in every_run:
        if run.is_in_shipped_study and run.name == sources.TRUE_NETWORK_NAME:
            done = run.counters
            st.write(
                f"PPO at noise 0.50 with the paper's own actor: one shipped seed, on one core. "
                f"In {done.seconds / 60:.0f} min it ran {done.episodes:,} episodes, at "
                f"{done.steps / done.seconds:,.0f} steps a second. Its weights are not shipped."
            )
            chart(reward_curves([run]), "Reward of each training episode")
            st.caption(HOW_TO_READ)
