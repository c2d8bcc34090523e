"""Deleted runs, until they are restored or erased."""

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.ui.entrance import visitor
from walkerlab.ui.layout import errors_shown, plain


def show() -> None:
    runs = [run for run in Store().binned() if visitor().may_change(run.identity.owner)]
    if not runs:
        st.info("The bin is empty.")
        return
    for run in runs:
        with st.container(horizontal=True, vertical_alignment="center"):
            if st.button("Restore", f"restore-{run.id}", icon=":material/restore_from_trash:"):
                Store().restore(run)
                st.rerun()
            st.markdown(f"**{plain(run.name)}** · {run.checkpoint.counters.steps:,} steps")
    if st.button("Empty the bin", icon=":material/delete_forever:"):
        _confirm(runs)


@st.dialog("Empty the bin?")
def _confirm(runs: list[Run]) -> None:
    st.write(f"{len(runs)} of your runs will be gone for good.")
    with st.container(horizontal=True):
        if st.button("Erase for good", type="primary"):
            with errors_shown():
                for run in runs:
                    Store().erase(run)
                st.rerun()
        if st.button("Keep them"):
            st.rerun()
