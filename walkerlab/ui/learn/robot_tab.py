"""The robot, how it moves, and what it is paid."""

import streamlit as st

from walkerlab.lessons.concepts import COURSE_METRES, course_reward
from walkerlab.ui import cached, links, player
from walkerlab.ui.learn.step import example, step

GUIDES = {"Walker": "walker-ppo", "Hardcore": "hardcore-champion", "Cheetah": "cheetah-champion"}
WALKER = (
    "The state is these 24 inputs, and the action is these 4 outputs. The **hull** is the body, "
    "and a **torque** is a motor's turning force. Angles are in radians, and speeds are scaled to "
    "about ±1. Each **lidar** ray gives the distance to the ground, as a share of its reach. A "
    "contact input is sometimes wrong; the labels on the robot are right. This is the paper's "
    "Figure 1."
)
CHEETAH = (
    "HalfCheetah has 17 inputs and 6 motors, in metres, radians and seconds. Its reward is its "
    "speed in m/s, minus 0.1 × the sum of its squared actions. A fall does not end its episode, so "
    "it can learn to move on its back."
)
REWARD = r"""
The walker's reward for one step has three parts:

$r = \tfrac{13}{3}\,Δx - 5\,Δ|θ| - 0.028 \sum_i |a_i|$

- **Progress.** $Δx$ is the distance moved forward, in metres.
- **Posture.** $θ$ is the hull's tilt, and $Δ|θ|$ is how much larger it became.
- **Effort.** $a_i$ is the action of motor $i$, from -1 to 1.

If the hull touches the ground, that is a **fall**: $r = -100$, and the episode ends.

A mean total of 300 over 100 terrains **solves** the task. Is it better to run hard, or to walk
gently?
"""
MOTION = r"""
$D(q)\,\ddot q + C(q,\dot q)\,\dot q + G(q) + F(q,\dot q) = τ$

- $q$: the hull's position and tilt, and the four joint angles. $\dot q$ is their speed, and
  $\ddot q$ their acceleration.
- $D$: inertia, or how hard each part is to accelerate.
- $C$: the centrifugal and Coriolis forces of the swinging legs.
- $G$: gravity.
- $F$: friction, and the force of the ground.
- $τ$: the four motor torques. No motor moves the hull directly.

The simulator solves this 50 times a second. The agent never sees it.
"""


def schematic() -> None:
    courses = {course: course for course in GUIDES}
    with st.container(horizontal=True, vertical_alignment="center"):
        course = links.option(
            st.segmented_control, "Task", courses, "Walker", "course", label_visibility="collapsed"
        )
        st.markdown("Move the time slider to see the state and the action change.")
    recording = cached.recording(example(GUIDES[course]), "best", 0)
    player.replay(cached.schematic(recording), "schematic", player.SCHEMATIC_HEIGHT, may_fill=False)
    st.markdown(CHEETAH if course == "Cheetah" else WALKER)


def physics() -> None:
    with step(REWARD):
        speed = links.slider("Speed (m/s)", 3, 8, 4, "pace", step=0.1, format="%.1f")
        size = links.slider("Mean size of an action", 0, 1, 0.5, "effort", step=0.05)
        progress, effort = course_reward(speed, size)
        seconds = COURSE_METRES / speed
        st.write(f"A level robot crosses the {COURSE_METRES:.0f} m in {seconds:.0f} s, and earns:")
        with st.container(horizontal=True):
            st.metric("Progress", f"{progress:+.0f}", border=True)
            st.metric("Effort", f"{effort:+.0f}", border=True)
            st.metric("Total", f"{progress + effort:.0f}", border=True)
        st.expander("The equation of motion").markdown(MOTION)
