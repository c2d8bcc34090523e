"""One episode over time: the paper's Figure 4, and where the reward came from."""

from functools import lru_cache
from itertools import cycle
from typing import Literal

import altair as alt
import numpy as np
import pandas as pd

from walkerlab.episode import REWARD_PARTS, Episode, Joint
from walkerlab.gait.travel import spans
from walkerlab.views.figure import Figure, Spec, colour_scale, legend_of, marks, spec_of, spoken
from walkerlab.views.palette import GUIDE_COLOUR, LEG_COLOURS, RUN_COLOURS

Quantity = Literal["torque", "angle"]
UNITS: dict[Quantity, str] = {"torque": "N·m", "angle": "rad"}
WINDOW_SECONDS = 3.0
TITLES: dict[Quantity, str] = {
    "torque": "Figure 4a. Motor torques",
    "angle": "Figure 4b. Joint angles",
}
KEYS: dict[Quantity, str] = {
    "torque": "Shaded: that foot is down. Dashed: the motor's limits. Grey: the commanded limit.",
    "angle": "Shaded: that foot is down. Dashed: the joint's limits, which it can exceed briefly.",
}

Window = tuple[float, float]  # first and last second


def limits(joint: Joint, quantity: Quantity) -> tuple[float, float]:
    if quantity == "torque":
        return -joint.max_torque, joint.max_torque
    return joint.lowest_angle, joint.highest_angle


def window(episode: Episode) -> Window:
    """A few seconds in mid-episode."""
    start = round(max(0.0, (episode.duration - WINDOW_SECONDS) / 2))
    return start, min(episode.duration, start + WINDOW_SECONDS)


def joint_traces(episode: Episode, quantity: Quantity, shown: Window | None = None) -> Figure:
    """A row per joint for the whole episode, above a row per joint for a window of it."""
    joints, dt = episode.setup.robot.joints, episode.setup.dt
    values = episode.torques if quantity == "torque" else episode.angles
    traces = {"time": episode.time}
    for index, joint in enumerate(joints):
        low, high = limits(joint, quantity)
        traces[f"value_{index}"] = values[:, index]
        traces[f"lane_{index}"] = (values[:, index] - (low + high) / 2) / (high - low) - index
        traces[f"cap_{index}"] = episode.torque_caps[:, index]
    stance = {
        f"stance_{leg}": pd.DataFrame((spans(foot) + 0.5) * dt, columns=["time", "until"])
        for leg, foot in enumerate(episode.contacts.T)
    }
    spec = _traces_spec(tuple(joints), quantity, episode.duration, shown or window(episode))
    ends = pd.DataFrame({f"value_{i}": limits(joint, quantity) for i, joint in enumerate(joints)})
    return Figure(spec, {"traces": pd.DataFrame(traces), "limits": ends} | stance)


def traces_file(
    episode: Episode, quantity: Quantity, name: str, shown: Window | None = None
) -> Figure:
    """The same, saying all that the page around it would."""
    notes = [KEYS[quantity]]
    if episode.setup.differences:
        notes.insert(0, f"Altered conditions: {episode.setup.differences}.")
    title = f"{TITLES[quantity]}: {name}, terrain {episode.setup.seed}"
    return joint_traces(episode, quantity, shown).titled(title, notes)


@lru_cache(maxsize=16)
def _traces_spec(
    joints: tuple[Joint, ...], quantity: Quantity, duration: float, shown: Window
) -> Spec:
    brush = alt.selection_interval("window", encodings=["x"], value={"x": list(shown)})
    names = [spoken(joint.name) for joint in joints]
    lanes = alt.Axis(
        values=[-index for index in range(len(joints))], labelExpr=f"{names}[-datum.value]"
    )
    whole = alt.X(
        "time:Q",
        title="Whole episode (s), with the window that is drawn below",
        scale=alt.Scale(domain=[0, duration], nice=False),
        axis=alt.Axis(tickCount=8),
    )
    lane_scale = alt.Scale(domain=[0.4 - len(joints), 0.6], nice=False)
    overview = [
        marks("traces")
        .mark_line(size=1, color=LEG_COLOURS[joint.leg])
        .encode(whole, alt.Y(f"lane_{index}:Q", title=None, axis=lanes, scale=lane_scale))
        for index, joint in enumerate(joints)
    ]
    overview[0] = overview[0].add_params(brush)
    rows = [
        _window_row(joint, index, quantity, index == len(joints) - 1)
        for index, joint in enumerate(joints)
    ]
    chart = alt.vconcat(alt.layer(*overview).properties(height=130), *rows, spacing=10)
    return spec_of(chart.properties(autosize={"type": "fit-x", "contains": "padding"}))


def _window_row(joint: Joint, index: int, quantity: Quantity, is_last: bool) -> alt.LayerChart:
    colour, ends = LEG_COLOURS[joint.leg], limits(joint, quantity)
    x = alt.X(
        "time:Q",
        scale=alt.Scale(domain={"param": "window"}, nice=False),
        axis=alt.Axis(title="Time (s)" if is_last else None, labels=is_last, tickCount=6),
    )

    def y(field: str) -> alt.Y:
        ticks = [round(tick, 2) for tick in (*ends, 0) if ends[0] <= tick <= ends[1]]
        axis = alt.Axis(values=ticks, minExtent=38, grid=False, format=".2~f", labelOverlap=False)
        scale = alt.Scale(zero=False, nice=False, padding=5)
        title = [spoken(joint.name), UNITS[quantity]]
        return alt.Y(f"{field}:Q", title=title, axis=axis, scale=scale)

    traces, value = marks("traces").encode(x), f"value_{index}"
    layers = [
        marks(f"stance_{joint.leg}")
        .mark_rect(color=colour, opacity=0.16, clip=True)
        .encode(x, x2="until:Q"),
        marks("limits").mark_rule(color=GUIDE_COLOUR, strokeDash=[5, 4]).encode(y(value)),
        traces.mark_line(color=colour, size=2.2, clip=True).encode(y(value)),
    ]
    if quantity == "torque":
        cap = traces.mark_line(color=GUIDE_COLOUR, size=1.2, clip=True, interpolate="step")
        layers.insert(2, cap.encode(y(f"cap_{index}")))
    return alt.LayerChart(layer=layers, height=88)


def reward_totals(episode: Episode) -> dict[str, float]:
    return dict(zip(_part_names(episode), episode.reward_parts.sum(0).tolist(), strict=True))


def _part_names(episode: Episode) -> list[str]:
    """Terms are numbered, as a formula may have the same one twice."""
    if not episode.setup.world.reward:
        return list(map(spoken, REWARD_PARTS))
    return [f"({n}) {term}" for n, term in enumerate(episode.setup.reward_names, 1)]


def reward_so_far(episode: Episode) -> Figure:
    names = _part_names(episode)
    totals = np.column_stack([episode.reward_parts, episode.rewards]).cumsum(0)
    table = pd.DataFrame(totals, columns=[*names, "Total"]).assign(time=episode.time)
    table = table.melt("time", var_name="part", value_name="reward")
    order = [RUN_COLOURS[index] for index in (2, 3, 4, 1, 0, 5, 6)]
    colours = dict(zip(names, cycle(order))) | {"Total": GUIDE_COLOUR}
    chart = (
        marks("reward")
        .mark_line(size=2.5)
        .encode(
            alt.X("time:Q", title="Time (s)", scale=alt.Scale(nice=False)),
            alt.Y("reward:Q", title="Reward so far"),
            alt.Color("part:N", scale=colour_scale(colours), legend=legend_of(colours)),
        )
    )
    return Figure(spec_of(chart.properties(height=300)), {"reward": table})
