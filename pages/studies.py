"""The paper and the post rerun over several seeds, and sweeps of your own."""

from functools import partial

import streamlit as st

from walkerlab.runs.store import Store
from walkerlab.studies.shelf import scan_studies
from walkerlab.ui.launch import STUDY_TABS
from walkerlab.ui.layout import plain
from walkerlab.ui.links import tabs
from walkerlab.ui.studies import additions_tab, builder, shelf
from walkerlab.ui.visitors import visitor

runs = Store().runs()
studies, problems = scan_studies(Store())

st.title("Studies")
for problem in problems if visitor().is_host else []:
    st.warning(plain(problem))

kinds = {tab: partial(shelf.show, source, studies, runs) for source, tab in STUDY_TABS.items()}
kinds["Our additions"] = partial(additions_tab.show, runs)
kinds["New sweep"] = partial(builder.show, runs)
tabs(kinds, key="kind")
