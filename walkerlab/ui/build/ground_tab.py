"""Slope, roughness and grip, and the editor for drawing a course."""

from typing import Any

import streamlit as st

from walkerlab.errors import SettingsError
from walkerlab.settings import ABOUT, world_of
from walkerlab.ui import links, player
from walkerlab.ui.build.sliders import GROUND, slider
from walkerlab.ui.layout import plain
from walkerlab.ui.setting_widgets import in_labels
from walkerlab.views import workshop

EDITOR = "course editor"


def choose(terrain: int) -> dict[str, Any]:
    editor = st.container(gap="xsmall")
    with st.grid(3, min_column_width=170):
        ground: dict[str, Any] = {name: slider(name) for name in GROUND}
    with st.expander("The course as text"):
        text = links.text("Course", "", "course", help=ABOUT["course"].help)
    with editor:
        try:
            world, mistake = world_of(**ground, course=text), ""
        except SettingsError as error:
            world, mistake = world_of(**ground), in_labels(error)
        data = {"json": workshop.course(world, terrain), "text": text}
        player.component("course")(key=EDITOR, data=data, on_course_change=_take_drawing)
        if mistake:
            st.error(plain(mistake))
    return ground | {"course": text}


def _take_drawing() -> None:
    if isinstance(text := st.session_state[EDITOR].get("course"), str):
        links.choose(course=text)
