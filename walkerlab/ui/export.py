"""The buttons that make a bundle."""

from collections.abc import Callable
from functools import cache, partial

import streamlit as st

from walkerlab.bundles.packing import pack_run
from walkerlab.runs.names import MAX_NAME_LENGTH, MAX_NOTES_LENGTH, slug
from walkerlab.runs.run import Run
from walkerlab.ui import actions
from walkerlab.ui.downloads import download

MEANING = "One zip, to hand in or to keep."


def export_button(name: str, target: str, pack: Callable[[], bytes]) -> None:
    if actions.button("Export", target, icon=":material/folder_zip:", help=MEANING):
        actions.open_dialog("Export", partial(_export, name, cache(pack)))


def export_run_button(run: Run) -> None:
    if actions.button("Export", run.id, icon=":material/folder_zip:", help=MEANING):
        actions.open_dialog("Export", partial(_ask_and_export, run, cache(partial(pack_run, run))))


def _ask_and_export(run: Run, pack: Callable[..., bytes]) -> None:
    """A form, so that no zip is ever offered that lacks what has just been typed."""
    known = run.identity.author or st.session_state.get("student", "")
    with st.form(f"export {run.id}", border=False):
        told = (
            st.text_input("Your name", known, MAX_NAME_LENGTH),
            st.text_area("What did you predict?", run.identity.predicted, 68, MAX_NOTES_LENGTH),
            st.text_area("What do you conclude?", run.identity.concluded, 68, MAX_NOTES_LENGTH),
        )
        is_asked = st.form_submit_button("Make the zip", type="primary")
    if is_asked:
        _export(run.name, partial(pack, *told))


def _export(name: str, pack: Callable[[], bytes]) -> None:
    """Packed here and not by the download, which could show neither the wait nor an error."""
    with st.spinner("Drawing the figures and the report"):
        data = pack()
    st.write("Settings, logs, policy, CSVs, figures and a report that opens offline.")
    label = f"Download the zip ({len(data) / 2**20:.1f} MB)"
    download(label, data, f"{slug(name)}.zip", type="primary", size="medium")
