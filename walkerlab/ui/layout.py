"""What every page shares: its frame, its way of showing charts, errors and users' text."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import streamlit as st

from walkerlab.errors import LabError
from walkerlab.views.figure import Figure


class Page(NamedTuple):
    file: str  # its stem differs from its address, or a cold link would skip app.py
    icon: str


PAGES = {
    "Train": Page("pages/train_page.py", ":material/play_circle:"),
    "Watch": Page("pages/watch_page.py", ":material/directions_walk:"),
    "Compare": Page("pages/compare_page.py", ":material/monitoring:"),
    "Runs": Page("pages/runs_page.py", ":material/folder_open:"),
}


def open_page(title: str = "") -> None:
    st.set_page_config(f"{title} · walkerlab" if title else None, "🦿", layout="wide")


def plain(text: str) -> str:
    """Text that Markdown shows as typed. A zero-width space defuses emoji codes and bare links."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    return re.sub(r"([:@]|www|\\-(?=\\[->]))", "\\1\u200b", escaped)


def chart(figure: Figure, alt: str) -> None:
    st.vega_lite_chart(figure.spec | {"datasets": dict(figure.datasets)}, width="stretch", alt=alt)


def download(label: str, make: object, file_name: str) -> None:
    """`make` runs only when the button is clicked."""
    st.download_button(
        label,
        make,  # type: ignore[arg-type]
        file_name,
        key=f"download-{file_name}",
        on_click="ignore",
        icon=":material/download:",
        size="small",
    )


def figure_downloads(figure: Figure, stem: str) -> None:
    with st.container(horizontal=True):
        download("PNG", figure.png, f"{stem}.png")
        download("SVG", figure.svg, f"{stem}.svg")


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except (LabError, OSError) as error:
        st.error(plain(str(error)), icon=":material/error:")
