"""Choosing a study, running it, and following its runs."""

from collections.abc import Callable, Sequence
from functools import partial

import streamlit as st

from walkerlab.bundles.packing import pack_study
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.conduct import lacking_runs
from walkerlab.studies.results import has_actors, shortfall
from walkerlab.studies.shelf import StoredStudy
from walkerlab.studies.sources import SCALES, source_study
from walkerlab.studies.study import Source
from walkerlab.ui import actions, cached, launch, links, live, queue_rows
from walkerlab.ui.export import export_button
from walkerlab.ui.gate import is_shared
from walkerlab.ui.layout import errors_shown, plain
from walkerlab.ui.studies import findings
from walkerlab.ui.visitors import visitor
from walkerlab.views import claim_views, study_tables

POLL_SECONDS = 3
OPENS_ON = ("paper-large", "cheetah-long", "noise")  # of the shipped studies, one for each tab

Runs = list[Run | None]  # one for each slot


def show(source: Source | None, studies: Sequence[StoredStudy], every_run: Sequence[Run]) -> None:
    if source:
        words, side = st.columns([3, 1.25], gap="medium")
        controls = side.container(horizontal=True, gap="xsmall")
    else:
        controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        stored = _choose([s for s in studies if s.study.source == source], source or "sweep")
        if source:
            with st.popover("Run it yourself"), errors_shown():
                _rerun(source, every_run)
    if not stored:
        st.info("There is no such study yet.")
        return
    study, runs = stored.study, stored.runs(every_run)
    found = cached.study_results(study, runs)
    if source:
        summary = f"**{claim_views.conclusion(source, found)}**  \n" if found else ""
        words.markdown(summary + claim_views.INTRODUCTIONS[source])
    if is_active := stored.is_active:
        follow(stored, runs, partial(_progress, stored))
    may_change = not (is_active or stored.is_shipped) and visitor().may_change(study.owner)
    with controls, errors_shown():
        if may_change and lacking_runs(study, runs):
            launch.study_button("Continue", study, every_run)
        if found and has_actors(found):
            export_button(study.title, stored.id, partial(pack_study, stored, Store()))
        meaning = "Its runs stay, and the same study would find them again."
        if may_change and actions.button(
            "Forget", stored.id, icon=":material/close:", help=meaning
        ):
            stored.forget()
            st.rerun()
    queue_rows.trouble(stored.path, "\n".join(study.problems))
    if found:
        if lacking := shortfall(study, found):
            st.warning(plain(lacking))
        findings.show(study, found, runs, every_run)
    elif not is_active:
        findings.progress_table(study, runs)


def _choose(studies: Sequence[StoredStudy], key: str) -> StoredStudy | None:
    """The visitor's own studies come first, then the shipped, then everybody else's."""

    def place(stored: StoredStudy) -> int:
        if stored.is_shipped:
            return 1 if stored.path.name in OPENS_ON else 2
        return 0 if stored.study.owner == visitor().key or not is_shared() else 3

    by_id = {stored.id: stored for stored in sorted(studies, key=place)}
    if not by_id:
        return None
    labels = {
        id_: f"{s.study.title} · {'shipped' if s.is_shipped else id_[:6]}"
        for id_, s in by_id.items()
    }
    look = {"width": 380, "label_visibility": "collapsed"}
    return by_id[links.option(st.selectbox, "Study", labels, next(iter(by_id)), key, True, **look)]


def _rerun(source: Source, every_run: Sequence[Run]) -> None:
    scale = st.segmented_control(
        "Scale", SCALES[source], default="classroom", required=True, format_func=str.capitalize
    )
    study = source_study(source, scale)
    launch.study_button("Run", study, every_run)
    st.caption(f"{len(study.slots)} runs. " + plain(" ".join(study_tables.shrunk(study))))


def _progress(stored: StoredStudy, runs: Runs) -> None:
    table = study_tables.progress(stored.study, runs)
    tally = study_tables.tally(table)
    queue_rows.row(stored.path, stored.study.title, table["Progress"].mean(), tally)
    findings.progress_table(stored.study, runs, height=212)


def follow(stored: StoredStudy, first: Runs, show: Callable[[Runs], None]) -> None:
    """Show an active study's runs at each poll. Each new result draws the whole page anew."""

    def state(runs: Runs) -> object:
        is_active = runs is first or stored.is_active  # as the page found it
        return is_active, len(lacking_runs(stored.study, runs))

    live.poll(POLL_SECONDS, first, lambda: stored.runs(Store().runs()), state, show)
