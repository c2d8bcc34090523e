"""The queue, and every run on the disk."""

from functools import partial

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.ui import cached, live, queue_rows
from walkerlab.ui.entrance import open_page, sign_out_button, visitor
from walkerlab.ui.layout import plain, tabs
from walkerlab.ui.runs import bin_tab, import_tab, leaderboard_tab, manage_tab

open_page("Runs")
store = Store()
runs, problems = store.scan()

with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Runs", width="stretch")
    sign_out_button()
    queue_rows.pause_switch()
if visitor().is_host:
    st.caption(f"Stored in {plain(str(store.folder))}. Set `WALKERLAB_RUNS` to use another folder.")
    for problem in problems:
        st.warning(plain(problem))


def show_queue(active: list[Run]) -> None:
    by_path = {run.path: run for run in active}
    for job in cached.queue().jobs():
        if job.study:
            queue_rows.row(job.path, job.study.title, None, "a study: its runs are below")
        elif job.path in by_path:
            queue_rows.run_row(by_path.pop(job.path))
    for run in by_path.values():
        queue_rows.run_row(run)


if (queued := queue_rows.in_queue_order(runs)) or cached.queue().jobs():
    with st.card("Queue"):
        live.follow(queued, show_queue)

tabs(
    {
        "All runs": partial(manage_tab.show, runs),
        "Import": import_tab.show,
        "Leaderboard": partial(leaderboard_tab.show, runs),
        "Bin": bin_tab.show,
    },
    key="part",
)
