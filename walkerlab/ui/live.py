"""Runs as they train. Everything here is read from their folders."""

from collections.abc import Callable, Sequence

import streamlit as st

from walkerlab.critic import Critic
from walkerlab.evaluation.crowd import ROBOTS
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.training.duration import time_taken
from walkerlab.ui import actions, cached, health, pickers, player, queue_rows
from walkerlab.ui.layout import chart, errors_shown, is_presenting, plain
from walkerlab.ui.visitors import visitor
from walkerlab.views.learning_charts import HOW_TO_READ, reward_curves

POLL_SECONDS = 1.5
WAITING_POLL_SECONDS = 5.0  # most of a class is waiting, and each poll slows the run in training


def poll[Seen](
    seconds: float | None,
    first: Seen,
    look: Callable[[], Seen],
    state: Callable[[Seen], object],
    show: Callable[[Seen], None],
) -> None:
    """Show `first`, then what each `look` finds. A change of `state` draws the whole page anew.

    `show` must offer no download. Streamlit forgets a download's function each time that it draws
    the button again, so a click that crosses a poll would fail.
    """
    unshown, before = [first], state(first)

    @st.fragment(run_every=seconds)
    def polled() -> None:
        with errors_shown():
            if unshown:  # never start again from here: the rest of the page may hold a click
                show(unshown.pop())
            elif state(now := look()) == before:
                show(now)
            else:
                st.rerun()

    polled()


def follow(runs: list[Run], show: Callable[[list[Run]], None]) -> None:
    """Show the runs, and again at each poll for as long as any is queued or training."""
    pace = _pace(runs) if any(run.is_active for run in runs) else None
    poll(pace, runs, lambda: by_now(runs), lambda now: [run.status for run in now], show)


def by_now(runs: list[Run]) -> list[Run]:
    return [run.reopened() if run.is_active else run for run in runs]


def queue_card(runs: list[Run]) -> None:
    """The whole queue, which is watched even while it is empty."""

    def state(now: list[Run]) -> object:
        return [run.path for run in now if run.is_active], {*cached.queue().jobs()}

    poll(_pace(runs), runs, Store().runs, state, _show_queue)


def _show_queue(runs: list[Run]) -> None:
    jobs, by_path = cached.queue().jobs(), {run.path: run for run in runs if run.is_active}
    if not (jobs or by_path):
        return
    with st.card("Queue"):
        for job in jobs:
            if job.study:
                queue_rows.row(job.path, job.study.title, None, "a study; its runs are below")
            elif job.path in by_path:
                queue_rows.run_row(by_path.pop(job.path))
        for run in by_path.values():
            queue_rows.run_row(run)


def _pace(runs: Sequence[Run]) -> float:
    who = visitor()
    is_their_turn = any(r.status == "running" and r.identity.owner == who.key for r in runs)
    return POLL_SECONDS if who.is_host or is_their_turn else WAITING_POLL_SECONDS


def featured(runs: Sequence[Run], task: str) -> list[Run]:
    """The visitor's queue; or else their run last seen training, their newest, or an example."""
    who = visitor()
    examples = [run for run in runs if run.is_example and run.settings.task == task]
    runs = [run for run in runs if not run.is_example and who.may_change(run.identity.owner)]
    if active := queue_rows.in_queue_order(runs):
        st.session_state["last_trained"] = active[0].id
        return active
    last, failures = st.session_state.get("last_trained"), cached.queue().failures
    last_seen = [
        run
        for run in runs
        if run.id == last and (run.has_actor or run.checkpoint.message or run.path in failures)
    ]
    return [*last_seen, *(run for run in runs if run.has_actor), *examples][:1]


def stage(runs: list[Run], chosen_noise: float | None) -> None:
    """The first run's walker and curve, with the others waiting below."""
    run = runs[0]
    if run.is_active:
        queue_rows.run_row(run)
    else:
        _result_row(run)
    if is_presenting():
        robot, plot = st.columns(2)
    else:
        robot, plot = st.container(height=player.PREVIEW_HEIGHT, border=False), st.container()
    with robot, errors_shown():
        if run.has_actor:
            _preview(run, chosen_noise)
    curve = cached.of_runs(reward_curves, [run], run.checkpoint.plan.unit, height=310, live=True)
    with plot:
        chart(curve, "Reward of each training episode")
    if not (run.is_active or run.is_example):
        health.show_diagnosis(run)
    st.caption(HOW_TO_READ)
    for waiting in runs[1:]:
        queue_rows.run_row(waiting)


def newest_actor(run: Run) -> str | int:
    """To show: while it trains, its last snapshot."""
    return run.snapshots[-1].steps if run.is_active and run.snapshots else "best"


def _preview(run: Run, chosen_noise: float | None) -> None:
    """A run in training shows its own noise. Any other shows the noise that the form is set to."""
    actor = newest_actor(run)
    noise = run.critic(actor) if run.is_active or chosen_noise is None else chosen_noise
    json, falls = cached.preview(run, actor, noise)
    caption = f"{pickers.actor_label(actor)}, without noise"
    if noise is not None:
        size = noise.noise_std.mean() if isinstance(noise, Critic) else noise
        caption += f"\nFaint: {ROBOTS} robots with noise {size:.2f}"
        caption += f", of which {falls} fall" if falls else ""
    player.preview(json, caption, may_fill=True)


def _result_row(run: Run) -> None:
    done = run.counters
    state = "an example" if run.is_example else run.condition
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{plain(run.name)}** · {state} · {done.steps:,} steps in {plain(time_taken(run))}",
            width="stretch",
        )
        if run.has_actor and actions.button("Watch it", run.id, icon=":material/directions_walk:"):
            pickers.go_to_watch(run)
    queue_rows.trouble(run.path, run.checkpoint.message)
