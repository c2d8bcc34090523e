"""Experiments on a frozen policy: one replay, then success against strength."""

from dataclasses import replace
from typing import Any

import streamlit as st

from walkerlab.episode import Episode
from walkerlab.evaluation.disturbance import KINDS, Disturbance
from walkerlab.evaluation.scoring import robustness
from walkerlab.runs.run import Run
from walkerlab.tasks import get_task
from walkerlab.ui import cached, player
from walkerlab.ui.entrance import visitor
from walkerlab.ui.layout import chart, figure_downloads
from walkerlab.views.figure import spoken
from walkerlab.views.gait_charts import robustness_curve
from walkerlab.views.palette import colour_of


def show(standard: Episode, run: Run, actor: str | int) -> None:
    disturbance = _choose(standard)
    take = cached.take(run, actor, standard.setup.seed, disturbance)
    altered = take.episode
    st.markdown(
        f":red-badge[Altered conditions] With {disturbance}: **{altered.outcome}** after "
        f"{altered.duration:.1f} s, reward {altered.total_reward:.1f}."
    )
    player.replay(cached.replay([(take, "", None)]), key="disturbed")
    _robustness(run, actor, disturbance)


def _choose(episode: Episode) -> Disturbance:
    def linked(name: str) -> dict[str, Any]:
        return {"key": name, "bind": "query-params"}

    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kind: Any = st.segmented_control(
            "Experiment",
            KINDS,
            default="noise",
            required=True,
            format_func=lambda k: KINDS[k].label,
            **linked("experiment"),
        )
        about = KINDS[kind]
        most, usual = float(about.strongest), float(about.tried[2])
        strength = st.slider(about.strength, 0.0, most, usual, most / 100, "%g", **linked(kind))
        more: dict[str, Any] = {}
        if kind == "push":
            more["at"] = st.slider("At second", 0.0, 15.0, 3.0, 0.1, "%.1f", **linked("at"))
            more["forward"] = st.toggle("From behind", **linked("behind"))
        if kind == "motor":
            joints = [joint.name for joint in episode.setup.robot.joints]
            more["joint"] = st.selectbox("Motor", joints, 1, spoken, width=160, **linked("joint"))
    return Disturbance(kind, strength, **more)


@st.fragment
def _robustness(run: Run, actor: str | int, disturbance: Disturbance) -> None:
    st.subheader("How much can it take?")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        most = 100 if visitor().is_host else 10
        terrains = st.number_input("Terrains at each strength", 1, most, 10, width=200)
        key = f"robustness-{run.actor_digest(actor)}-{replace(disturbance, strength=0)}-{terrains}"
        asked = st.button("Try five strengths", type="primary")
    if asked:
        bar = st.progress(0.0, "Walking")
        st.session_state[key] = robustness(
            run.policy(actor),
            run.settings.task,
            disturbance,
            terrains,
            lambda share: bar.progress(share, "Walking"),
        )
        bar.empty()
    if scores := st.session_state.get(key):
        has_course = get_task(run.settings.task).has_course
        figure = robustness_curve(scores, disturbance.kind, colour_of(run), has_course)
        chart(figure, "How it fares at each strength")
        figure_downloads(figure, f"robustness-{disturbance.kind}")
