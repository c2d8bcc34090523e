"""Two algorithms side by side, from their idea to their code; and the actor's network."""

import streamlit as st

from walkerlab.lessons import concepts, listings
from walkerlab.lessons.equations import MATHEMATICS, SHARED_SYMBOLS
from walkerlab.settings import Settings
from walkerlab.tasks.walker import Walker
from walkerlab.ui import links
from walkerlab.ui.layout import chart
from walkerlab.ui.learn.step import step

NETWORKS = """
The actor and the critic are **neural networks**. In each **layer**, every unit takes a weighted
sum of the layer before. ReLU then sets negative sums to 0. The actor's last layer uses tanh, which
keeps each action between -1 and 1.

Learning changes the **weights**. More weights can hold a more complex policy, but each update
takes longer.

The paper that we repeat (Bingol, 2022) has 4 layers of 1024 units. Our quick presets have 2 layers
of 64.
"""


def algorithms() -> None:
    st.markdown(SHARED_SYMBOLS)
    left, right = st.columns(2, gap="medium")
    with left:
        _algorithm("ddpg", "beside")
    with right:
        _algorithm("ppo", "listing")


def _algorithm(default: str, key: str) -> None:
    names = {algo: algo.upper() for algo in MATHEMATICS}
    algo = links.option(
        st.segmented_control, "Algorithm", names, default, key, label_visibility="collapsed"
    )
    idea, equations, symbols = MATHEMATICS[algo]
    st.write(idea)
    st.markdown("\n\n".join(f"${equation}$" for equation in equations))
    st.markdown("\n".join(f"- ${symbol}$: {meaning}" for symbol, meaning in symbols.items()))
    if algo == "ppo":
        clip = links.slider("Clip ε", 0.05, 0.8, 0.2, f"{key}-clip", step=0.05)
        chart(concepts.clip_figure(clip), "PPO's objective against the ratio")
        st.caption("Where a line is flat, changing the policy further gains nothing.")
    else:
        tau = links.slider("Target rate τ", 0.01, 1, 0.05, f"{key}-tau", step=0.01)
        chart(concepts.target_figure(tau), "A target network following its network")
        st.caption("Made-up numbers. A small τ gives a steady target that follows late.")
    st.code(listings.pseudocode(algo), None, wrap_lines=True)
    st.write("The code that trains your runs, from `walkerlab/agents/`:")
    st.code(listings.code(algo), wrap_lines=True)


def networks() -> None:
    with step(NETWORKS):
        quick, paper = Settings(), Settings(preset="paper")
        with st.container(horizontal=True, gap="medium"):
            layers = links.slider("Layers", 1, 4, 4, "layers", step=1.0, format="%d")
            width = links.slider("Units in each", 32, 1024, 1024, "units", step=32.0, format="%d")
        sizes = _sizes(int(layers), int(width))
        chart(concepts.network_figure(sizes), "The units in each layer of the actor")
        ours, theirs = (
            concepts.weights_of(_sizes(s.actor_layers, s.actor_width)) for s in (quick, paper)
        )
        st.write(
            f"This actor has **{concepts.weights_of(sizes):,}** weights. Our quick actor has "
            f"{ours:,}, and the paper's has {theirs:,}."
        )


def _sizes(layers: int, width: int) -> list[int]:
    return [Walker.observation_size, *[width] * layers, len(Walker.joint_names)]
