"""Playing a noiseless actor on the selection terrains. These run in a worker, if there is one."""

import threading
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from walkerlab.critic import Critic
from walkerlab.episode import Array
from walkerlab.evaluation import values
from walkerlab.policy import Policy
from walkerlab.runs.records import Health
from walkerlab.settings import Settings, Shaping
from walkerlab.settings.budget import FULL_ITERATIONS
from walkerlab.simulation.simulator import Moved
from walkerlab.tasks import get_task
from walkerlab.tasks.disturbed_walkers import disturbed
from walkerlab.tasks.environments import within_bounds
from walkerlab.training.terrains import selection_generators

SATURATED = 0.98  # an action this large is at its limit
PLAIN = Shaping()


class Played(NamedTuple):
    returns: list[float]
    steps: int
    health: Health | None = None


class Decision(NamedTuple):
    robots: Array  # those whose episodes have not ended
    observation: Array
    action: Array
    moved: Moved


def play(
    stop: threading.Event, policy: Policy, first: int, last: int, shaping: Shaping = PLAIN
) -> Played:
    """On terrains `first` to `last`."""
    return _tally(list(_decisions(stop, policy, first, last, shaping)), last - first)


def screen(
    stop: threading.Event, policy: Policy, critic: Critic | None, used: dict[str, Any], count: int
) -> Played:
    """On the first few terrains, looking inside the learner too."""
    settings = Settings.stored(used)
    decisions = list(_decisions(stop, policy, 0, count, settings.shaping))
    played = _tally(decisions, count)
    if stop.is_set():
        return played
    robots, seen, actions = (np.concatenate([d[n] for d in decisions]) for n in range(3))
    moved = Moved(*map(np.concatenate, zip(*(d.moved for d in decisions), strict=True)))
    health = Health(
        saturated=np.mean(np.abs(actions) > SATURATED),
        speed=np.mean(
            [abs(get_task(policy.world).speed(seen[robots == n]).mean()) for n in range(count)]
        ),
        fell=moved.fell.sum() / count,
        finished=moved.finished.sum() / count,
    )
    if critic:
        found = []
        for own in robots == np.arange(count)[:, None]:
            states = np.vstack([seen[own], moved.observation[own][-1:]])
            parts, fell = moved.reward_parts[own], moved.fell[own].any()
            found.append(values.along(settings, policy, critic, states, parts, fell))
        estimate, achieved, _, beyond = np.hstack(found).mean(1).tolist()
        # Without what lies beyond the episode, or a wild critic would seem to prove itself right.
        if np.isfinite([estimate, beyond]).all():
            health.estimate, health.achieved = estimate - beyond, achieved - beyond
    return played._replace(health=health)


def _decisions(
    stop: threading.Event, policy: Policy, first: int, last: int, shaping: Shaping
) -> Iterator[Decision]:
    task, robots = get_task(policy.world), np.arange(last - first)
    simulator = task.simulator(selection_generators(first, last), FULL_ITERATIONS)
    # A run that trains for robustness must also keep its most robust actor.
    simulator = disturbed(simulator, task, shaping, is_check=True)
    observation, lengths = simulator.reset(robots), 0 * robots
    while len(robots) and not stop.is_set():
        steps = np.minimum(policy.action_repeat, task.max_steps - lengths[robots])
        action = within_bounds(policy(observation))
        moved = simulator.hold(robots, action, steps)
        yield Decision(robots, observation, action, moved)
        lengths[robots] += moved.steps
        going = ~moved.fell & ~moved.finished & (lengths[robots] < task.max_steps)
        robots, observation = robots[going], moved.observation[going]


def _tally(decisions: list[Decision], count: int) -> Played:
    returns = np.zeros(count)
    for decision in decisions:
        returns[decision.robots] += decision.moved.reward_parts.sum(1)
    return Played(returns.round(2).tolist(), int(sum(d.moved.steps.sum() for d in decisions)))
