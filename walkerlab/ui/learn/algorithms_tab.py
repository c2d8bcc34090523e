"""Each algorithm's pseudocode beside its code, and the noise that it explores with."""

import streamlit as st

from walkerlab.lessons import listings
from walkerlab.settings import ABOUT
from walkerlab.ui import links
from walkerlab.ui.layout import chart
from walkerlab.views.noise_chart import noise_traces


def algorithms() -> None:
    names = {algo: algo.upper() for algo in listings.FUNCTIONS}
    algo = links.option(st.segmented_control, "Algorithm", names, "ppo", "listing")
    summary, steps = listings.pseudocode(algo)
    words, source = st.columns([1, 2])
    words.write("The idea:")
    words.code(steps, None)
    words.caption(summary)
    source.write("The code that trains your runs, from `walkerlab/agents/`:")
    source.code(listings.code(algo))


def noise() -> None:
    size, pull = ABOUT["noise_std"], ABOUT["ou_theta"]
    with st.container(horizontal=True, vertical_alignment="bottom", gap="large"):
        std = links.slider(size.label, 0, 1, 0.5, "sigma", step=0.01)
        theta = links.slider(pull.label, 0.01, 1, 0.15, "theta", step=0.01)
        if st.button("Draw again", icon=":material/casino:"):
            st.session_state["noise_draws"] = st.session_state.get("noise_draws", 0) + 1
    chart(noise_traces(std, theta, st.session_state.get("noise_draws", 0)), "Two kinds of noise")
    st.markdown(
        r"Both follow $x \leftarrow (1-\theta)\,x + \sigma\sqrt{1-(1-\theta)^2}\;\varepsilon$, "
        r"so both have the standard deviation $\sigma$. Gaussian noise has $\theta = 1$: it "
        "forgets at once, and its jitter mostly cancels before a leg can move. Ornstein-Uhlenbeck "
        "noise leans one way for a while, so it tries out whole movements."
    )
