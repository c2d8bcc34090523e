"""The quick presets, with each of their additions taken out."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.studies.additions import ALGOS, additions_study
from walkerlab.training.diagnosis import GOOD_SCORE
from walkerlab.ui import launch
from walkerlab.ui.downloads import figure_downloads
from walkerlab.ui.layout import chart
from walkerlab.views import additions

KEY = (
    "A ring for each seed; a bar for their mean, in its 95% interval. All runs have the quick "
    "preset's networks and steps. The other settings were tuned with all the additions on, so this "
    "shows what each one is worth in our preset, and not in every algorithm. Held actions and "
    "fewer solver iterations save time, which these scores do not show."
)


def show(every_run: Sequence[Run]) -> None:
    for column, algo in zip(st.columns(2, gap="medium"), ALGOS, strict=True):
        with column:
            st.markdown(f"**{additions.conclusion(algo)}**")
            chart(figure := additions.figure(algo), f"{algo.upper()} without each addition")
            titled = partial(figure.titled, additions.conclusion(algo), [KEY])
            figure_downloads(titled, f"additions-{algo}")
    st.caption(KEY)
    with st.expander("The numbers"):
        st.caption(f"A seed walks once a check reaches {GOOD_SCORE}.")
        for algo in ALGOS:
            st.subheader(algo.upper())
            st.table(additions.worth(algo), hide_index=True, border="horizontal")
    if (rerun := st.expander("Run it yourself", key="rerun additions", on_change="rerun")).open:
        with rerun:
            launch.study_button("Run", additions_study(), every_run)
