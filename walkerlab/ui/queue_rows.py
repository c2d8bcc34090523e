"""The queue as it is shown: a row for each job, with its place and its buttons."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.scheduling.scheduler import SCHEDULER
from walkerlab.training.duration import in_words, seconds_left
from walkerlab.ui import actions, cached
from walkerlab.ui.layout import plain
from walkerlab.ui.visitors import visitor


def in_queue_order(runs: Sequence[Run]) -> list[Run]:
    """The runs that are training or waiting, those of studies and other programs last."""
    places = {job.path: place for place, job in enumerate(cached.queue().jobs())}
    active = [run for run in runs if run.is_active]
    return sorted(active, key=lambda run: places.get(run.path, len(places)))


def run_row(run: Run) -> None:
    done, state = run.counters, "starting"
    if run.status == "running":
        state = f"{done.steps:,} steps · about {in_words(seconds_left(run))} left"
    row(run.path, run.name, run.checkpoint.plan.progress(done), state)


def row(path: Path, title: str, share: float | None, state: str) -> None:
    """`state` is what to say once the job has started."""
    queue, who = cached.queue(), visitor()
    jobs = queue.jobs()
    job = next((job for job in jobs if job.path == path), None)
    waits = job is not None and job.waits
    if job and waits:
        ahead = jobs[: jobs.index(job)]
        wait = in_words(sum(other.seconds for other in ahead) / SCHEDULER.cores)
        state = f"waiting, number {len(ahead) + 1} in the queue · "
        state += "the queue is paused" if queue.is_paused else f"starts in about {wait}"
    whose = f" ({plain(job.visitor.name)})" if job and job.visitor.name else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        text = f"**{plain(title)}**{whose} · {state}"
        if share is None:
            st.markdown(text, width="stretch")
        else:
            st.progress(share, text)
        if waits and who.is_host:
            meaning = "Next in line, even while the queue is paused."
            st.button("Go first", f"first {path.name}", meaning, queue.put_first, (path,))
        if who.is_host or (job and who.may_change(job.visitor.key)):
            # As a callback, it counts even if the poll that draws it is cut short by a change.
            st.button(
                "Cancel" if waits else "Stop",
                key=f"stop {path.name}",
                icon=":material/stop:",
                on_click=queue.stop,
                args=(path, who),
                disabled=job is None,
                help=None if job else "A study or another program runs this; stop it there.",
            )


def pause_switch() -> None:
    queue = cached.queue()
    if visitor().is_host and actions.button(
        "Let the queue go on" if queue.is_paused else "Pause the queue",
        "",
        icon=":material/play_arrow:" if queue.is_paused else ":material/pause:",
        help="While it is paused, jobs in training go on and no other starts.",
    ):
        queue.pause(not queue.is_paused)
        st.rerun()
    if queue.is_paused:
        st.badge("The queue is paused", color="orange")


def trouble(path: Path, message: str = "") -> None:
    if message := cached.queue().failures.get(path, message):
        st.error(plain(message), icon=":material/error:")
