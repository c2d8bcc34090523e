"""The replay buffer, holding n-step transitions."""

from collections import deque
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from walkerlab.episode import Array
from walkerlab.settings import Settings
from walkerlab.tasks import Task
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

    def __init__(self, settings: Settings, task: Task) -> None:
        self.widths = [task.observation_size, task.action_size, 1, 1, task.observation_size]
        self.capacity = settings.replay_size * (2 if settings.mirror else 1)  # rows
        self.discount = settings.discount
        self.rows = np.zeros((self.capacity, sum(self.widths)), np.float32)
        self.recent: deque[Step] = deque(maxlen=settings.n_step)
        inputs = task.mirrored_observation
        orders = [inputs, task.mirrored_action, [0], [0], inputs]
        starts = accumulate(self.widths, initial=0)
        mirrored = [
            start + column for order, start in zip(orders, starts, strict=False) for column in order
        ]
        self.mirrored_columns = mirrored if settings.mirror else None
        self.added = 0

    def __len__(self) -> int:
        return min(self.added, self.capacity)

    def add(self, step: Step) -> None:
        self.recent.append(step)
        if len(self.recent) == self.recent.maxlen:
            rows = n_step_rows(self.recent, self.discount)
            if self.mirrored_columns:
                rows = np.vstack([rows, rows[:, self.mirrored_columns]])
            self.put(self.added, rows)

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
