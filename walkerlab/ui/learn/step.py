"""The layout of one step of the Learn page: a few words, beside something to move."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from walkerlab.paths import EXAMPLES
from walkerlab.runs.run import Run


def step(words: str) -> DeltaGenerator:
    """Returns the place for the picture."""
    left, right = st.columns([2, 3], gap="medium")
    left.markdown(words)
    return right


def example(name: str = "walker-ppo") -> Run:
    return Run.open(EXAMPLES / name)
