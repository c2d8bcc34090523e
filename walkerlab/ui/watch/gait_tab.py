"""The gait's name and measures, and its stride cycle."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from walkerlab.episode import Episode
from walkerlab.gait import human
from walkerlab.gait.measures import LEADING_MEASURES, MEASURES, RULES, Gait, measure_gait
from walkerlab.gait.strides import Strides, find_strides
from walkerlab.ui.downloads import download
from walkerlab.ui.layout import chart, plain
from walkerlab.views import files
from walkerlab.views.gait_charts import (
    beside_children,
    ground_forces,
    joint_pairs,
    phase_portrait,
    stride_cycle,
)


def show(episode: Episode) -> None:
    gait = measure_gait(episode)
    st.subheader(gait.summary)
    strides = find_strides(episode) if gait.strides else None
    counted = f" Measured over {gait.strides} strides, without the first." if strides else ""
    st.caption(RULES[gait.gait] + counted)
    if gait.notes:
        st.info("  \n".join(map(plain, gait.notes)))
    if not gait.measured:
        return
    _measures(gait, LEADING_MEASURES)
    pictures = st.container()
    with st.expander("More measures, and how a gait is named"):
        _measures(gait, [name for name in MEASURES if name not in LEADING_MEASURES])
        st.markdown(
            "\n".join(f"1. **{name.capitalize()}.** {rule}" for name, rule in RULES.items())
        )
        st.caption("The first rule that fits names the gait.")
        download("Measures", partial(files.gait_of, episode), files.GAIT)
    if strides:
        with pictures:
            _one_stride(episode, strides, gait)


def _one_stride(episode: Episode, strides: Strides, gait: Gait) -> None:
    colour, bounds = ("the blue", "the orange")[strides.foot], strides.bounds
    st.caption(
        f"**One stride.** Mean ± standard deviation. 0% is when {colour} foot lands. "
        "In the phase portraits on the right, a steady gait repeats one loop."
    )
    for pair in joint_pairs(episode):
        angle, torque, portrait = st.columns(3)
        with angle:
            chart(stride_cycle(episode, bounds, pair, "angle"), f"{pair} angle over a stride")
        with torque:
            chart(stride_cycle(episode, bounds, pair, "torque"), f"{pair} torque over a stride")
        with portrait:
            chart(phase_portrait(episode, bounds, pair), f"{pair} speed against angle")
    if episode.ground_forces.size:
        st.markdown("**The ground's upward force on each foot**")
        chart(ground_forces(episode, bounds), "The ground's upward force on each foot")
    if episode.setup.task != "cheetah":
        _beside_children(episode, strides, gait)


def _beside_children(episode: Episode, strides: Strides, gait: Gait) -> None:
    st.subheader("Beside people")
    figures = beside_children(episode, strides)
    for column, (title, figure) in zip(st.columns(3), figures.items(), strict=False):
        with column:
            chart(figure, f"{title}, beside children's")
    st.markdown(
        f"Duty factor: **{gait.shown('duty_factor')}**, and {human.DUTY_FACTOR:.0%} for children. "
        f"Double support: **{gait.shown('double_support')}**, and {human.DOUBLE_SUPPORT:.0%}."
    )
    st.caption(
        "Grey: children walking at their own speed, mean ± standard deviation (Schwartz, "
        "Rozumalski and Trost, 2008). The walker has no ankle and no foot, so it cannot roll from "
        "heel to toe or push off as they do."
    )


def _measures(gait: Gait, names: Iterable[str]) -> None:
    grid = st.grid(5, min_column_width=170, border=True)
    for name in names:
        with grid.cell(), st.container(gap="xsmall"):
            st.metric(MEASURES[name].title or name, gait.shown(name))
            st.caption(MEASURES[name].description)
