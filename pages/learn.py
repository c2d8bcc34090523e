"""From the first idea to the algorithms' code, in short steps; then the exercises."""

import streamlit as st

from walkerlab.ui import links
from walkerlab.ui.learn import algorithms_tab, concept_tabs, exercises_tab, robot_tab

STEPS = {
    "The loop": concept_tabs.loop,
    "The robot": robot_tab.schematic,
    "Motion and reward": robot_tab.physics,
    "Return": concept_tabs.returns,
    "Value": concept_tabs.value,
    "Noise": concept_tabs.exploration,
    "On- and off-policy": concept_tabs.on_and_off_policy,
    "Algorithms": algorithms_tab.algorithms,
    "Networks": algorithms_tab.networks,
    "Exercises": exercises_tab.show,
}

heading = st.container(horizontal=True, vertical_alignment="center")
heading.title("Learn", width="stretch")
topic = links.tabs(STEPS, key="topic")
for following in list(STEPS)[list(STEPS).index(topic) + 1 :][:1]:
    heading.button(f"Next: {following}", "next", on_click=links.choose, kwargs={"topic": following})
