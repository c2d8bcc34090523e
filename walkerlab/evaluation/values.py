"""What a critic expected along an episode, beside what really followed."""

from typing import NamedTuple

import numpy as np

from walkerlab.critic import Critic
from walkerlab.episode import Array, Episode
from walkerlab.policy import Policy
from walkerlab.settings import Settings
from walkerlab.tasks.environments import Pay


class Values(NamedTuple):
    """Each has a number for each decision, in the reward that the learner is paid."""

    estimate: Array
    achieved: Array  # the discounted return
    td_error: Array
    beyond: Array  # the part of the return that is the critic's last estimate


def compare(estimates: Array, rewards: Array, discount: float, fell: bool) -> Values:
    """`estimates` has one more, for the last state. After any ending but a fall, that counts."""
    following = np.append(estimates[1:-1], 0 if fell else estimates[-1])
    achieved, total = np.empty(len(rewards)), following[-1]
    for t in reversed(range(len(rewards))):
        achieved[t] = total = rewards[t] + discount * total
    td_error = rewards + discount * following - estimates[:-1]
    beyond = following[-1] * discount ** np.arange(len(rewards), 0, -1)
    return Values(estimates[:-1], achieved, td_error, beyond)


def along(
    settings: Settings, policy: Policy, critic: Critic, seen: Array, parts: Array, fell: bool
) -> Values:
    """`seen` is the observation before each decision and after the last; `parts` is each reward."""
    # γ is for a decision of training, and the saved actor may decide more often.
    discount = settings.discount ** (policy.action_repeat / settings.action_repeat)
    rewards = Pay.of_episode(settings, policy.action_repeat, seen, parts)
    return compare(critic.value(policy, seen), rewards, discount, fell)


def decision_rows(episode: Episode) -> Array:
    """The rows whose observation the policy answered, and then the last. The first has no row."""
    repeat = episode.setup.action_repeat
    return np.append(np.arange(repeat - 1, len(episode) - 1, repeat), len(episode) - 1)


def of_episode(settings: Settings, policy: Policy, critic: Critic, episode: Episode) -> Values:
    rows, fell = decision_rows(episode), episode.outcome == "fell"
    parts = np.add.reduceat(episode.reward_parts, rows[:-1] + 1)
    if fell and not settings.reward:  # in training, a fall takes the place of the decision's pay
        parts[-1] = episode.reward_parts[-1]
    return along(settings, policy, critic, episode.observations[rows], parts, fell)
