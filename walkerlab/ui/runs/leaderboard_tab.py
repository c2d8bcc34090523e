"""The class's policies, scored here on the same terrains."""

from collections.abc import Sequence

import streamlit as st

from walkerlab.bundles import leaderboard
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import choices
from walkerlab.ui import links
from walkerlab.ui.downloads import table_with_csv
from walkerlab.ui.gate import is_shared
from walkerlab.ui.layout import plain, progress_bar
from walkerlab.ui.visitors import visitor


def show(every_run: Sequence[Run]) -> None:
    store = Store()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        tasks = {task: task for task in choices("task")}
        task = links.option(st.selectbox, "Task", tasks, "walker", "board", width=180)
        everyone = links.toggle("Runs trained here too", is_shared(), "all")
    st.caption(
        f"Each run's best actor walks the same {leaderboard.TERRAINS} terrains on this machine. "
        "Any score that came with a run is ignored."
    )
    if not (runs := leaderboard.entrants(every_run, task, imported_only=not everyone)):
        st.info("Import the class's bundles, and they will be ranked here.")
        return
    if lacking := leaderboard.unscored(runs, store):
        label, may = f"Score the {len(lacking)} not yet ranked", visitor().is_host
        if st.button(
            label, type="primary", disabled=not may, help=None if may else "Ask the host."
        ):
            with progress_bar("Testing on the terrains") as show:
                problems = leaderboard.rescore(lacking, store, show)
            if not problems:
                st.rerun()
            st.error("  \n".join(map(plain, problems)))
    if len(table := leaderboard.ranking(runs, store)):
        table_with_csv(table, "leaderboard", height="content")
