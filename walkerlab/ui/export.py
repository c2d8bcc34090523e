"""The button that makes a bundle."""

from collections.abc import Callable

import streamlit as st

from walkerlab.runs.names import slug
from walkerlab.ui.layout import download, errors_shown


def export_button(name: str, pack: Callable[[], bytes]) -> None:
    if st.button("Export", icon=":material/folder_zip:", help="One zip, to hand in or to keep."):
        _export(name, pack)


@st.dialog("Export")
def _export(name: str, pack: Callable[[], bytes]) -> None:
    """Packed here and not by the download, which could show neither the wait nor an error."""
    with errors_shown():
        with st.spinner("Drawing the figures and the report"):
            data = pack()
        st.write("Settings, logs, policy, CSVs, figures and a report that opens offline.")
        label = f"Download the zip ({len(data) / 2**20:.1f} MB)"
        download(label, data, f"{slug(name)}.zip", type="primary", size="medium")
