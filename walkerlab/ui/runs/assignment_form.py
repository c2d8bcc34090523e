"""Writing an assignment file from widgets."""

from typing import Any

import pandas as pd
import streamlit as st

from walkerlab.coursework.assignment import TITLES, checked_assignment
from walkerlab.runs.names import MAX_NAME_LENGTH, slug
from walkerlab.settings import ABOUT, BUDGETS, Settings, World
from walkerlab.tasks.disturbance import KINDS
from walkerlab.ui import links
from walkerlab.ui.downloads import download
from walkerlab.ui.layout import errors_shown
from walkerlab.ui.setting_widgets import widget

LOCKABLE = [name for name in ABOUT if name not in ("code", "seed", *BUDGETS)]
COLUMNS = {
    "measure": st.column_config.SelectboxColumn("Measure", options=list(TITLES), required=True),
    "min": st.column_config.NumberColumn("At least"),
    "max": st.column_config.NumberColumn("At most"),
    "disturbance": st.column_config.SelectboxColumn("Under a disturbance", options=list(KINDS)),
    "strength": st.column_config.NumberColumn("Of strength"),
}
FIRST_CRITERION = dict.fromkeys(COLUMNS) | {"measure": "score", "min": 300.0}


def show() -> None:
    form, outcome = st.columns([3, 2], gap="large")
    with form:
        table = _from_widgets()
    with outcome, errors_shown():
        assignment = checked_assignment(table, "The assignment")
        st.code(text := assignment.as_toml(), "toml", wrap_lines=True)
        download("Assignment file", text.encode(), f"{slug(assignment.name)}.toml", type="primary")


def _from_widgets() -> dict[str, Any]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        table: dict[str, Any] = {
            "name": links.text("Name", "assignment 1", "title", max_chars=MAX_NAME_LENGTH),
            "max_steps": links.whole_number("Most steps", 1, 10**10, 500_000, "most-steps"),
            "needs_code": links.toggle("Needs own code", False, "needs-code"),
        }
    table["brief"] = links.text("What to do", "", "brief")
    names = links.options(
        "Set for everybody", dict(zip(LOCKABLE, LOCKABLE, strict=True)), ["algo"], "lock"
    )
    with st.grid(3, min_column_width=160):
        values = {name: widget(Settings(), name, f"lock-{name}") for name in names}
    values = {name: value for name, value in values.items() if value is not None}
    table["world"] = {name: value for name, value in values.items() if name in World.model_fields}
    table["locked"] = {name: value for name, value in values.items() if name not in table["world"]}
    types = dict.fromkeys(("min", "max", "strength"), float) | {"disturbance": object}
    first = pd.DataFrame([FIRST_CRITERION]).astype(types)
    rows = st.data_editor(first, column_config=COLUMNS, num_rows="dynamic", hide_index=True)
    return table | {"criteria": [row.dropna().to_dict() for _, row in rows.iterrows()]}
