"""Taking in the class's bundles."""

import streamlit as st

from walkerlab.bundles.unpacking import import_bytes
from walkerlab.errors import LabError, explained
from walkerlab.runs.store import Store
from walkerlab.ui import pickers
from walkerlab.ui.layout import plain
from walkerlab.ui.visitors import visitor


def show() -> None:
    # A new key empties the uploader, which would otherwise hold the files in memory.
    round_ = st.session_state.setdefault("import_round", 0)
    files = st.file_uploader(
        "Bundles from Export, or Stable-Baselines3 Monitor logs (.csv); one or many",
        accept_multiple_files=True,
        key=f"bundles-{round_}",
    )
    if st.button("Import", type="primary", icon=":material/upload:", disabled=not files):
        done, refused, runs = [], [], []
        with st.spinner("Checking and importing"):
            for file in files:
                try:
                    imported = import_bytes(
                        file.getvalue(), file.name, Store(), **visitor().import_terms
                    )
                    done.append(f"{file.name}: {imported}")
                    runs += imported.runs
                except (LabError, OSError) as error:
                    refused.append(explained(error))
        st.session_state.update(import_round=round_ + 1, imported=(done, refused, runs))
        st.rerun()
    done, refused, runs = st.session_state.get("imported", ([], [], []))
    for refusal in refused:
        st.error(plain(refusal), icon=":material/error:")
    if runs and st.button("Compare them", icon=":material/monitoring:"):
        pickers.go_to_compare(runs)
    if done:
        st.success("  \n".join(map(plain, done)))
