"""The robot, the algorithms and the exercises."""

import streamlit as st

from walkerlab.ui.learn import algorithms_tab, exercises_tab, robot_tab
from walkerlab.ui.links import tabs

st.title("Learn")
tabs(
    {
        "The robot": robot_tab.schematic,
        "Motion and reward": robot_tab.physics,
        "Algorithms": algorithms_tab.algorithms,
        "Noise": algorithms_tab.noise,
        "Exercises": exercises_tab.show,
    },
    key="topic",
)
