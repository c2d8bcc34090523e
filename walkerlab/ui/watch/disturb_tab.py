"""Experiments on a frozen policy: one replay, then success against strength."""

from dataclasses import replace
from typing import Any

import streamlit as st

from walkerlab.episode import Episode
from walkerlab.evaluation.scoring import robustness
from walkerlab.runs.run import Run
from walkerlab.tasks import get_task
from walkerlab.tasks.disturbance import KINDS, Disturbance
from walkerlab.ui import actions, cached, links, pickers, player
from walkerlab.ui.downloads import figure_downloads
from walkerlab.ui.layout import chart, progress_bar
from walkerlab.ui.visitors import visitor
from walkerlab.views.figure import spoken
from walkerlab.views.gait_charts import robustness_curve
from walkerlab.views.palette import colour_of


def show(standard: Episode, run: Run, actor: str | int) -> None:
    disturbance = _choose(standard)
    recording = cached.recording(run, actor, standard.setup.seed, disturbance)
    altered = recording.episode
    result = (
        f"**{altered.outcome}** after {altered.duration:.1f} s, reward {altered.total_reward:.1f}"
    )
    if disturbance.comes_within(altered.duration):
        st.markdown(f":red-badge[Altered conditions] With {disturbance}: {result}.")
    else:
        st.warning(
            f"The episode ended before the push: it lasted {altered.duration:.1f} s, and the push "
            f"was to come at {disturbance.at:g} s."
        )
    player.replay(cached.replay([(recording, "", None)]), key="disturbed")
    _robustness(run, actor, disturbance)


def _choose(episode: Episode) -> Disturbance:
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        kinds = {name: kind.label for name, kind in KINDS.items()}
        kind = links.option(st.segmented_control, "Experiment", kinds, "noise", "experiment")
        about = KINDS[kind]
        most, usual = about.strongest, about.tried[2]
        strength = links.slider(about.strength, 0, most, usual, kind, step=most / 100, format="%g")
        more: dict[str, Any] = {}
        if kind == "push":
            more["at"] = links.slider("At second", 0, 15, 3, "at", step=0.1, format="%.1f")
            more["forward"] = links.toggle("From behind", False, "behind")
        if kind == "motor":
            joints = {joint.name: spoken(joint.name) for joint in episode.setup.robot.joints}
            more["joint"] = links.option(
                st.selectbox, "Motor", joints, list(joints)[1], "joint", width=160
            )
        if kind == "blind":
            groups = {name: spoken(name) for name in get_task(episode.setup.world).sensors}
            meaning = "They keep the reading that they had at the start."
            more["sensors"] = links.option(
                st.selectbox, "Sensors", groups, "hull angle", "sensors", width=180, help=meaning
            )
    return Disturbance(kind, strength, **more)


def _robustness(run: Run, actor: str | int, disturbance: Disturbance) -> None:
    st.subheader("Results at five strengths")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        most = 100 if visitor().is_host else 10
        terrains = links.whole_number("Terrains at each strength", 1, most, 10, "tries", width=200)
        key = f"robustness {cached.key_of(run, actor, replace(disturbance, strength=0), terrains)}"
        asked = actions.button("Try five strengths", run.id, type="primary")
    if asked:
        with progress_bar("Walking") as show:
            scores = robustness(run.policy(actor), disturbance, terrains, show)
        st.session_state[key] = scores
    if key in st.session_state:
        scores, name = st.session_state[key], pickers.walker_name(run, actor)
        figure = robustness_curve(
            scores, disturbance.kind, name, colour_of(run), run.settings.world
        )
        chart(figure, "The result at each strength")
        figure_downloads(lambda: figure, f"robustness-{disturbance.kind}")
