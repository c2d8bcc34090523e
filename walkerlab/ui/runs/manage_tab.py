"""Every run; and exporting, renaming, resuming and deleting one."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from walkerlab.runs.names import MAX_NAME_LENGTH, MAX_NOTES_LENGTH
from walkerlab.runs.plan import RESTART_RATE_SHARE
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import choices
from walkerlab.training.duration import seconds_to_resume
from walkerlab.ui import actions, cached, launch, links, pickers, queue_rows
from walkerlab.ui.downloads import table_with_csv
from walkerlab.ui.export import export_run_button
from walkerlab.ui.layout import errors_shown, plain
from walkerlab.ui.runs import bin_tab
from walkerlab.ui.setting_widgets import budget
from walkerlab.ui.visitors import visitor
from walkerlab.views import tables


def show(runs: Sequence[Run]) -> None:
    # A deleted run stays chosen, so that no button here ever moves on to another run.
    binned = [run for run in bin_tab.own_binned() if run.id in links.chosen("run")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = pickers.run([*runs, *binned])
        if run in binned:
            bin_tab.restore_button(run)
        elif run.has_actor:
            _uses(run)
    queue_rows.trouble(run.path, run.checkpoint.message)
    if run.is_example:
        st.info("Examples are read-only. They hold only logs and actors, so they cannot resume.")
    elif not visitor().may_change(run.identity.owner):
        st.info(
            "This run is not yours, so you can watch, compare and export it, but not change it."
        )
    else:
        cards = {"Name and notes": _rename, "Resume": _resume, "Delete": _delete}
        if run in binned:
            cards = {"Name and notes": _rename, "In the bin": _say_binned}
        for column, (title, action) in zip(st.columns(3), cards.items(), strict=False):
            with column.card(title), errors_shown():
                action(run)
    listed = [run for run in pickers.own_first(runs) if not run.is_in_shipped_study]
    table_with_csv(tables.overview(listed), "runs")


def _uses(run: Run) -> None:
    if actions.button("Watch it", run.id, icon=":material/directions_walk:"):
        pickers.go_to_watch(run)
    if not run.is_in_shipped_study and run.settings.algo in choices("algo"):
        meaning = "Open Train, set to start a new run from this one's best actor."
        if actions.button("Train from it", run.id, icon=":material/fork_right:", help=meaning):
            pickers.go_to_train(run)
    export_run_button(run)


def _rename(run: Run) -> None:
    """Saves only what was typed here, so that it undoes nothing that another tab has saved."""
    key = f"labels {run.id} {links.visit()}"
    now = {"name": run.name, "notes": run.identity.notes}
    shown = st.session_state.setdefault(key, now)
    with st.form(key + " form", border=False):
        name = st.text_input("Name", shown["name"], MAX_NAME_LENGTH)
        notes = st.text_area("Notes", shown["notes"], 68, MAX_NOTES_LENGTH)
        if st.form_submit_button("Save", icon=":material/edit:"):
            typed = {"name": name, "notes": notes}
            Store().rename(run, **now | {k: v for k, v in typed.items() if v != shown[k]})
            del st.session_state[key]
            st.toast("Saved.")
            st.rerun()


def _resume(run: Run) -> None:
    if not run.can_resume:
        why = "is damaged" if run.status == "damaged" else "holds only logs and actors"
        st.caption(f"This run {why}, so it cannot resume.")
        return
    more = {}
    if run.status == "finished":
        with st.container(horizontal=True):
            more = budget(*run.settings.limit, key=f"more-{run.id}")
        st.caption(f"Learning rates restart at {RESTART_RATE_SHARE:.0%} of their first value.")
    elif run.is_active:
        st.caption("It is in the queue.")
        return
    else:
        st.caption(f"{run.checkpoint.plan.progress(run.counters):.0%} of its budget is spent.")
    start = partial(cached.queue().resume, run, visitor(), **more)
    launch.timed_button(
        "Train more" if more else "Resume", run.id, seconds_to_resume(run, **more), start
    )


def _delete(run: Run) -> None:
    st.caption("Stop it first." if run.is_active else "It goes to the bin, and can be restored.")
    if actions.button("Delete", run.id, icon=":material/delete:", disabled=run.is_active):
        Store().delete(run)
        st.rerun()


def _say_binned(run: Run) -> None:
    st.write(f"**{plain(run.name)}** has been deleted. Restore it to use it or to save changes.")
