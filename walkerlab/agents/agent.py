"""What the training loop asks of an agent. It only acts and learns; the loop does the rest."""

from collections.abc import Iterator
from typing import Protocol

from torch import Tensor

from walkerlab.episode import Array
from walkerlab.policy import Policy
from walkerlab.tasks.environments import Step

Metrics = dict[str, float]  # any names; the progress log gets a column for each
State = dict[str, list[Tensor]]


class Agent(Protocol):
    def act(self, observation: Array) -> Array:
        """The noisy action of each robot, not yet clipped."""

    def observe(self, step: Step) -> None: ...

    def learn(self) -> Iterator[Metrics]:
        """Run a training phase if one is due, yielding after each gradient step."""

    def policy(self) -> Policy:
        """A noiseless copy of the actor as it is now."""

    def state(self) -> State:
        """The tensors that a resumed run will need. Resuming copies saved values into them."""
