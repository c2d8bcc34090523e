"""The reward formula, beside all that it may name."""

from functools import partial

import streamlit as st

from walkerlab.episode import Episode
from walkerlab.presets import goals
from walkerlab.settings import quantities
from walkerlab.settings.formula import FUNCTIONS, FormulaError, parse_formula
from walkerlab.ui import links
from walkerlab.ui.layout import plain
from walkerlab.views import workshop

STARTS = {
    "task": ("The task's", goals.TASK),
    "walk": ("Walk", ""),
    "backwards": ("Backwards", goals.BACKWARDS),
    "hop": ("Hop", goals.HOP),
    "smooth": ("Smooth and cheap", goals.SMOOTH),
}


def choose(leg_length: float) -> str:
    """The formula as it was typed, or nothing if it is the task's own."""
    start_again = partial(links.forget, "reward")
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        labels = {name: label for name, (label, _) in STARTS.items()}
        start = links.option(
            st.segmented_control, "Start from", labels, "task", "goal", on_change=start_again
        )
        formula = STARTS[start][1]
        if start == "walk":
            look = {"step": 0.1, "format": "%g m/s", "on_change": start_again}
            speed = links.slider("Speed", 0.5, 2.5, 1.5, "speed", **look)
            formula = goals.walk_at(speed, leg_length)
    text = links.text("Reward formula: the pay for each step of 0.02 s", formula, "reward")
    try:
        return "" if not text.strip() or parse_formula(text).text == goals.TASK else text
    except FormulaError as error:
        before, piece, after = map(plain, text[:600].partition(error.piece or "\0"))
        marked = f"\n\n{before}:red-background[**{piece.strip()}**]{after}" if piece else ""
        st.error(f"This formula cannot be used: {plain(str(error))}.{marked}")
        return text


def show_pay(episode: Episode, name: str) -> None:
    st.caption(f"What each term pays **{plain(name)}**, in the episode above:")
    shown = st.column_config.NumberColumn(format="%+.3g")
    table = workshop.pay_table(episode)
    columns = dict.fromkeys(table, shown) | {
        "Whole episode": st.column_config.NumberColumn(format="%+.1f")
    }
    st.dataframe(table, column_config=columns, height="content")


def show_names() -> None:
    named = quantities.OF_THE_ROBOT | quantities.OF_THE_TASK
    named |= {f"{name}_hip_1": about for name, about in quantities.OF_EACH_JOINT.items()}
    named |= {f"{name}_1": about for name, about in quantities.OF_EACH_FOOT.items()}
    rows = [
        {"Name": f"`{name}`", "Unit": about.unit, "Meaning": plain(about.meaning)}
        for name, about in named.items()
    ]
    with st.container(height=330, border=False):
        st.table(rows, border="horizontal")
    st.caption(
        "The other joints are `knee_1`, `hip_2` and `knee_2`. Use `+ - * / **` and "
        f"{', '.join(f'`{name}`' for name in FUNCTIONS)}. A comparison such as "
        "`(feet_down == 0)` is 1 or 0."
    )
