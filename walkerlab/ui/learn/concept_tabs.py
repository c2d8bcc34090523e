"""The ideas that every algorithm here is made from."""

import streamlit as st

from walkerlab.lessons import concepts
from walkerlab.lessons.concepts import CHAIN_DISCOUNT, CHAIN_REWARDS
from walkerlab.settings import Settings
from walkerlab.tasks.disturbance import Disturbance
from walkerlab.ui import cached, links, player
from walkerlab.ui.layout import chart
from walkerlab.ui.learn.step import example, step
from walkerlab.views.noise_chart import noise_traces

LOOP = """
In reinforcement learning, an **agent** learns by trying. It repeats this loop:

1. It gets the **state** $s$ of the **environment**: here, the readings of the robot's sensors.
2. Its **policy** chooses an **action** $a$: a command for each motor.
3. The environment moves one **step**, and gives a **reward** $r$ and the next state $s'$.

An **episode** is one attempt, until a fall, the finish or the time limit. Nobody shows the agent
how to walk. It only changes its policy to get more reward.
"""
LOOP_DIAGRAM = """
<div class="loop"><b>Agent</b>
<span>action <i>a</i> ⟶<br>⟵ reward <i>r</i>, next state <i>s′</i></span>
<b>Environment</b></div>
"""
RETURN = r"""
The agent does not want the next reward only. It wants a high **return** $G$, the sum of all the
rewards to come:

$G = r_0 + γ\,r_1 + γ^2 r_2 + \dots$

$r_t$ is the reward $t$ steps from now. The **discount** $γ$ (gamma) is from 0 to 1. With a small
$γ$, only the near future counts.

In this episode the robot runs, is pushed, and falls. Move $γ$. When does the fall begin to matter
to the first step?
"""
VALUE = f"""
The **value** $V(s)$ is the return that the agent expects from the state $s$. $Q(s, a)$ is the
same, if its first action is $a$. A network that estimates value is a **critic**.

The critic need not wait for the end of an episode. After one step, it moves its estimate toward
the **Bellman target**, or TD target:

$y = r + γ V(s')$

Using an estimate to improve an estimate is called **bootstrapping**. After a fall no reward can
follow, so then $y = r$.

Here a robot passes eight states, with $γ$ = {CHAIN_DISCOUNT}. Each step pays 1, and the last is a
fall, which pays {CHAIN_REWARDS[-1]:.0f}. How many rounds does state 1 need to learn of the fall?
"""
EXPLORATION = """
An agent learns only about actions that it tries. Trying new ones is **exploration**. Here, it adds
random **noise** to each action:

$a = μ(s) + σ x$

$μ(s)$ (mu) is the action that the policy's network, the **actor**, chooses. $x$ is a random number
with a standard deviation of 1. $σ$ (sigma) is the size of the noise.

**Gaussian** noise draws a new $x$ for each action. **Ornstein-Uhlenbeck** noise keeps most of the
last $x$, and forgets the share $θ$ (theta). So it pushes one way for longer.

How much noise can this trained robot take?
"""
ON_AND_OFF = """
An **on-policy** algorithm, such as PPO, learns only from what its present policy did. It collects
a **roll-out** of decisions, learns from them, and throws them away.

An **off-policy** algorithm, such as DDPG, TD3 or SAC, keeps old decisions in a **replay buffer**,
and learns from them again and again. So it often needs fewer steps, but more computing for each.

A **decision** is one choice of an action. Our quick presets hold it for two steps.
"""


def loop() -> None:
    with step(LOOP):
        st.html(LOOP_DIAGRAM)
        run, stage = example(), st.container()
        share = links.slider("Training so far", 0, 100, 0, "trained", step=10.0, format="%d%%")
        snapshot = run.snapshots[round(share / 100 * (len(run.snapshots) - 1))]
        recording = cached.recording(run, snapshot.steps, 0)
        episode = recording.episode
        with stage:
            player.preview(cached.scene([(recording, "", None)]), "", walks_on=False)
        st.write(
            f"After {snapshot.steps:,} steps of training, an episode has {len(episode):,} steps, "
            f"and its rewards add up to **{episode.total_reward:.0f}**."
        )


def returns() -> None:
    with step(RETURN):
        discount = links.slider("Discount γ", 0.9, 1, 0.98, "gamma", step=0.002, format="%.3f")
        rewards = cached.recording(
            example(), "best", 0, Disturbance("push", 500, 2)
        ).episode.rewards
        chart(concepts.return_figure(rewards, discount), "The sum of the rewards over an episode")
        counted = concepts.discounted(rewards, discount)
        st.write(
            f"The return from the first step is **{counted.sum():.1f}**. The last reward, "
            f"{rewards[-1]:.0f} after {len(rewards)} steps, counts as **{counted[-1]:.1f}**."
        )


def value() -> None:
    with step(VALUE):
        states = len(CHAIN_REWARDS)
        rounds = int(
            links.slider("Rounds of learning", 0, states, 1, "rounds", step=1.0, format="%d")
        )
        chart(concepts.value_figure(rounds), "The estimated and the true value of each state")
        following, target = concepts.chain_values(rounds)[1], concepts.chain_values(rounds + 1)[0]
        st.write(
            f"The next target of state 1 is 1 + {CHAIN_DISCOUNT} × {following:.2f} = "
            f"**{target:.2f}**. Watch → Inside shows a real critic."
        )


def exploration() -> None:
    with step(EXPLORATION):
        with st.container(horizontal=True, gap="medium"):
            std = links.slider("Noise σ", 0, 1, 0.5, "sigma", step=0.01)
            theta = links.slider("Share forgotten θ", 0.01, 1, 0.15, "theta", step=0.01)
        json, falls = cached.preview(example(), "best", std)
        player.preview(json, f"Faint: with Gaussian noise. Falls: {falls}")
        chart(noise_traces(std, theta), "Two kinds of noise")


def on_and_off_policy() -> None:
    with step(ON_AND_OFF):
        ppo, ddpg, most = Settings(algo="ppo"), Settings(algo="ddpg"), 200_000
        look = {"step": 5000.0, "format": "%d"}
        so_far = int(links.slider("Decisions so far", 5000, most, 50_000, "decisions", **look))
        chart(concepts.memory_figure(ppo, ddpg, so_far, most), "What each algorithm learns from")
        uses = [concepts.uses_of_a_decision(settings) for settings in (ppo, ddpg)]
        st.write(
            "Blue: what it learns from now. Grey: thrown away. Our quick PPO uses each decision "
            f"{uses[0]:.0f} times, all in one period. Our quick DDPG uses it about {uses[1]:.0f} "
            "times, spread over much of the run."
        )
