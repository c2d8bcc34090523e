"""Two questions about the paper that only the shipped runs answer."""

from collections.abc import Sequence

import streamlit as st

from walkerlab.paths import SHIPPED_STUDIES
from walkerlab.runs.run import Run
from walkerlab.studies.ordering import NEW_SEEDS, NOISE_MEASURES
from walkerlab.studies.results import MEASURES
from walkerlab.studies.shelf import StoredStudy
from walkerlab.ui import cached, links
from walkerlab.ui.downloads import download
from walkerlab.ui.layout import chart
from walkerlab.ui.studies.claims_tab import BADGES
from walkerlab.views import both_sizes, ordering, tables

SIZES = {"4 × 1024": "paper-large", "2 × 64": "paper"}
SIZES_DIFFER = (
    "The large actor is the paper's. It has a lower learning rate, and one epoch, not four."
)
RINGS = "A ring for each seed; a bar for their mean, in its 95% interval."


def sizes(every_run: Sequence[Run]) -> None:
    stored = {size: StoredStudy.open(SHIPPED_STUDIES / folder) for size, folder in SIZES.items()}
    found = {size: cached.study_results(s.study, s.runs(every_run)) for size, s in stored.items()}
    verdicts, seeds = st.columns(2, gap="medium")
    with verdicts:
        badges = {verdict: f":{colour}-badge[{verdict}]" for verdict, colour in BADGES.items()}
        st.table(both_sizes.verdicts(found).replace(badges), hide_index=True, border="horizontal")
        st.caption(SIZES_DIFFER)
    with seeds:
        measure = _measure([*NOISE_MEASURES, "score"], "size-measure")
        chart(both_sizes.figure(found, measure), f"{MEASURES[measure].label}, at both sizes")
        st.caption(RINGS)
    download("Every seed, as CSV", tables.spreadsheet(both_sizes.every_seed(found)), "sizes.csv")


def noise_order() -> None:
    st.markdown(f"**{ordering.conclusion()}**")
    search, new_seeds = st.columns([2, 1], gap="medium")
    with search:
        st.table(ordering.search(), hide_index=True, border="horizontal")
        st.caption(
            "Exploratory: one seed each, at noise 0.25 / 0.50 / 0.75, with the 2 × 64 actor. "
            "Each row changes one thing that the paper does not state. The rewards are of the last "
            "100 training episodes, and of the first 500."
        )
    with new_seeds:
        measure = _measure(NOISE_MEASURES, "order-measure")
        chart(ordering.confirming_figure(measure), f"{MEASURES[measure].label}, on new seeds")
        st.caption(f"With {ordering.leader()}, on {len(NEW_SEEDS)} new seeds. {RINGS}")


def _measure(names: Sequence[str], key: str) -> str:
    labels = {name: MEASURES[name].label for name in names}
    return links.option(st.selectbox, "Measure", labels, "final", key, label_visibility="collapsed")
