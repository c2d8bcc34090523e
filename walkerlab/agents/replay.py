"""The replay buffer, holding n-step transitions."""

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from walkerlab.agents.kit import Kit
from walkerlab.episode import Array
from walkerlab.tasks.environments import Step


class Transitions(NamedTuple):
    observation: Tensor
    action: Tensor
    reward: Tensor  # [batch, 1], discounted over up to n decisions
    discount: Tensor  # [batch, 1], the weight of the next observation's value: 0 after a fall
    next_observation: Tensor


def n_step_rows(steps: Sequence[Step], discount: float) -> Array:
    """The transitions that begin at steps[0], each cut short where its episode ends."""
    first = steps[0]
    reward, weight = first.reward, discount * ~first.terminated
    next_observation, going = first.next_observation, ~first.ended
    for step in list(steps)[1:]:
        reward = reward + going * weight * step.reward
        weight = np.where(going, weight * discount * ~step.terminated, weight)
        next_observation = np.where(going[:, None], step.next_observation, next_observation)
        going = going & ~step.ended
    action = first.action.clip(-1, 1)
    return np.column_stack([first.observation, action, reward, weight, next_observation])


class Replay:
    """A ring of rows. Row i of all that were ever added lies at i modulo the capacity."""

    def __init__(self, kit: Kit, capacity: int) -> None:
        inputs = kit.task.observation_size
        self.kit, self.capacity = kit, capacity
        self.widths = [inputs, kit.task.action_size, 1, 1, inputs]
        self.rows = np.zeros((capacity, sum(self.widths)), np.float32)
        self.recent: deque[Step] = deque(maxlen=kit.settings.n_step)
        self.added = self.decisions = 0  # the latter by each robot, since the last training phase
        self.steps, self.updates = kit.state["counts"] = [torch.tensor(0), torch.tensor(0)]

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    @property
    def is_warming_up(self) -> bool:
        return int(self.steps) < self.kit.settings.warmup_steps

    def add(self, step: Step) -> None:
        self.kit.normalise.update(step.observation)
        self.steps += step.simulator_steps
        self.decisions += 1
        self.recent.append(step)
        if len(self.recent) == self.recent.maxlen:
            self.put(self.added, n_step_rows(self.recent, self.kit.settings.discount))

    def due_batches(self) -> Iterator[Transitions]:
        """K batches after each roll-out, once the warm-up is over."""
        s = self.kit.settings
        if self.decisions >= s.rollout_steps and len(self) and not self.is_warming_up:
            self.decisions = 0
            for _ in range(s.training_steps):
                self.updates += 1
                yield self.sample(s.batch_size)

    def put(self, start: int, rows: Array) -> None:
        self.added = start + len(rows)
        self.rows[np.arange(start, self.added) % self.capacity] = rows

    def since(self, start: int) -> tuple[int, Array]:
        """The rows from `start` on that are still held, and the number of the first."""
        start = max(start, self.added - self.capacity)
        return start, self.rows[np.arange(start, self.added) % self.capacity]

    def sample(self, size: int) -> Transitions:
        """With the observations normalised by today's statistics, and not by those of their day."""
        kit, chosen = self.kit, torch.randint(len(self), (size,), generator=self.kit.generator)
        rows = torch.from_numpy(self.rows).index_select(0, chosen).to(kit.device)
        observation, action, reward, discount, following = rows.split_with_sizes(self.widths, 1)
        return Transitions(
            kit.normalise(observation), action, reward, discount, kit.normalise(following)
        )
