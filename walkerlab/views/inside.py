"""The plots of the Inside tab, for the browser's replay."""

import numpy as np

from walkerlab.critic import Critic
from walkerlab.episode import Array, Episode
from walkerlab.evaluation.values import Values, decision_rows
from walkerlab.policy import Policy
from walkerlab.tasks import get_task
from walkerlab.views.figure import spoken
from walkerlab.views.palette import LEG_COLOURS, RUN_COLOURS
from walkerlab.views.replay import Data, plot_of


def responses(policy: Policy, seen: Array) -> dict[str, Array]:
    """For each group of inputs: how far the actions would move, were it at its mean."""
    actions, found = policy(seen), {}
    for name, inputs in get_task(policy.world).sensors.items():
        dulled = seen.copy()
        dulled[:, inputs] = seen[:, inputs].mean(0)
        found[name] = np.abs(policy(dulled) - actions).mean(1)
    return found


def plots(episode: Episode, policy: Policy, critic: Critic | None, values: Values | None) -> Data:
    rows = decision_rows(episode)[:-1]
    seen = episode.observations[rows]
    # Each frame shows the latest decision at or before it.
    held = (np.searchsorted(rows, np.arange(len(episode)), "right") - 1).clip(0)

    def line(numbers: Array, colour: str, label: str = "") -> Data:
        return {"values": np.nan_to_num(numbers[held]), "colour": colour, "label": label}

    groups = {}
    if values:
        estimate = line(values.estimate, RUN_COLOURS[1], "Critic's estimate")
        achieved = line(values.achieved, RUN_COLOURS[0], "Return that followed")
        both = np.concatenate([estimate["values"], achieved["values"]])
        groups["The critic"] = [
            plot_of("Value", estimate, achieved, ends=(both.min().item(), both.max().item()))
            | {"height": 130},
            plot_of("TD error", line(values.td_error, RUN_COLOURS[2])),
        ]
    actions, groups["Actions and noise"] = policy(seen), []
    spread = np.array(
        [critic.noisy_action(policy, seen, side) for side in (-1, 1)] if critic else []
    )
    for motor, joint in enumerate(episode.setup.robot.joints):
        trace = line(actions[:, motor], LEG_COLOURS[joint.leg])
        if critic:
            trace["band"] = np.nan_to_num(spread[:, held, motor])
        groups["Actions and noise"].append(plot_of(spoken(joint.name), trace, ends=(-1, 1)))
    found = responses(policy, seen)
    ends = (0, float(np.max(list(found.values()))))
    groups["Inputs that it responds to"] = [
        plot_of(spoken(name), line(numbers, colour), ends=ends) | {"height": 64}
        for (name, numbers), colour in zip(found.items(), RUN_COLOURS, strict=False)
    ]
    return groups
