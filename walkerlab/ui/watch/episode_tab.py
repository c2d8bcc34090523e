"""The GIF and the paper's Figures 3 and 4."""

from functools import partial

import streamlit as st

from walkerlab.episode import Episode
from walkerlab.runs.run import Run
from walkerlab.tasks import get_task
from walkerlab.ui import cached, scores
from walkerlab.ui.downloads import download, figure_downloads
from walkerlab.ui.layout import chart
from walkerlab.views import files
from walkerlab.views.episode_charts import KEYS, TITLES, Quantity, joint_traces, traces_file, window
from walkerlab.views.tables import outcome_of


def show(recording: cached.Recording, name: str, run: Run | None, actor: str | int) -> None:
    episode = recording.episode
    picture, numbers = st.columns([3, 1], gap="medium")
    # The GIF is made last, while the browser draws the plots.
    gif_place = picture.empty()
    gif_place.container(height=300, border=False)
    with picture.container(horizontal=True):
        download("GIF", partial(cached.gif, recording, name), files.GIF)
        download("CSV", partial(files.csv_of, episode), files.CSV)
        download("Episode file", episode.to_bytes, files.RECORD)
    with numbers:
        st.metric("Reward on this terrain", f"{episode.total_reward:.1f}")
        st.metric("Outcome", outcome_of(episode).capitalize())
        st.metric("Distance", f"{episode.distance:.1f} m")
        score = scores.score_metric(run, actor) if run else None
    scores.obstacle_table(score)
    strip_place = st.container()
    for column, quantity in zip(st.columns(2), TITLES, strict=True):
        with column:
            _traces(recording, name, quantity)
    st.caption(torque_note(episode))
    with strip_place:
        _strip(recording, name)
    gif_place.image(cached.gif(recording, name), width="stretch", alt="The walker on this terrain")


@st.fragment
def _traces(recording: cached.Recording, name: str, quantity: Quantity) -> None:
    st.subheader(TITLES[quantity])
    figure, key = joint_traces(recording.episode, quantity), f"{quantity} {recording.key}"
    dragged = chart(figure, TITLES[quantity], key=key, on_select="rerun").selection
    times = dragged.get("window", {}).get("time")
    st.caption(f"Drag the window in the top plot. {KEYS[quantity]}")
    shown = (min(times), max(times)) if times else None
    for_files = partial(traces_file, recording.episode, quantity, name, shown)
    figure_downloads(for_files, files.FIGURE_4[quantity])


def torque_note(episode: Episode) -> str:
    repeat, dt = episode.setup.action_repeat, episode.setup.dt
    held = f"Each action is held for {repeat * dt:.2f} s ({repeat} × {dt} s)."
    if get_task(episode.setup.world).has_direct_torques:
        return f"An action sets its motor's torque directly. {held}"
    return (
        "An action sets a motor's direction and the most torque that it may use. Once the joint "
        "turns at the motor's top speed it needs less, and may even brake, so the applied torque "
        f"differs. {held}"
    )


@st.fragment
def _strip(recording: cached.Recording, name: str) -> None:
    st.subheader("Figure 3. Frame by frame")
    place, duration = st.empty(), recording.episode.duration
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = float(window(recording.episode)[0])
        start = st.slider("From second", 0.0, duration, first, 0.1, "%.1f", width=320)
        png = cached.strip(recording, name, start)
        download("PNG", png, files.FIGURE_3)
    place.image(png, width="stretch", alt="Eight frames of the walk, each with its time")
