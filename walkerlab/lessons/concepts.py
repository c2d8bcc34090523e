"""The small calculations behind the Learn page, and their figures."""

from itertools import pairwise

import altair as alt
import numpy as np
import pandas as pd

from walkerlab.episode import Array
from walkerlab.settings import Settings
from walkerlab.settings.quantities import PAY_PER_METRE
from walkerlab.simulation.terrain import FINISH_X, START_X
from walkerlab.simulation.walkers import EFFORT_COST
from walkerlab.tasks.walker import Walker
from walkerlab.views.figure import Figure, colour_scale, legend_of, marks, spec_of
from walkerlab.views.palette import GUIDE_COLOUR, RUN_COLOURS

# A walk through eight states: each step pays 1, except the last, which is a fall.
CHAIN_REWARDS, CHAIN_DISCOUNT = np.array([1.0] * 7 + [-10]), 0.9
COURSE_METRES = FINISH_X - START_X


def course_reward(speed: float, action_size: float) -> tuple[float, float]:
    """The progress and the effort of a level walker that crosses the whole course."""
    steps = COURSE_METRES / speed / Walker.dt
    effort = EFFORT_COST * len(Walker.joint_names) * action_size
    return PAY_PER_METRE * COURSE_METRES, -effort * steps


def discounted(rewards: Array, discount: float) -> Array:
    return rewards * discount ** np.arange(len(rewards))


def chain_values(rounds: int) -> Array:
    """Each round sets every state's estimate to its TD target."""
    values = np.zeros(len(CHAIN_REWARDS))
    for _ in range(rounds):
        values = CHAIN_REWARDS + CHAIN_DISCOUNT * np.append(values[1:], 0)
    return values


def weights_of(sizes: list[int]) -> int:
    """Of dense layers with these sizes, their biases included."""
    return sum((inputs + 1) * outputs for inputs, outputs in pairwise(sizes))


def uses_of_a_decision(settings: Settings) -> float:
    """How many updates learn from one decision, on average."""
    if settings.algo == "ppo":
        return settings.epochs
    return settings.training_steps * settings.batch_size / (settings.envs * settings.rollout_steps)


def return_figure(rewards: Array, discount: float) -> Figure:
    sums = {"Discounted": discounted(rewards, discount).cumsum(), "Plain sum": rewards.cumsum()}
    return _lines(np.arange(len(rewards)), sums, "Step", "Sum of the rewards so far")


def target_figure(tau: float) -> Figure:
    updates = np.arange(200)
    weight = pd.Series(np.sin(updates / 40) + np.random.default_rng(0).normal(0, 0.15, 200))
    lines = {"Network": weight.to_numpy(), "Target": weight.ewm(alpha=tau, adjust=False).mean()}
    return _lines(updates, lines, "Update", "One weight", height=230)


def clip_figure(clip: float) -> Figure:
    ratio = np.linspace(0, 2, 201)
    lines = {
        f"A = {advantage:+}": np.minimum(
            ratio * advantage, ratio.clip(1 - clip, 1 + clip) * advantage
        )
        for advantage in (1, -1)
    }
    return _lines(ratio, lines, "Ratio ρ", "Objective", height=230)


def value_figure(rounds: int) -> Figure:
    states = len(CHAIN_REWARDS)
    table = pd.DataFrame({"Estimate": chain_values(rounds), "True value": chain_values(states)})
    table["state"] = np.arange(1, states + 1)
    colours = {"Estimate": RUN_COLOURS[0], "True value": RUN_COLOURS[1]}
    shared = (
        alt.X("state:O", title="State", axis=alt.Axis(labelAngle=0)),
        alt.Y("value:Q", title="Value", scale=alt.Scale(domain=[-11, 7])),
        alt.Color("variable:N", scale=colour_scale(colours), legend=legend_of(colours)),
    )
    chart = alt.layer(
        marks("Estimate").mark_bar().encode(*shared),
        marks("True value").mark_tick(thickness=4).encode(*shared),
    )
    datasets = {name: table.melt("state", [name]) for name in colours}
    return Figure(spec_of(chart.properties(height=340)), datasets)


def memory_figure(ppo: Settings, ddpg: Settings, so_far: int, most: int) -> Figure:
    kept = {"PPO": ppo.envs * ppo.rollout_steps, "DDPG": ddpg.replay_size}
    rows = [(algo, 0, max(0, so_far - size), so_far) for algo, size in kept.items()]
    table = pd.DataFrame(rows, columns=["algo", "start", "oldest", "newest"])
    bars = marks("memory").encode(alt.Y("algo:N", title=None, sort=None), x2="newest:Q")
    title, scale = "Decisions, in the order that they were made", alt.Scale(domain=[0, most])
    chart = alt.layer(
        bars.mark_bar(color=GUIDE_COLOUR, opacity=0.3).encode(
            alt.X("start:Q", title=title, scale=scale)
        ),
        bars.mark_bar(color=RUN_COLOURS[0]).encode(alt.X("oldest:Q", title=title, scale=scale)),
    )
    return Figure(spec_of(chart.properties(height=240)), {"memory": table})


def network_figure(sizes: list[int]) -> Figure:
    names = ["Inputs", *(f"Layer {n}" for n in range(1, len(sizes) - 1)), "Outputs"]
    table = pd.DataFrame({"layer": names, "units": sizes})
    layers = marks("layers").encode(
        alt.X("layer:N", title=None, sort=None, axis=alt.Axis(labelAngle=0)),
        alt.Y("units:Q", title="Units", scale=alt.Scale(domain=[0, 1100])),
    )
    numbers = layers.mark_text(dy=-10, size=16, color=GUIDE_COLOUR).encode(text="units:Q")
    chart = alt.layer(layers.mark_bar(color=RUN_COLOURS[0]), numbers)
    return Figure(spec_of(chart.properties(height=300)), {"layers": table})


def _lines(x: Array, lines: dict[str, Array], across: str, up: str, height: int = 340) -> Figure:
    colours = dict(zip(lines, RUN_COLOURS, strict=False))
    chart = (
        marks("lines")
        .mark_line(size=3)
        .encode(
            alt.X("x:Q", title=across, scale=alt.Scale(nice=False)),
            alt.Y("value:Q", title=up),
            alt.Color("variable:N", scale=colour_scale(colours), legend=legend_of(colours)),
        )
    )
    table = pd.DataFrame(lines).assign(x=x).melt("x")
    return Figure(spec_of(chart.properties(height=height)), {"lines": table})
