"""One recorded episode, seen six ways."""

from functools import partial

import streamlit as st

from walkerlab.episode import MAX_FILE_MB
from walkerlab.runs.store import Store
from walkerlab.ui import cached, pickers
from walkerlab.ui.layout import errors_shown, plain
from walkerlab.ui.links import tabs
from walkerlab.ui.watch import (
    disturb_tab,
    episode_tab,
    gait_tab,
    inside_tab,
    replay_tab,
    side_by_side_tab,
)

runs = [run for run in Store().runs() if run.has_actor]

actor: str | int = "best"
with errors_shown():
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title("Watch", width="content")
        if file := st.session_state.get("episode file"):
            run, name = None, file.name
            st.markdown(f"**{plain(name)}**. Remove the file to choose a run again.")
        else:
            run = pickers.run(runs)
            actor, terrain = pickers.actor(run), pickers.terrain()
            name = pickers.walker_name(run, actor)
        with st.popover("Open a file", icon=":material/upload_file:", key="open a file"):
            st.caption("Any policy's episode, from `walkerlab.record(policy).save(path)`.")
            st.file_uploader(
                "Episode file",
                key="episode file",
                label_visibility="collapsed",
                max_upload_size=MAX_FILE_MB,
            )

    if file:
        recording = cached.uploaded(file.getvalue())
    elif run:
        recording = cached.recording(run, actor, terrain)
    episode = recording.episode
    if episode.setup.differences:
        st.markdown(f":red-badge[Altered conditions] {plain(episode.setup.differences)}")

    views = {
        "Episode": partial(episode_tab.show, recording, name, run, actor),
        "Replay": partial(replay_tab.show, recording),
        "Gait": partial(gait_tab.show, episode),
        "Side by side": partial(side_by_side_tab.show, recording, run, actor, runs),
    }
    if run:
        views["Inside"] = partial(inside_tab.show, recording, run, actor)
        views["Disturb"] = partial(disturb_tab.show, episode, run, actor)
    tabs(views, key="view")
