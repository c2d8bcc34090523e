"""What every page shares: its frame, its way of showing charts, errors and users' text."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from walkerlab.errors import LabError, explained
from walkerlab.views.figure import Figure
from walkerlab.views.tables import spreadsheet


class Page(NamedTuple):
    file: str
    icon: str


PAGES = {
    "Train": Page("pages/train.py", ":material/play_circle:"),
    "Watch": Page("pages/watch.py", ":material/directions_walk:"),
    "Compare": Page("pages/compare.py", ":material/monitoring:"),
    "Studies": Page("pages/studies.py", ":material/science:"),
    "Learn": Page("pages/learn.py", ":material/school:"),
    "Runs": Page("pages/runs.py", ":material/folder_open:"),
}


def navigation() -> st.Page:
    # The icon comes first, or the browser would fetch each page's from a font service.
    st.set_page_config(page_icon="🦿", layout="wide")
    st.session_state["has_navigation"] = True
    pages = [st.Page(page.file, title=title, icon=page.icon) for title, page in PAGES.items()]
    return st.navigation(pages, position="top")


def plain(text: str) -> str:
    """Text that Markdown shows as typed. A zero-width space defuses emoji codes and bare links."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    return re.sub(r"([:@]|www|\\-(?=\\[->]))", "\\1\u200b", escaped)


def chart(figure: Figure, alt: str) -> None:
    st.vega_lite_chart(figure.spec | {"datasets": dict(figure.datasets)}, width="stretch", alt=alt)


def download(label: str, make: object, file_name: str, **more: Any) -> None:
    """`make` runs only when the button is clicked."""
    more.setdefault("size", "small")
    st.download_button(
        label,
        make,  # type: ignore[arg-type]
        file_name,
        key=f"download-{file_name}",
        on_click="ignore",
        icon=":material/download:",
        **more,
    )


def table_with_csv(table: pd.DataFrame, stem: str, **look: Any) -> None:
    st.dataframe(table, hide_index=True, **look)
    download("CSV", partial(spreadsheet, table), f"{stem}.csv")


def figure_downloads(figure: Figure, stem: str) -> None:
    with st.container(horizontal=True):
        download("PNG", figure.png, f"{stem}.png")
        download("SVG", figure.svg, f"{stem}.svg")


def tabs(views: Mapping[str, Callable[[], object]], key: str) -> None:
    """Only the open tab is drawn, and a link names it."""
    made = st.tabs(list(views), key=key, bind="query-params", on_change="rerun")
    for tab, show in zip(made, views.values(), strict=True):
        if tab.open:
            with tab, errors_shown():
                show()


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except (LabError, OSError) as error:
        st.error(plain(explained(error)), icon=":material/error:")
