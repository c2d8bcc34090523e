"""The queue, and every run on the disk."""

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.ui import live, manage, pickers
from walkerlab.ui.layout import open_page, plain
from walkerlab.views import tables

open_page("Runs")
store = Store()
runs, problems = store.scan()

st.title("Runs")
st.caption(f"Stored in {plain(str(store.folder))}. Set `WALKERLAB_RUNS` to use another folder.")
for problem in problems:
    st.warning(plain(problem))


def show_queue(active: list[Run]) -> None:
    for run in active:
        live.queue_row(run)


if queued := live.in_queue_order(runs):
    with st.card("Queue"):
        live.follow(queued, show_queue)

st.dataframe(tables.overview(runs), hide_index=True)

manage.keep_renamed_run_chosen()
with st.container(horizontal=True, vertical_alignment="bottom"):
    run = pickers.run(runs)
    if st.button("Watch it", icon=":material/directions_walk:", disabled=not run.has_actor):
        pickers.go_to_watch(run)
if run.checkpoint.message:
    st.error(plain(run.checkpoint.message))
if run.is_example:
    st.info("Examples are read-only. They hold only logs and actors, so they cannot resume.")
else:
    actions = {"Rename": manage.rename, "Resume": manage.resume, "Delete": manage.delete}
    for column, (title, action) in zip(st.columns(3), actions.items(), strict=True):
        with column.card(title):
            action(run)
