"""The replay, and where its reward came from."""

import streamlit as st

from walkerlab.ui import cached, player
from walkerlab.ui.layout import chart, plain
from walkerlab.ui.watch.episode_tab import torque_note
from walkerlab.views.episode_charts import reward_so_far, reward_totals

MEANINGS = {
    "progress": "Paid for distance moved forward.",
    "posture": "Charged as the hull tilts, and repaid as it levels.",
    "effort": "Charged for the size of each action.",
    "fall": "Charged once, if the hull touches the ground.",
}


def show(recording: cached.Recording) -> None:
    player.replay(cached.replay([(recording, "", None)]), key="replay")
    st.caption(torque_note(recording.episode))
    st.subheader("Where the reward came from")
    with st.grid(5, min_column_width=130):
        for part, total in reward_totals(recording.episode).items():
            st.metric(plain(part), f"{total:+.2f}", help=MEANINGS.get(part.lower()), border=True)
        st.metric("Their sum", f"{recording.episode.total_reward:.2f}", border=True)
    chart(reward_so_far(recording.episode), "Each part of the reward, summed over time")
