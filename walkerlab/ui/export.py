"""The button that makes a bundle."""

from collections.abc import Callable
from functools import cache, partial

import streamlit as st

from walkerlab.runs.names import slug
from walkerlab.ui import actions
from walkerlab.ui.downloads import download


def export_button(name: str, target: str, pack: Callable[[], bytes]) -> None:
    meaning = "One zip, to hand in or to keep."
    if actions.button("Export", target, icon=":material/folder_zip:", help=meaning):
        actions.open_dialog("Export", partial(_export, name, cache(pack)))


def _export(name: str, pack: Callable[[], bytes]) -> None:
    """Packed here and not by the download, which could show neither the wait nor an error."""
    with st.spinner("Drawing the figures and the report"):
        data = pack()
    st.write("Settings, logs, policy, CSVs, figures and a report that opens offline.")
    label = f"Download the zip ({len(data) / 2**20:.1f} MB)"
    download(label, data, f"{slug(name)}.zip", type="primary", size="medium")
