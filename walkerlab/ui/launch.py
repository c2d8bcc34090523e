"""The buttons that start training."""

from collections.abc import Sequence

import streamlit as st

from walkerlab.presets import PAPER_NOISE_LEVELS
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.training.duration import expected_seconds, in_words
from walkerlab.ui import cached, pickers
from walkerlab.ui.layout import errors_shown

ASK_FIRST_SECONDS = 300


def buttons(settings: Settings, earlier: Sequence[Run]) -> None:
    _button("Train", [settings], earlier, type="primary", icon=":material/play_arrow:")
    if settings.uses("noise_std"):
        trio = [settings.changed(noise_std=x, noise_schedule="fixed") for x in PAPER_NOISE_LEVELS]
        meaning = (
            "Three runs with the noise fixed at 0.25, 0.50 and 0.75, and all else as set here."
        )
        _button("Paper's experiment", trio, earlier, icon=":material/science:", help=meaning)


def _button(label: str, batch: list[Settings], earlier: Sequence[Run], **look: str) -> None:
    seconds = sum(expected_seconds(settings, earlier) for settings in batch)
    text = f"{label} · about {in_words(seconds)}"
    if st.button(text, key=label, width="stretch", **look):  # type: ignore[arg-type]
        if seconds > ASK_FIRST_SECONDS:
            _ask_first(batch, seconds)
        else:
            _start(batch)


@st.dialog("This is a long one")
def _ask_first(batch: list[Settings], seconds: float) -> None:
    st.write(
        f"It will take about **{in_words(seconds)}**, and later runs will wait for it. "
        "You can stop it at any time and resume it later."
    )
    with st.container(horizontal=True):
        if st.button("Start anyway", type="primary"):
            _start(batch)
        if st.button("Not now"):
            st.rerun()


def _start(batch: list[Settings]) -> None:
    with errors_shown():
        runs = [cached.queue().train(Store(), settings) for settings in batch]
        if len(runs) > 1:
            pickers.go_to_compare(runs)
        st.rerun()
