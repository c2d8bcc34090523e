"""Runs as they train. Everything here is read from their folders."""

from collections.abc import Callable, Sequence

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.training.duration import in_words, seconds_left
from walkerlab.ui import cached, pickers, player
from walkerlab.ui.layout import chart, errors_shown, plain
from walkerlab.views.learning_charts import HOW_TO_READ, reward_curves

POLL_SECONDS = 1.5


def follow(runs: Sequence[Run], show: Callable[[list[Run]], None]) -> None:
    """Show the runs, and again at each poll for as long as any is queued or training."""

    @st.fragment(run_every=POLL_SECONDS if any(run.is_active for run in runs) else None)
    def poll() -> None:
        with errors_shown():
            now = [Run.open(run.path) if run.is_active else run for run in runs]
            if [run.is_active for run in now] != [run.is_active for run in runs]:
                st.rerun()
            show(now)

    poll()


def in_queue_order(runs: Sequence[Run]) -> list[Run]:
    """The runs that are training or waiting, those of other processes last."""
    places = {path: place for place, path in enumerate(cached.queue().paths())}
    active = [run for run in runs if run.is_active]
    return sorted(active, key=lambda run: places.get(run.path, len(places)))


def featured(runs: Sequence[Run]) -> list[Run]:
    """The queue; or else the run last seen training, the newest, or an example."""
    if active := in_queue_order(runs):
        st.session_state["last_trained"] = active[0].id
        return active
    last = st.session_state.get("last_trained")
    last_seen = [
        run for run in runs if run.id == last and (run.has_actor or run.checkpoint.message)
    ]
    return [*last_seen, *(run for run in runs if run.has_actor)][:1]


def stage(runs: list[Run]) -> None:
    """The first run's walker and curve, with the others waiting below."""
    run = runs[0]
    if run.is_active:
        queue_row(run)
    else:
        _result_row(run)
    with st.container(height=player.PREVIEW_HEIGHT, border=False):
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
        queue_row(waiting)


def queue_row(run: Run) -> None:
    done, running = run.counters, run.status == "running"
    state = "waiting" if run.path != [*cached.queue().paths(), None][0] else "starting"
    if running:
        state = f"{done.steps:,} steps · about {in_words(seconds_left(run))} left"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(run.checkpoint.plan.progress(done), f"**{plain(run.name)}** · {state}")
        elsewhere = run.path not in cached.queue().paths()
        st.button(
            "Stop" if running else "Cancel",
            key=f"stop-{run.id}",
            icon=":material/stop:",
            on_click=cached.queue().stop,
            args=(run.path,),
            disabled=elsewhere,
            help="Another program is training this run; stop it there." if elsewhere else None,
        )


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
    if run.checkpoint.message:
        st.error(plain(run.checkpoint.message))
