"""Runs as they train. Everything here is read from their folders."""

from collections.abc import Callable, Sequence

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.ui import cached, pickers, player, queue_rows
from walkerlab.ui.entrance import visitor
from walkerlab.ui.layout import chart, errors_shown, plain
from walkerlab.views.learning_charts import HOW_TO_READ, reward_curves

POLL_SECONDS = 1.5
WAITING_POLL_SECONDS = 5.0  # most of a class is waiting, and each poll slows the run in training


def follow(runs: Sequence[Run], show: Callable[[list[Run]], None]) -> None:
    """Show the runs, and again at each poll for as long as any is queued or training."""
    statuses = [run.status for run in runs]
    pace = POLL_SECONDS if "running" in statuses or visitor().is_host else WAITING_POLL_SECONDS

    @st.fragment(run_every=pace if any(run.is_active for run in runs) else None)
    def poll() -> None:
        with errors_shown():
            now = [Run.open(run.path) if run.is_active else run for run in runs]
            if [run.status for run in now] != statuses:
                st.rerun()
            show(now)

    poll()


def featured(runs: Sequence[Run]) -> list[Run]:
    """The visitor's queue; or else their run last seen training, their newest, or an example."""
    who = visitor()
    runs = [run for run in runs if run.is_example or who.may_change(run.identity.owner)]
    if active := queue_rows.in_queue_order(runs):
        st.session_state["last_trained"] = active[0].id
        return active
    last, failures = st.session_state.get("last_trained"), cached.queue().failures
    last_seen = [
        run
        for run in runs
        if run.id == last and (run.has_actor or run.checkpoint.message or run.path in failures)
    ]
    return [*last_seen, *(run for run in runs if run.has_actor)][:1]


def stage(runs: list[Run]) -> None:
    """The first run's walker and curve, with the others waiting below."""
    run = runs[0]
    if run.is_active:
        queue_rows.run_row(run)
    else:
        _result_row(run)
    with st.container(height=player.PREVIEW_HEIGHT, border=False), errors_shown():
        if run.has_actor:
            actor = run.snapshots[-1].steps if run.is_active and run.snapshots else "best"
            take = cached.take(
                run, actor, 0, max_steps=cached.PREVIEW_STEPS if run.is_active else None
            )
            player.preview(cached.preview(take), f"{pickers.actor_label(actor)}, without noise")
    curve = reward_curves([run], run.checkpoint.plan.unit, height=310, live=True)
    chart(curve, "Reward of each training episode")
    st.caption(HOW_TO_READ)
    for waiting in runs[1:]:
        queue_rows.run_row(waiting)


def _result_row(run: Run) -> None:
    done = run.counters
    state = "an example" if run.is_example else run.status
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{plain(run.name)}** · {state} · {done.steps:,} steps in {done.seconds:,.0f} s",
            width="stretch",
        )
        if run.has_actor and st.button("Watch it", icon=":material/directions_walk:"):
            pickers.go_to_watch(run)
    queue_rows.trouble(run.path, run.checkpoint.message)
