"""Deleted runs, until they are restored or erased."""

from functools import partial

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.ui import actions
from walkerlab.ui.layout import plain
from walkerlab.ui.visitors import visitor


def show() -> None:
    if not (runs := own_binned()):
        st.info("The bin is empty.")
        return
    for run in runs:
        with st.container(horizontal=True, vertical_alignment="center"):
            restore_button(run)
            st.markdown(f"**{plain(run.name)}** · {run.checkpoint.counters.steps:,} steps")
    if st.button("Empty the bin", icon=":material/delete_forever:"):
        question = f"{len(runs)} of your runs will be erased permanently."
        actions.confirm(
            "Empty the bin?", question, "Erase permanently", "Keep them", partial(_erase, runs)
        )


def own_binned() -> list[Run]:
    return [run for run in Store().binned() if visitor().may_change(run.identity.owner)]


def restore_button(run: Run) -> None:
    if actions.button("Restore", run.id, icon=":material/restore_from_trash:"):
        Store().restore(run)
        st.rerun()


def _erase(runs: list[Run]) -> None:
    for run in runs:
        Store().erase(run)
