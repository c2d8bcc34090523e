"""What every page shares: the menu, and a way of showing charts, errors and users' text."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from walkerlab.errors import LabError, explained
from walkerlab.paths import HOME
from walkerlab.views.figure import Figure
from walkerlab.views.presentation import presented

PRESENTING = "presenting"  # the key of the switch, which page.css and page.js also know


class Page(NamedTuple):
    file: Path
    icon: str


PAGES = {
    "Train": Page(HOME / "pages" / "train.py", ":material/play_circle:"),
    "Build": Page(HOME / "pages" / "build.py", ":material/construction:"),
    "Watch": Page(HOME / "pages" / "watch.py", ":material/directions_walk:"),
    "Compare": Page(HOME / "pages" / "compare.py", ":material/monitoring:"),
    "Studies": Page(HOME / "pages" / "studies.py", ":material/science:"),
    "Learn": Page(HOME / "pages" / "learn.py", ":material/school:"),
    "Runs": Page(HOME / "pages" / "runs.py", ":material/folder_open:"),
}


def plain(text: str) -> str:
    """Text that Markdown shows as typed. A zero-width space defuses emoji codes and bare links."""
    escaped = re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", text)
    return re.sub(r"([:@]|www|\\-(?=\\[->]))", "\\1\u200b", escaped)


def is_presenting() -> bool:
    return bool(st.session_state.get(PRESENTING))


def chart(figure: Figure, alt: str, **more: Any) -> Any:
    figure = presented(figure) if is_presenting() else figure
    spec = figure.spec | {"datasets": dict(figure.arrow)}
    return st.vega_lite_chart(spec, width="stretch", alt=alt, **more)


def table(rows: pd.DataFrame, columns: dict[str, Any] | None = None, **look: Any) -> None:
    counts = rows.select_dtypes(int).columns.difference(["Seed"])
    with_commas = dict.fromkeys(counts, st.column_config.NumberColumn(format="%,d"))
    st.dataframe(
        rows, hide_index=True, column_config=with_commas | (columns or {}), placeholder="–", **look
    )


@contextmanager
def progress_bar(text: str) -> Iterator[Callable[[float], object]]:
    bar = st.progress(0.0, text)
    try:
        yield lambda share: bar.progress(share, text)
    finally:
        bar.empty()


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except (LabError, OSError) as error:
        st.error(plain(explained(error)), icon=":material/error:")
