"""Everything that the browser's replay shows, worked out here so that it only has to paint."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from itertools import cycle
from typing import Any

import numpy as np

from walkerlab.episode import Array, Episode
from walkerlab.evaluation.crowd import Crowd
from walkerlab.gait.travel import spans
from walkerlab.views.episode_charts import UNITS, limits
from walkerlab.views.figure import encoded, spoken
from walkerlab.views.gait_charts import joint_pairs
from walkerlab.views.palette import HULL_COLOUR, LEG_COLOURS, RUN_COLOURS
from walkerlab.views.scene import Entrant, build_scene, build_scenes

Data = dict[str, Any]
ROOM_FOR_JOINTS = 4  # a robot with more is not labelled


def preview(entrants: Sequence[Entrant], frames: int | None = None) -> str:
    """JSON for the scenes alone, up to a frame."""
    return encoded(_scenes(entrants, frames))


def among_crowd(episode: Episode, crowd: Crowd) -> str:
    """JSON for a scene with noisy robots around its walker. They may outlast it."""
    frames = max(len(episode), len(crowd.poses) * crowd.action_repeat)
    ghosts = {"poses": crowd.poses[:, :, ::-1].round(2), "repeat": crowd.action_repeat}
    scene = asdict(build_scene([Entrant(episode)], frames=frames))
    return encoded({"scenes": [scene], "crowd": ghosts})


def replay(entrants: Sequence[Entrant], plots: Data | None = None) -> str:
    """JSON for the scene with its plots and footfalls, and a lone walker's overlays."""
    first, alone = entrants[0].episode, len(entrants) == 1
    joints = first.setup.robot.joints
    if alone:
        groups = {
            f"{pair}s": [(first, i, spoken(j.name), LEG_COLOURS[j.leg]) for i, j in found.items()]
            for pair, found in joint_pairs(first).items()
        }
    else:
        groups = {
            spoken(joint.name): [(e.episode, index, "", e.colour or HULL_COLOUR) for e in entrants]
            for index, joint in enumerate(joints)
        }
    footfalls = [
        {"colour": entrant.colour or LEG_COLOURS[leg], "spans": spans(contacts), "label": foot}
        for entrant in entrants
        for leg, (foot, contacts) in enumerate(
            zip(first.setup.robot.feet, entrant.episode.contacts.T, strict=True)
        )
    ]
    if plots is None:
        has_terms = alone and first.setup.world.reward
        plots = {"Terms of the goal": _term_plots(first)} if has_terms else {}
        plots |= {name: _plots(traces, alone) for name, traces in groups.items()}
    return encoded(
        {
            **_scenes(entrants),
            "plots": plots,
            "footfalls": footfalls,
            "overlays": _overlays(first) if alone else None,
            "fall": max(0, len(first) - round(1 / first.setup.dt))
            if alone and first.outcome == "fell"
            else None,
        }
    )


def schematic(episode: Episode, inputs: Mapping[str, Sequence[str]]) -> str:
    """JSON for the paper's Figure 1: the robot labelled, above its inputs and its outputs."""
    robot, hull = episode.setup.robot, episode.poses[:, 0]

    def callout(label: str, points: Array, offset: tuple[float, float], values: Array) -> Data:
        return {"label": label, "points": points, "offset": offset, "values": values}

    callouts = [
        callout("Hull angle (rad)", hull[:, :2], (-2.6, 0.9), hull[:, 2]),
        callout("Speed x (m/s)", hull[:, :2], (2.6, 0.9), episode.hull_velocity[:, 0]),
        callout("Speed y (m/s)", hull[:, :2], (2.6, 0.45), episode.hull_velocity[:, 1]),
    ]
    for index, joint in enumerate(robot.joints):
        offset = (2.6 * (2 * joint.leg - 1), -0.1)
        label = f"{spoken(joint.name)} torque ({UNITS['torque']})"
        points = episode.joint_positions[:, index]
        callouts.append(callout(label, points, offset, episode.torques[:, index]))
    for leg, foot in enumerate(robot.feet):
        offset, touching = (2.2 * (2 * leg - 1), -0.5), episode.contacts[:, leg].astype(int)
        callouts.append(
            callout(f"Contact {foot}", episode.foot_positions[:, leg], offset, touching)
        )
    if len(robot.joints) > ROOM_FOR_JOINTS:
        callouts = []
    columns = iter(episode.observations.T)
    readouts = {group: {name: next(columns) for name in names} for group, names in inputs.items()}
    # A row holds the state after its step, so what answers its inputs is the next row's action.
    answers = np.vstack([episode.clean_actions[1:], episode.clean_actions[-1:]])
    readouts["Outputs"] = {
        j.name.replace("_", " "): answers[:, i] for i, j in enumerate(robot.joints)
    }
    parts = {"overlays": _overlays(episode), "callouts": callouts, "readouts": readouts}
    return encoded(_scenes([Entrant(episode)]) | {"plots": {}} | parts)


def _scenes(entrants: Sequence[Entrant], frames: int | None = None) -> Data:
    scenes = build_scenes(entrants)
    return {"scenes": [asdict(scene) | {"camera": scene.camera[:frames]} for scene in scenes]}


def plot_of(title: str, *lines: Data, ends: tuple[float, float] | None = None) -> Data:
    """Each line has `values` and a `colour`, and may have a `label` and a `band`."""
    values = np.concatenate([[0], *(line["values"] for line in lines)])
    low, high = ends or (float(values.min()), float(values.max()))
    limits = [float(f"{end:.2g}") for end in {low, high}]
    return {"title": title, "limits": limits, "extent": [low, high], "lines": lines}


def _term_plots(episode: Episode) -> list[Data]:
    terms = zip(episode.setup.reward_names, episode.reward_parts.T, cycle(RUN_COLOURS))
    return [plot_of(term, {"values": values, "colour": colour}) for term, values, colour in terms]


def _plots(traces: list[tuple[Episode, int, str, str]], alone: bool) -> list[Data]:
    def plot(title: str, ends: tuple[float, float], solid: str, dashed: str | None = None) -> Data:
        lines = [
            {
                "label": label if name == solid else "",
                "colour": colour,
                "dashed": name == dashed,
                "values": getattr(episode, name)[:, column],
            }
            for name in filter(None, (dashed, solid))
            for episode, column, label, colour in traces
        ]
        values = np.concatenate([ends, *(line["values"] for line in lines)])
        extent = np.array([values.min(), values.max()])
        return {"title": title, "limits": np.array(ends), "extent": extent, "lines": lines}

    episode, column = traces[0][:2]
    joint, caps = episode.setup.robot.joints[column], "torque_caps" if alone else None
    torque = f"Torque ({UNITS['torque']})" + ("; dashed: its limit" if alone else "")
    plots = [
        plot(torque, limits(joint, "torque"), "torques", caps),
        plot(f"Angle ({UNITS['angle']})", limits(joint, "angle"), "angles"),
    ]
    if not np.array_equal(episode.actions, episode.clean_actions):
        plots.insert(0, plot("Action; dashed: without noise", (-1, 1), "actions", "clean_actions"))
    return plots


def _overlays(episode: Episode) -> Data:
    joints = episode.setup.robot.joints
    trails = [*zip(LEG_COLOURS, episode.foot_positions.swapaxes(0, 1), strict=True)]
    trails.append((HULL_COLOUR, episode.centre_of_mass))
    return {
        "feet": [
            {"colour": colour, "points": points, "down": down.astype(int)}
            for (colour, points), down in zip(trails[:2], episode.contacts.T, strict=True)
        ],
        "trails": [{"colour": colour, "points": points} for colour, points in trails],
        "torques": [
            {
                "colour": LEG_COLOURS[joint.leg],
                "points": episode.joint_positions[:, index],
                # The two hips share a place.
                "radius": (0.15 + 0.06 * joint.leg) * episode.setup.robot.leg_length,
                "sweep": 2 * np.pi * episode.torques[:, index] / joint.max_torque,
            }
            for index, joint in enumerate(joints)
        ],
        "hull": episode.poses[:, 0, :2],
        "lidar": episode.lidar,
        "push": _push_arrows(episode),
    }


def _push_arrows(episode: Episode) -> dict[int, Array]:
    """The outline of an arrow at the hull, for each frame of a push."""
    arrow = np.array([(-3, 0), (-1.2, 0), (-1.7, 0.35), (-1.2, 0), (-1.7, -0.35)])
    return {
        int(frame): arrow * np.sign(episode.push[frame]) + episode.poses[frame, 0, :2]
        for frame in np.flatnonzero(episode.push)
    }
