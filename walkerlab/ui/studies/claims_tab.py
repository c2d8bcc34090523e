"""Each claim of a source, with its verdict and the intervals that decide it."""

import streamlit as st

from walkerlab.studies.claims import CLAIMS
from walkerlab.studies.results import Results, measures_of
from walkerlab.studies.study import Source
from walkerlab.ui.layout import chart
from walkerlab.views import claim_views, study_tables

BADGES = {"holds": "green", "does not hold": "red", "inconclusive": "gray"}


def show(source: Source, found: Results) -> None:
    measures = measures_of(found)
    st.caption(study_tables.HOW_JUDGED)
    grid = st.grid(3, min_column_width=320, border=True)
    for claim in CLAIMS[source]:
        verdict = claim.verdict(measures)
        with grid.cell(), st.container(gap="xsmall"):
            st.markdown(f"**{claim.name}. {claim.text}** :{BADGES[verdict]}-badge[{verdict}]")
            for comparison in claim.comparisons:
                words = claim_views.difference_in_words(comparison, measures)
                st.caption(words)
                chart(claim_views.interval_figure(comparison, measures), words.replace("*", ""))
    with st.expander("The numbers behind each verdict"):
        table = study_tables.claims(source, found)
        table["Ours"] = table["Ours"].str.replace("\n", "  \n")
        st.table(table, border="horizontal", hide_index=True)
