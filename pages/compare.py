"""The paper's Figure 2, for any runs."""

from collections.abc import Callable
from functools import partial

import pandas as pd
import streamlit as st

from walkerlab.evaluation.scoring import kept_score
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.curves import other_seeds, seed_groups
from walkerlab.ui import cached, health, links, live, pickers, queue_rows, scores
from walkerlab.ui.downloads import download, figure_downloads
from walkerlab.ui.layout import chart, plain, table
from walkerlab.views import files, learning_charts, tables
from walkerlab.views.figure import Figure
from walkerlab.views.learning_charts import HOW_TO_READ, HOW_TO_READ_SEEDS
from walkerlab.views.palette import RUN_COLOURS


def choose_grouping(chosen: list[Run], every_run: list[Run]) -> bool:
    groups, more = seed_groups(chosen), other_seeds(chosen, every_run)
    with st.container(horizontal=True, vertical_alignment="center"):
        grouped = len(groups) < len(chosen)
        grouped = grouped and links.toggle("Group runs with equal settings", True, "grouped")
        if more and st.button(f"Add the {len(more)} other seeds of these settings", size="small"):
            links.choose(runs=[run.id for run in [*chosen, *more][: pickers.MOST_COMPARED]])
            st.rerun()
    if len(groups if grouped else chosen) > len(RUN_COLOURS):
        st.caption(f"With over {len(RUN_COLOURS)} lines, some share a colour.")
    return grouped


def show_progress(runs: list[Run], axis: str, grouped: bool) -> None:
    chart(curves(runs, axis, grouped), "Reward during training")
    st.caption(f"{how_to_read(grouped)} None of these is the score, which is in the table.")
    if len({run.settings.world for run in runs}) > 1:
        st.caption("These runs differ in their world or goal, so their rewards do not compare.")
    if len({run.settings.algo for run in runs}) > 1:
        st.caption(
            "Which algorithm leads depends on its settings, its seed and the horizontal axis. "
            "The Studies page uses the paper's settings, and may rank them the other way."
        )
    for run in queue_rows.in_queue_order(runs):
        queue_rows.run_row(run)


def curves(runs: list[Run], axis: str, grouped: bool) -> Figure:
    return cached.of_runs(learning_charts.reward_curves, runs, axis, height=420, grouped=grouped)


def how_to_read(grouped: bool) -> str:
    return f"A group: {HOW_TO_READ_SEEDS} One run: {HOW_TO_READ}" if grouped else HOW_TO_READ


def offer_curves(runs: list[Run], axis: str, grouped: bool) -> None:
    def figure() -> Figure:
        latest = curves(live.by_now(runs), axis, grouped)
        return latest.titled(files.FIGURE_2_TITLE, [how_to_read(grouped)])

    with st.container(horizontal=True):
        figure_downloads(figure, files.FIGURE_2)
        offer_table("Episodes", tables.training_episodes, runs, "episodes.csv")
        offer_table("Checks", tables.checks, runs, "checks.csv")


def offer_table(label: str, make: Callable[..., pd.DataFrame], runs: list[Run], file: str) -> None:
    download(label, lambda: tables.spreadsheet(make(live.by_now(runs))), file)


def show_scores(runs: list[Run], grouped: bool) -> None:
    if grouped:
        groups = [group for group in seed_groups(runs) if len(group) > 1]
        st.dataframe(tables.group_scores(groups), hide_index=True)
    table(cached.of_runs(tables.scores, runs))


def show_details(runs: list[Run], axis: str) -> None:
    for title, make in {
        "Settings that differ between these runs": tables.differing_settings,
        "Settings that differ from the paper": tables.departures_from_paper,
    }.items():
        rows = cached.of_runs(make, runs)
        if (shown := st.expander(f"{title} ({len(rows)})", key=title, on_change="rerun")).open:
            shown.dataframe(rows, height="content")
    if code := tables.code_differences(runs):
        with st.expander("Their own code, and how it differs"):
            for text, language in code:
                st.code(text, language)
    if (charts := st.expander("Health of training", key="health", on_change="rerun")).open:
        with charts:
            health.show_charts(runs, axis)
    if (causes := st.expander("Diagnosis", key="diagnosis", on_change="rerun")).open:
        with causes:
            for run in runs:
                health.show_diagnosis(run, named=True)


every_run = pickers.own_first(Store().runs())
alike = [run for run in every_run if run.settings.world == every_run[0].settings.world]
with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Compare", width="content")
    chosen = pickers.several(every_run, alike[:2], "runs", most=pickers.MOST_COMPARED)
    axis = pickers.axis("episodes", "axis")
for run in chosen:
    if run.status == "damaged":
        st.error(plain(run.checkpoint.message), icon=":material/error:")

if chosen := [run for run in chosen if run.status != "damaged"]:
    grouped = choose_grouping(chosen, every_run)
    live.follow(chosen, partial(show_progress, axis=axis, grouped=grouped))
    offer_curves(chosen, axis, grouped)
    st.subheader("Scores", help=scores.MEANING)
    live.follow(chosen, partial(show_scores, grouped=grouped))
    offer_table("CSV", tables.scores, chosen, "scores.csv")
    scores.score_button(chosen)
    for run in chosen[: len(RUN_COLOURS)]:
        if run.has_actor:
            scores.obstacle_table(kept_score(run), f"Where {plain(run.name)} fails")
    show_details([group[0] for group in seed_groups(chosen)] if grouped else chosen, axis)
else:
    st.info("Choose one or more runs.")
