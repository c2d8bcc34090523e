"""What happens around every page: the menu, its address, its dialog and its errors."""

import json
from functools import cache
from pathlib import Path

import streamlit as st

from walkerlab.ui import actions, gate, links, top_bar
from walkerlab.ui.layout import PAGES, errors_shown
from walkerlab.ui.visitors import visitor


def show_page() -> None:
    # The icon comes first, or the browser would fetch each page's from a font service.
    st.set_page_config(page_icon="🦿", layout="wide")
    pages = [st.Page(page.file, title=title, icon=page.icon) for title, page in PAGES.items()]
    page = st.navigation(pages, position="top")
    st.set_page_config(f"{page.title} · walkerlab")
    if links.arrive(page.title):
        actions.close_dialog()
    top_bar.show(page.title)
    with errors_shown():
        page.run()
    actions.show_dialog()
    state = {
        "page": page.url_path,
        "pages": [other.url_path for other in pages],
        "query": links.leave(),  # percent-encoded, so no user's text can end the script
        "visit": links.visit(),
        "visitor": visitor().key,
        "ask": gate.WHO,
    }
    st.html(f"<script>({_script()})({json.dumps(state)})</script>", unsafe_allow_javascript=True)


@cache
def _script() -> str:
    return Path(__file__).with_name("page.js").read_text("utf-8")
