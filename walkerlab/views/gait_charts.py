"""A gait over its stride cycle, and how a policy stands up to disturbance."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from walkerlab.episode import Array, Episode, Joint
from walkerlab.evaluation.scoring import Score
from walkerlab.gait import human
from walkerlab.gait.strides import Strides, over_cycle
from walkerlab.settings import World
from walkerlab.tasks import get_task
from walkerlab.tasks.disturbance import KINDS
from walkerlab.views.episode_charts import UNITS, Quantity
from walkerlab.views.figure import Figure, axis_at, colour_scale, marks, spec_of, spoken
from walkerlab.views.palette import GUIDE_COLOUR, LEG_COLOURS

HEIGHT = 250
Curves = dict[str, tuple[Array, Array]]  # each one's mean and standard deviation over a stride


def joint_pairs(episode: Episode) -> dict[str, dict[int, Joint]]:
    """Like joints of the two legs, such as both hips, each with its column in the arrays."""
    pairs: dict[str, dict[int, Joint]] = {}
    for index, joint in enumerate(episode.setup.robot.joints):
        pairs.setdefault(spoken(joint.name.rpartition("_")[0] or joint.name), {})[index] = joint
    return pairs


def stride_cycle(episode: Episode, bounds: Array, pair: str, quantity: Quantity) -> Figure:
    values = episode.torques if quantity == "torque" else np.degrees(episode.angles)
    title = f"{pair} {quantity} ({UNITS['torque'] if quantity == 'torque' else '°'})"
    names = {index: (joint.name, joint.leg) for index, joint in joint_pairs(episode)[pair].items()}
    return _bands(title, *_of_columns(over_cycle(values, bounds), names))


def ground_forces(episode: Episode, bounds: Array) -> Figure:
    names = {leg: (f"foot {foot}", leg) for leg, foot in enumerate(episode.setup.robot.feet)}
    return _bands(human.FORCE, *_of_columns(over_cycle(episode.ground_forces, bounds), names))


def beside_children(episode: Episode, strides: Strides) -> dict[str, Figure]:
    colours = {"The walker": LEG_COLOURS[strides.foot], "Children": GUIDE_COLOUR}
    return {
        title: _bands(title, {"Children": human.children()[title], "The walker": curve}, colours)
        for title, curve in human.walker(episode, strides).items()
    }


def _of_columns(cycles: Array, names: dict[int, tuple[str, int]]) -> tuple[Curves, dict[str, str]]:
    """`names` has the name and the leg of each column to draw."""
    mean, sd = cycles.mean(0).T, cycles.std(0).T
    curves = {spoken(name): (mean[column], sd[column]) for column, (name, _) in names.items()}
    return curves, {spoken(name): LEG_COLOURS[leg] for name, leg in names.values()}


def _bands(title: str, curves: Curves, colours: dict[str, str]) -> Figure:
    table = pd.concat(
        pd.DataFrame({"mean": mean, "low": mean - sd, "high": mean + sd}).assign(
            percent=np.linspace(0, 100, len(mean)), joint=name
        )
        for name, (mean, sd) in curves.items()
    )
    base = marks("cycle").encode(alt.X("percent:Q", title="Stride (%)"), _by_name(colours))
    scale = alt.Scale(zero=False)
    chart = alt.layer(
        base.mark_area(opacity=0.2).encode(alt.Y("low:Q", title=title, scale=scale), y2="high:Q"),
        base.mark_line(size=3).encode(alt.Y("mean:Q", title=title, scale=scale)),
    )
    return Figure(spec_of(chart.properties(height=HEIGHT)), {"cycle": table})


def phase_portrait(episode: Episode, bounds: Array, pair: str) -> Figure:
    joints = joint_pairs(episode)[pair]
    frames = np.concatenate([np.arange(*b) for b in bounds.round().astype(int)])
    columns = {
        "angle": np.degrees(episode.angles[frames]),
        "speed": np.degrees(episode.speeds[frames]),
    }
    chart = (
        marks("portrait")
        .mark_line(size=1, opacity=0.6)
        .encode(
            alt.X("angle:Q", title=f"{pair} angle (°)", scale=alt.Scale(zero=False)),
            alt.Y("speed:Q", title=f"{pair} speed (°/s)"),
            _by_name({spoken(joint.name): LEG_COLOURS[joint.leg] for joint in joints.values()}),
            order="frame:Q",
            detail="stretch:N",
        )
    )
    table = _per_joint(joints, columns, frame=frames, stretch=frames - np.arange(len(frames)))
    return Figure(spec_of(chart.properties(height=HEIGHT)), {"portrait": table})


def robustness_curve(
    scores: dict[float, Score], kind: str, name: str, colour: str, world: World
) -> Figure:
    """The share of courses finished, or with a goal of no falls; the cheetah's mean reward."""
    table = pd.DataFrame(
        [
            (
                strength,
                score.survived_share if world.reward else score.finished_share,
                score.mean,
                score.tally,
            )
            for strength, score in scores.items()
        ],
        columns=["strength", "finished", "reward", "outcomes"],
    )
    finished = alt.Y(
        "finished:Q",
        title="Episodes without a fall" if world.reward else "Courses finished",
        axis=alt.Axis(format="%", tickCount=5),
        scale=alt.Scale(domain=[0, 1]),
    )
    chart = (
        marks("robustness")
        .mark_line(size=3, color=colour, point=alt.OverlayMarkDef(size=120, color=colour))
        .encode(
            alt.X("strength:Q", title=KINDS[kind].strength, axis=axis_at(scores)),
            finished if get_task(world).has_course else alt.Y("reward:Q", title="Mean reward"),
            tooltip=["strength:Q", "outcomes:N"],
        )
        .properties(height=300)
    )
    counts = sorted({len(score.returns) for score in scores.values()})
    note = f"Each point is from {' to '.join(map(str, counts))} episodes that met the disturbance."
    figure = Figure(spec_of(chart), {"robustness": table})
    return figure.titled(f"{name} under altered conditions: not a standard score", [note])


def _by_name(colours: dict[str, str]) -> alt.Color:
    return alt.Color("joint:N", scale=colour_scale(colours), legend=alt.Legend(symbolOpacity=1))


def _per_joint(joints: dict[int, Joint], columns: dict[str, Array], **shared: Any) -> pd.DataFrame:
    return pd.concat(
        pd.DataFrame({name: values[:, index] for name, values in columns.items()} | shared).assign(
            joint=spoken(joint.name)
        )
        for index, joint in joints.items()
    )
