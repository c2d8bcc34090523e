"""Choosing a run, an actor and a terrain. The choice follows the visitor from page to page."""

from collections.abc import Sequence

import streamlit as st

from walkerlab.evaluation.rollout import MAX_TERRAIN
from walkerlab.runs.run import Run
from walkerlab.ui.layout import PAGES


def run(runs: Sequence[Run]) -> Run:
    by_name = {run.name: run for run in runs}
    return by_name[st.selectbox("Run", by_name, key="run", bind="query-params", width=300)]


def several(runs: Sequence[Run], default: Sequence[Run], key: str, most: int) -> list[Run]:
    by_name = {run.name: run for run in runs}
    names = st.multiselect(
        "Runs",
        by_name,
        [run.name for run in default],
        key=key,
        max_selections=most,
        bind="query-params",
    )
    return [by_name[name] for name in names]


def actor(run: Run) -> str | int:
    options: list[str | int] = ["best", "latest", *(shot.steps for shot in run.snapshots)]
    return st.selectbox("Actor", options, format_func=actor_label, key=f"actor-{run.id}", width=210)


def actor_label(actor: str | int) -> str:
    return actor.capitalize() if isinstance(actor, str) else f"After {actor:,} steps"


def terrain() -> int:
    meaning = "Gymnasium's seed. No terrain here is used for training or for choosing the best."
    return st.number_input(
        "Terrain", 0, MAX_TERRAIN, key="terrain", bind="query-params", help=meaning, width=150
    )


def go_to_watch(run: Run) -> None:
    st.session_state["run"] = run.name  # an earlier choice would outrank the address
    st.switch_page(PAGES["Watch"].file, query_params={"run": run.name})


def go_to_compare(runs: Sequence[Run]) -> None:
    st.session_state["runs"] = names = [run.name for run in runs]
    st.switch_page(PAGES["Compare"].file, query_params={"runs": names})
