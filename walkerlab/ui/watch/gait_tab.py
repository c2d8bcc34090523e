"""The gait's name and measures, and its stride cycle."""

from collections.abc import Iterable

import streamlit as st

from walkerlab.episode import Episode
from walkerlab.gait.measures import LEADING_MEASURES, MEASURES, RULES, Gait, measure_gait
from walkerlab.gait.strides import stride_bounds
from walkerlab.ui.layout import chart
from walkerlab.views.gait_charts import joint_pairs, phase_portrait, stride_cycle


def show(episode: Episode) -> None:
    gait = measure_gait(episode)
    st.subheader(gait.summary)
    if (found := stride_bounds(episode)) is None:
        st.write(RULES["none"])
        return
    foot, bounds = found
    st.caption(f"{RULES[gait.gait]} Measured over {gait.strides} strides, without the first.")
    _measures(gait, LEADING_MEASURES)
    with st.expander("More measures, and how a gait is named"):
        _measures(gait, [name for name in MEASURES if name not in LEADING_MEASURES])
        st.markdown(
            "\n".join(f"1. **{name.capitalize()}.** {rule}" for name, rule in RULES.items())
        )
        st.caption("The first rule that fits names the gait.")
    st.subheader("One stride")
    st.caption(
        f"Mean ± standard deviation, from one landing of foot {episode.setup.robot.feet[foot]} to "
        "the next. In the phase portraits on the right, a steady gait retraces one loop."
    )
    for pair in joint_pairs(episode):
        angle, torque, portrait = st.columns(3)
        with angle:
            chart(stride_cycle(episode, bounds, pair, "angle"), f"{pair} angle over a stride")
        with torque:
            chart(stride_cycle(episode, bounds, pair, "torque"), f"{pair} torque over a stride")
        with portrait:
            chart(phase_portrait(episode, bounds, pair), f"{pair} speed against angle")


def _measures(gait: Gait, names: Iterable[str]) -> None:
    grid = st.grid(5, min_column_width=170, border=True)
    for name in names:
        with grid.cell(), st.container(gap="xsmall"):
            st.metric(MEASURES[name].title or name, gait.shown(name))
            st.caption(MEASURES[name].description)
