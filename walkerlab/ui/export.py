"""The buttons that make a bundle."""

from collections.abc import Callable
from functools import cache, partial

import streamlit as st

from walkerlab.bundles.packing import pack_run, pack_study
from walkerlab.runs.names import MAX_NAME_LENGTH, MAX_NOTES_LENGTH, slug
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.shelf import StoredStudy
from walkerlab.ui import actions
from walkerlab.ui.downloads import download

MEANING = "One zip, to hand in or to keep."
CONCLUSION = "What do you conclude?"


def export_button(name: str, target: str, pack: Callable[[], bytes]) -> None:
    if actions.button("Export", target, icon=":material/folder_zip:", help=MEANING):
        actions.open_dialog("Export", partial(_export, name, cache(pack)))


def export_run_button(run: Run) -> None:
    if actions.button("Export", run.id, icon=":material/folder_zip:", help=MEANING):
        known, pack = run.identity, cache(partial(pack_run, run))
        asked = {"What did you predict?": known.predicted, CONCLUSION: known.concluded}
        actions.open_dialog("Export", partial(_ask_and_export, run.name, known.author, asked, pack))


def hand_in_button(stored: StoredStudy) -> None:
    """For an exercise, whose study already holds the prediction."""
    if actions.button("Hand in", stored.id, icon=":material/folder_zip:", help=MEANING):
        study, pack = stored.study, cache(partial(pack_study, stored, Store()))
        ask = partial(_ask_and_export, study.name, study.author, {CONCLUSION: ""}, pack)
        actions.open_dialog("Hand in", ask)


def _ask_and_export(
    name: str, author: str, questions: dict[str, str], pack: Callable[..., bytes]
) -> None:
    """A form, so that no zip is ever offered that lacks what has just been typed."""
    author = author or st.session_state.get("student", "")
    with st.form(f"export {name}", border=False):
        told = [st.text_input("Your name", author, MAX_NAME_LENGTH)]
        told += [st.text_area(q, known, 68, MAX_NOTES_LENGTH) for q, known in questions.items()]
        is_asked = st.form_submit_button("Make the zip", type="primary")
    if is_asked:  # a dialog of its own, as the click is forgotten when the page is drawn again
        actions.open_dialog("Export", partial(_export, name, partial(pack, *told)))
        st.rerun()


def _export(name: str, pack: Callable[[], bytes]) -> None:
    """Packed here and not by the download, which could show neither the wait nor an error."""
    with st.spinner("Drawing the figures and the report"):
        data = pack()
    st.write("Settings, logs, policy, CSVs, figures and a report that opens offline.")
    label = f"Download the zip ({len(data) / 2**20:.1f} MB)"
    download(label, data, f"{slug(name)}.zip", type="primary", size="medium")
