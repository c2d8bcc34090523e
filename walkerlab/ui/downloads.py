"""Buttons that hand over a file."""

import itertools
import mimetypes
from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit import runtime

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
    table: pd.DataFrame, stem: str, columns: dict[str, Any] | None = None, **look: Any
) -> None:
    counts = table.select_dtypes(int).columns.difference(["Seed"])
    with_commas = dict.fromkeys(counts, st.column_config.NumberColumn(format="%,d"))
    st.dataframe(
        table, hide_index=True, column_config=with_commas | (columns or {}), placeholder="–", **look
    )
    download("CSV", partial(spreadsheet, table), f"{stem}.csv")


def figure_downloads(figure: Figure, stem: str) -> None:
    with st.container(horizontal=True, width="content"):
        download("PNG", figure.png, f"{stem}.png")
        download("SVG", figure.svg, f"{stem}.svg")
        download("PDF", figure.pdf, f"{stem}.pdf")


def _made_and_kept(make: Callable[[], bytes], file_name: str, kind: str) -> bytes:
    """Streamlit drops such a file after any two runs of any page, often before it is fetched."""
    data, files = make(), runtime.get_instance().media_file_mgr
    files.add(data, kind, f"download {next(_places)}", file_name, is_for_static_download=True)
    return data
