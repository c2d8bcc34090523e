"""The health of training, and what a run's diagnosis says."""

from collections.abc import Sequence

import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.training.diagnosis import Diagnosis, diagnose
from walkerlab.ui import cached
from walkerlab.ui.layout import chart, plain
from walkerlab.views.health_charts import health_figures


def show_charts(runs: Sequence[Run], axis: str) -> None:
    grid = st.grid(3, min_column_width=300)
    for sign, figure in cached.of_runs(health_figures, runs, axis):
        with grid.cell(), st.container(gap="xsmall"):
            st.markdown(f"**{plain(sign.title)}**")
            chart(figure, sign.title)
            st.caption(sign.good)
    if not all(run.best and run.best.health for run in runs):
        st.caption("Older runs, and those of other tools, lack most of these.")


def show_diagnosis(run: Run, named: bool = False) -> None:
    """Unless it is `named` among others, a healthy run takes no room."""
    diagnosis = cached.of_runs(_diagnosis, [run])
    text = f"**{plain(run.name) if named else 'Diagnosis'}:** {plain(str(diagnosis))}"
    if diagnosis.findings:
        st.warning(text, icon=":material/stethoscope:")
    elif named or not diagnosis.is_healthy:
        st.info(text, icon=":material/stethoscope:")


def _diagnosis(runs: Sequence[Run]) -> Diagnosis:
    return diagnose(runs[0])
