"""The replay buffer, holding n-step transitions."""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from walkerlab.episode import Array
from walkerlab.tasks.practice import Step


class Batch(NamedTuple):
    observation: Tensor
    action: Tensor
    reward: Tensor  # [batch, 1], discounted over up to n decisions
    discount: Tensor  # [batch, 1], the weight of the next observation's value: 0 after a fall
    next_observation: Tensor


def n_step_rows(steps: Sequence[Step], discount: float) -> Array:
    """The transitions that begin at steps[0], each cut short where its episode ends."""
    first = steps[0]
    reward, weight = first.reward, discount * ~first.fell
    next_observation, going = first.next_observation, ~first.ended
    for step in list(steps)[1:]:
        reward = reward + going * weight * step.reward
        weight = np.where(going, weight * discount * ~step.fell, weight)
        next_observation = np.where(going[:, None], step.next_observation, next_observation)
        going = going & ~step.ended
    action = first.action.clip(-1, 1)
    return np.column_stack([first.observation, action, reward, weight, next_observation])


class Replay:
    """A ring of rows. Row i of all that were ever added lies at i modulo the capacity."""

    def __init__(
        self, capacity: int, observation_size: int, action_size: int, n_step: int, discount: float
    ) -> None:
        self.widths = [observation_size, action_size, 1, 1, observation_size]
        self.rows = np.zeros((capacity, sum(self.widths)), np.float32)
        self.capacity, self.discount = capacity, discount
        self.recent: deque[Step] = deque(maxlen=n_step)
        self.added = 0

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def add(self, step: Step) -> None:
        self.recent.append(step)
        if len(self.recent) == self.recent.maxlen:
            self.put(self.added, n_step_rows(self.recent, self.discount))

    def put(self, start: int, rows: Array) -> None:
        self.added = start + len(rows)
        self.rows[np.arange(start, self.added) % self.capacity] = rows

    def since(self, start: int) -> tuple[int, Array]:
        """The rows from `start` on that are still held, and the number of the first."""
        start = max(start, self.added - self.capacity)
        return start, self.rows[np.arange(start, self.added) % self.capacity]

    def sample(self, size: int, generator: torch.Generator, device: torch.device) -> Batch:
        chosen = torch.randint(len(self), (size,), generator=generator)
        rows = torch.from_numpy(self.rows).index_select(0, chosen).to(device)
        return Batch(*rows.split_with_sizes(self.widths, 1))
