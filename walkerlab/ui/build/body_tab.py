"""The body and gravity, with the robot drawn to scale."""

import streamlit as st

from walkerlab.settings import ABOUT, World
from walkerlab.ui import links, player
from walkerlab.ui.build.sliders import BODY, slider
from walkerlab.views import workshop

PLACES = {"The Moon": 1.62, "Mars": 3.71, "Standard": 10.0}


def choose() -> dict[str, float]:
    drawing, sliders = st.columns([1, 2], gap="medium")
    with sliders:
        with st.grid(3, min_column_width=170):
            body = {name: slider(name) for name in BODY}
        with st.container(horizontal=True, horizontal_alignment="right"):
            for place, gravity in PLACES.items():
                choice = {"gravity": str(gravity)}
                st.button(place, size="small", on_click=links.choose, kwargs=choice)
    with drawing:
        labels = {name: ABOUT[name].label for name in BODY}
        data = workshop.body(World.model_validate(body)) | {"labels": labels}
        player.component("body")(key="body", data=data)
    return body
