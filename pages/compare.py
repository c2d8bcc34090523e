"""The paper's Figure 2, for any runs."""

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.ui import live, pickers, scores
from walkerlab.ui.layout import chart, errors_shown, figure_downloads, open_page
from walkerlab.views import files, tables
from walkerlab.views.learning_charts import (
    AXES,
    DIAGNOSTICS,
    HOW_TO_READ,
    diagnostic,
    reward_curves,
)
from walkerlab.views.palette import RUN_COLOURS

open_page("Compare")
every_run = Store().runs()

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Compare", width=140)
    chosen = pickers.several(every_run, every_run[:2], "runs", most=len(RUN_COLOURS))
    axis = st.segmented_control(
        "Against",
        AXES,
        default="episodes",
        required=True,
        format_func=str.capitalize,
        key="axis",
        bind="query-params",
    )
if not chosen:
    st.info("Choose one or more runs.")
    st.stop()


def show_curves(runs: list[Run]) -> None:
    figure = reward_curves(runs, axis, height=420)
    chart(figure, "Reward of each training episode")
    st.caption(f"{HOW_TO_READ} None of these is the score, which is in the table.")
    for run in live.in_queue_order(runs):
        live.queue_row(run)
    figure_downloads(figure, files.FIGURE_2)


live.follow(chosen, show_curves)

with errors_shown():
    st.subheader("Scores", help=scores.MEANING)
    st.dataframe(tables.scores(chosen), hide_index=True)
    scores.score_button(chosen)

    for title, table in {
        "Settings that differ between these runs": tables.differing_settings(chosen),
        "Settings that differ from the paper": tables.departures_from_paper(chosen),
    }.items():
        with st.expander(f"{title} ({len(table)})"):
            st.dataframe(table, height="content")

    details = st.expander("Noise level and losses", on_change="rerun")
    if details.open:
        for column, name in zip(details.columns(3), DIAGNOSTICS, strict=True):
            with column:
                chart(diagnostic(chosen, name, axis), DIAGNOSTICS[name])
