"""Renaming, resuming and deleting a run."""

import streamlit as st

from walkerlab.runs.names import MAX_NAME_LENGTH
from walkerlab.runs.plan import RESTART_RATE_SHARE
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.ui import cached
from walkerlab.ui.layout import errors_shown, plain
from walkerlab.ui.settings_form import budget


def rename(run: Run) -> None:
    name = st.text_input("New name", run.name, MAX_NAME_LENGTH, key=f"name-{run.id}")
    if st.button("Rename", icon=":material/edit:"):
        with errors_shown():
            Store().rename(run, name)
            st.session_state["just_renamed"] = name
            st.rerun()


def keep_renamed_run_chosen() -> None:
    """Call before the picker: its value cannot be set once it is drawn."""
    if name := st.session_state.pop("just_renamed", None):
        st.session_state["run"] = name


def resume(run: Run) -> None:
    if not run.can_resume:
        st.caption("This run holds only logs and actors, so it cannot resume.")
        return
    more = {}
    if run.status == "finished":
        with st.container(horizontal=True):
            more = budget(*run.settings.budget, key="more")
        st.caption(f"Learning rates restart at {RESTART_RATE_SHARE:.0%} of their first value.")
    else:
        st.caption(f"{run.checkpoint.plan.progress(run.counters):.0%} of its budget is spent.")
    label = "Train more" if more else "Resume"
    if st.button(label, icon=":material/play_arrow:", disabled=run.is_active):
        with errors_shown():
            cached.queue().resume(run, **more)
            st.rerun()


def delete(run: Run) -> None:
    st.caption("Stop it first." if run.is_active else "Removes the run's folder from the disk.")
    if st.button("Delete", icon=":material/delete:", disabled=run.is_active):
        _confirm_delete(run)


@st.dialog("Delete this run?")
def _confirm_delete(run: Run) -> None:
    st.write(f"**{plain(run.name)}** and its actors will be gone for good.")
    with st.container(horizontal=True):
        if st.button("Delete for good", type="primary"):
            with errors_shown():
                Store().delete(run)
                st.rerun()
        if st.button("Keep it"):
            st.rerun()
