"""Choosing a study, running it, and following its runs."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from walkerlab.bundles.packing import pack_study
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.conduct import lacking_runs
from walkerlab.studies.shelf import Shelved
from walkerlab.studies.sources import SCALES, source_study
from walkerlab.studies.study import Source
from walkerlab.ui import cached, launch, pickers, queue_rows
from walkerlab.ui.entrance import visitor
from walkerlab.ui.export import export_button
from walkerlab.ui.layout import errors_shown, plain
from walkerlab.ui.studies import findings
from walkerlab.views import study_tables

TABS: dict[Source | None, str] = {"paper": "The paper", "cheetah": "The cheetah", None: "Sweeps"}
POLL_SECONDS = 3


def turn_to_the_one_just_started(studies: Sequence[Shelved]) -> None:
    """Call before the tabs: a widget's value is fixed once it is drawn."""
    started = st.session_state.pop("just_started", None)
    for label, shelved in _labelled(studies).items():
        if shelved.study.id == started and not shelved.is_shipped:
            source = shelved.study.source
            st.session_state.update({"kind": TABS[source], source or "sweep": label})


def show(source: Source | None, studies: Sequence[Shelved], every_run: Sequence[Run]) -> None:
    offered = {label: s for label, s in _labelled(studies).items() if s.study.source == source}
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        shelved = (
            offered and offered[pickers.one_of("Study", list(offered), source or "sweep", 380)]
        )
        if source:
            with st.popover("Run it yourself", icon=":material/replay:"), errors_shown():
                _rerun(source, every_run)
    if not shelved:
        st.info("There is no such study yet.")
        return
    study, runs = shelved.study, shelved.runs(every_run)
    found = cached.study_results(study, runs)
    if is_active := shelved.is_active:
        _follow(shelved, len(lacking_runs(study, runs)))
    with controls, errors_shown():
        if not (is_active or shelved.is_shipped) and lacking_runs(study, runs):
            launch.study_button("Continue", study, every_run)
        if found:
            export_button(study.title, partial(pack_study, shelved, Store()))
        meaning = "Its runs stay, and the same study would find them again."
        may_forget = visitor().is_host and not (is_active or shelved.is_shipped)
        if may_forget and st.button("Forget", icon=":material/close:", help=meaning):
            shelved.forget()
            st.rerun()
    queue_rows.trouble(shelved.path, "\n".join(study.problems))
    if found:
        findings.show(study, found, runs, every_run)
    elif not is_active:
        findings.progress_table(study, runs)


def _labelled(studies: Sequence[Shelved]) -> dict[str, Shelved]:
    def label(shelved: Shelved) -> str:
        tag = "shipped" if shelved.is_shipped else shelved.study.id[:6]
        return f"{shelved.study.title} · {tag}"

    return {label(shelved): shelved for shelved in studies}


def _rerun(source: Source, every_run: Sequence[Run]) -> None:
    scale = st.segmented_control(
        "Scale", SCALES[source], default="classroom", required=True, format_func=str.capitalize
    )
    study = source_study(source, scale)
    launch.study_button("Run", study, every_run)
    st.caption(f"{len(study.slots)} runs. " + plain(" ".join(study_tables.shrunk(study))))


@st.fragment(run_every=POLL_SECONDS)
def _follow(shelved: Shelved, lacking: int) -> None:
    study, runs = shelved.study, shelved.runs(Store().runs())
    if not shelved.is_active or len(lacking_runs(study, runs)) != lacking:
        st.rerun()
    table = study_tables.progress(study, runs)
    queue_rows.row(shelved.path, study.title, table["Progress"].mean(), study_tables.tally(table))
    findings.progress_table(study, runs, height=212)
