"""An assignment: doing it, marking it, and writing one."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from walkerlab.coursework import marking
from walkerlab.coursework.assignment import Assignment, parse_assignment, shipped_assignments
from walkerlab.coursework.hand_ins import in_path, in_zip
from walkerlab.errors import LabError
from walkerlab.paths import ASSIGNMENTS
from walkerlab.runs.names import MAX_NAME_LENGTH
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.ui import actions, cached, links, pickers
from walkerlab.ui.downloads import download, table_with_csv
from walkerlab.ui.export import export_run_button
from walkerlab.ui.form_links import link_to_settings
from walkerlab.ui.layout import plain, progress_bar
from walkerlab.ui.runs import assignment_form
from walkerlab.ui.visitors import visitor
from walkerlab.views.tables import shown

PARTS = {"do": "Do it", "mark": "Mark it", "write": "Write one"}


def show(runs: Sequence[Run]) -> None:
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        part = links.option(st.segmented_control, "I want to", PARTS, "do", "role")
    if part == "write":
        assignment_form.show()
        return
    with controls:
        assignment, shipped_as = _choose()
    st.subheader(plain(assignment.name))
    st.write(plain(assignment.brief))
    if shipped_as and (starter := ASSIGNMENTS / f"{shipped_as}.py").exists():
        download(starter.name, starter.read_bytes(), starter.name)
    if part == "do":
        _do(assignment, runs)
    else:
        _mark(assignment, shipped_as)


def _choose() -> tuple[Assignment, str | None]:
    place, shipped = st.container(width="content"), shipped_assignments()
    with st.popover("Open a file", icon=":material/upload_file:"):
        if file := st.file_uploader("Assignment file", max_upload_size=1):
            st.session_state["assignment"] = parse_assignment(file.getvalue(), file.name)
    # It is kept while the student goes away to train.
    offered = {"opened": st.session_state["assignment"]} if "assignment" in st.session_state else {}
    titles = {key: assignment.name for key, assignment in (offered | shipped).items()}
    with place:
        key = links.option(
            st.selectbox, "Assignment", titles, next(iter(titles)), "assignment", width=260
        )
    return (offered | shipped)[key], key if key in shipped else None


def _do(assignment: Assignment, runs: Sequence[Run]) -> None:
    st.markdown("\n".join(f"- {plain(str(criterion))}" for criterion in assignment.criteria))
    rules = [f"at most {assignment.max_steps:,} steps", "no parent"]
    rules += [
        f"{name} {shown(value)}" for name, value in (assignment.world | assignment.locked).items()
    ]
    if assignment.needs_code:
        rules.append("your own code (give its path under Advanced)")
    st.caption(plain(f"Rules: {', '.join(rules)}."))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        known = st.session_state.get("student", visitor().name)
        student = st.text_input("Your name", known, MAX_NAME_LENGTH, "name", width=300).strip()
        download("Assignment file", assignment.as_toml().encode(), "assignment.toml", size="medium")
        if not student:
            st.caption("Your name draws your seed.")
            return
        st.session_state["student"] = student
        settings = Settings(**assignment.given_to(student, {}))
        if st.button(f"Train for it, with your seed {settings.seed}", type="primary"):
            links.go_to("Train", **link_to_settings(settings))
    own = [
        r for r in runs if r.has_actor and not (r.is_example or r.is_active or r.identity.origin)
    ]
    if own := [run for run in own if visitor().may_change(run.identity.owner)]:
        _check(assignment, student, own)


def _check(assignment: Assignment, student: str, runs: Sequence[Run]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        run = pickers.run(runs, "Your run", "mine")
        key = f"criteria {cached.key_of(run, 'best', run.id, run.counters, assignment, student)}"
        is_asked = actions.button("Check the criteria", run.id)
        export_run_button(run)
    if is_asked:
        named = replace(run, identity=run.identity.model_copy(update={"author": student}))
        with progress_bar("Measuring") as show:
            marking.judge(assignment, [hand_in := marking.HandIn(run.name, named)], show)
        st.session_state[key] = hand_in
    if found := st.session_state.get(key):
        for criterion, value in zip(assignment.criteria, found.values or [], strict=False):
            badge = ":green-badge[met]" if criterion.is_met(value) else ":red-badge[not met]"
            st.markdown(f"{badge} {plain(str(criterion))}: **{plain(shown(value))}**")
        for flag in found.flags:
            st.warning(plain(f"Against the rules: {flag}."))


def _mark(assignment: Assignment, shipped_as: str | None) -> None:
    if not visitor().is_host:
        raise LabError("Only the host can mark on a shared server.")
    files = st.file_uploader(
        "The hand-ins: their zips, or one zip of them all", accept_multiple_files=True
    )
    with st.container(horizontal=True):
        is_asked = st.button("Mark", type="primary", disabled=not files)
        wants_samples = shipped_as and st.button("Mark the sample hand-ins")
    key = f"marks {assignment!r}"
    if is_asked or wants_samples:
        if wants_samples:
            readers = in_path(ASSIGNMENTS / str(shipped_as))
        elif len(files) == 1:
            readers = in_zip(files[0], files[0].name)
        else:  # students often give their files the same name
            readers = {f"{n}. {file.name}": file.getvalue for n, file in enumerate(files, 1)}
        with progress_bar("Marking") as show:
            st.session_state[key] = marking.mark(
                assignment, readers, Store(), show, **visitor().import_terms
            )
    if hand_ins := st.session_state.get(key):
        address = (st.context.url or "").removesuffix("runs")
        link = {"Gait": st.column_config.LinkColumn(display_text="Watch")}
        table_with_csv(
            marking.marks_table(assignment, hand_ins, address), "marks", link, height="content"
        )
        for hand_in in hand_ins:
            if hand_in.run and hand_in.run.settings.code:
                st.expander(f"The code of {plain(hand_in.student)}").code(hand_in.run.settings.code)
    st.caption(marking.ON_TRUST)
