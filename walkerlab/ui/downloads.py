"""Buttons that hand over a file."""

import itertools
import mimetypes
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit import runtime

from walkerlab.ui.layout import table
from walkerlab.views.figure import Figure
from walkerlab.views.tables import spreadsheet

KEPT_FILES = 64  # enough for a whole class to click at once
_places = itertools.cycle(range(KEPT_FILES))


def download(label: str, data: bytes | Callable[[], bytes], file_name: str, **more: Any) -> None:
    """If `data` is a function, it runs only when the button is clicked."""
    kind = mimetypes.guess_type(file_name)[0] or "application/octet-stream"
    more.setdefault("size", "small")
    st.download_button(
        label,
        partial(_made_and_kept, data, file_name, kind) if callable(data) else data,
        file_name,
        kind,
        key=f"download-{file_name}",
        on_click="ignore",
        icon=":material/download:",
        **more,
    )


def table_with_csv(
    rows: pd.DataFrame, stem: str, columns: dict[str, Any] | None = None, **look: Any
) -> None:
    table(rows, columns, **look)
    download("CSV", partial(spreadsheet, rows), f"{stem}.csv")


def figure_downloads(figure: Callable[[], Figure], stem: str) -> None:
    with st.container(horizontal=True, width="content"):
        download("PNG", lambda: figure().png(), f"{stem}.png")
        download("SVG", lambda: figure().svg(), f"{stem}.svg")
        download("PDF", lambda: figure().pdf(), f"{stem}.pdf")


def _made_and_kept(make: Callable[[], bytes], file_name: str, kind: str) -> bytes:
    """Streamlit drops such a file after any two runs of any page, often before it is fetched."""
    data, files = make(), runtime.get_instance().media_file_mgr
    files.add(data, kind, f"download {next(_places)}", file_name, is_for_static_download=True)
    return data
