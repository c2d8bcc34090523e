"""Buttons that change something, and the dialogs that they open."""

from collections.abc import Callable
from typing import Any

import streamlit as st

from walkerlab.ui import links
from walkerlab.ui.layout import errors_shown


def button(label: str, target: str, **look: Any) -> bool:
    """Whether it was pressed for `target`: the id of what it acts on, as it was on the screen."""
    pressed = st.button(label, f"{label.partition(' · ')[0]} {target}", **look)
    if pressed and links.was_reset():
        st.toast("Nothing was done, because a choice on this page had changed.", duration="long")
        return False
    return pressed


def open_dialog(title: str, show: Callable[[], None]) -> None:
    """It stays open while the page behind it is drawn again, as it is when any job ends."""
    st.session_state["dialog"] = (title, show)


def close_dialog() -> None:
    st.session_state.pop("dialog", None)


def confirm(title: str, question: str, yes: str, no: str, act: Callable[[], object]) -> None:
    def show() -> None:
        st.write(question)
        with st.container(horizontal=True):
            agreed, refused = st.button(yes, type="primary"), st.button(no)
        if (agreed or refused) and st.session_state.pop("dialog", None):  # so only once
            if agreed:
                act()
            st.rerun()

    open_dialog(title, show)


def show_dialog() -> None:
    if "dialog" in st.session_state:
        title, show = st.session_state["dialog"]
        st.dialog(title, on_dismiss=close_dialog)(errors_shown()(show))()
