"""The queue, and every run on the disk."""

from functools import partial

import streamlit as st

from walkerlab.runs.store import Store
from walkerlab.ui import live, queue_rows
from walkerlab.ui.layout import plain
from walkerlab.ui.links import tabs
from walkerlab.ui.runs import assignment_tab, bin_tab, import_tab, leaderboard_tab, manage_tab
from walkerlab.ui.visitors import sign_out_button, visitor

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

live.queue_card(runs)
tabs(
    {
        "All runs": partial(manage_tab.show, runs),
        "Import": import_tab.show,
        "Leaderboard": partial(leaderboard_tab.show, runs),
        "Assignments": partial(assignment_tab.show, runs),
        "Bin": bin_tab.show,
    },
    key="part",
)
