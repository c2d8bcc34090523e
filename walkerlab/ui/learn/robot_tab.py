"""The robot, how it moves, and what it is paid."""

import streamlit as st

from walkerlab.paths import EXAMPLES
from walkerlab.runs.run import Run
from walkerlab.ui import cached, links, player

GUIDES = {"Walker": "walker-ppo", "Hardcore": "hardcore-champion"}


def schematic() -> None:
    stage = st.container()
    courses = {course: course for course in GUIDES}
    course = links.option(st.segmented_control, "Course", courses, "Walker", "course")
    recording = cached.recording(Run.open(EXAMPLES / GUIDES[course]), "best", 0)
    with stage:
        player.replay(cached.schematic(recording), "schematic", player.SCHEMATIC_HEIGHT)
    st.caption(
        "The paper's Figure 1. The actor turns these 24 inputs into 4 outputs, and holds them for "
        f"{recording.episode.setup.action_repeat} steps. Angles are in radians; speeds are scaled "
        "to about ±1; a lidar ray gives its length as a share of its reach. A contact input is "
        "sometimes wrong; the labels on the robot show the truth."
    )


def physics() -> None:
    motion, reward = st.columns(2, gap="large")
    with motion:
        st.subheader("The equation of motion")
        st.latex(r"D(q)\,\ddot q + C(q,\dot q)\,\dot q + G(q) + F(q,\dot q) = \tau")
        st.markdown("""
| symbol | meaning |
|---|---|
| $q$ | where the hull is, its tilt, and the four joint angles |
| $D$ | inertia: how hard each part is to speed up |
| $C$ | centrifugal and Coriolis forces of the swinging limbs |
| $G$ | gravity |
| $F$ | friction, and the push of the ground |
| $\\tau$ | the four motor torques; nothing drives the hull itself |

The simulator solves this 50 times a second. The learner never sees it: it has only the inputs,
its outputs and the reward.
""")
    with reward:
        st.subheader("The reward of one step")
        st.latex(
            r"r = \tfrac{13}{3}\,\Delta x \;-\; 5\,\Delta|\theta| \;-\; 0.028 \sum_{i=1}^{4} |a_i|"
        )
        st.markdown("""
| term | meaning |
|---|---|
| progress | $\\Delta x$ is the metres moved forward |
| posture | $\\theta$ is the hull's tilt; levelling it again repays the charge |
| effort | each output $a_i$ lies between −1 and 1 |
| fall | if the hull touches the ground, $r = -100$ and the episode ends |

The course pays about 364 for its length. A mean of 300 over 100 terrains counts as solved, so a
walker must be thrifty as well as sure-footed. Hardcore pays the same, and adds stumps, pits and
stairs, which the robot sees only through its ten lidar rays.
""")
