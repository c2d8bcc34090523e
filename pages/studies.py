"""The paper and the post rerun over several seeds, and sweeps of your own."""

from functools import partial

import streamlit as st

from walkerlab.runs.store import Store
from walkerlab.studies.shelf import scan_studies
from walkerlab.ui.entrance import open_page, visitor
from walkerlab.ui.layout import plain, tabs
from walkerlab.ui.studies import builder, shelf

open_page("Studies")
runs = Store().runs()
studies, problems = scan_studies(Store())

st.title("Studies")
for problem in problems if visitor().is_host else []:
    st.warning(plain(problem))

shelf.turn_to_the_one_just_started(studies)
kinds = {tab: partial(shelf.show, source, studies, runs) for source, tab in shelf.TABS.items()}
tabs(kinds | {"New sweep": partial(builder.show, runs)}, key="kind")
