"""Beside the menu on every page: the page's terms, and the switch for the presentation view."""

from pathlib import Path

import streamlit as st

from walkerlab.lessons.glossary import ON_PAGE, defined
from walkerlab.ui.layout import PRESENTING

STYLE = Path(__file__).with_name("page.css")


def show(page: str) -> None:
    st.html(STYLE)
    with st.container(key="top-bar", horizontal=True, vertical_alignment="center", width="content"):
        terms = st.popover("Terms", type="tertiary", key="terms", on_change="rerun")
        if terms.open:
            terms.markdown(defined(ON_PAGE[page]))
        st.toggle("Present", key=PRESENTING)
