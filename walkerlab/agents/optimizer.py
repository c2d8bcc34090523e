"""Adam, as one call that takes a loss."""

import torch
from torch import Tensor


class Optimizer:
    """Calls the kernel behind torch.optim.AdamW(fused=True).

    For networks this small, that class spends longer on its checks than on the step, and a second
    on importing a compiler. A test holds the two to the same result.
    """

    def __init__(self, parameters: list[Tensor], rate: float, weight_decay: float = 0.0) -> None:
        self.parameters = parameters
        self.first_rate = self.rate = rate
        self.weight_decay, self.easing = weight_decay, 1.0
        self.means = [torch.zeros_like(parameter) for parameter in parameters]
        self.squares = [torch.zeros_like(parameter) for parameter in parameters]
        self.counts = [parameters[0].new_zeros(())] * len(parameters)  # one count, shared
        self.state = self.means + self.squares + self.counts

    @property
    def steps(self) -> int:
        return int(self.counts[0])

    def descend(self, loss: Tensor) -> float:
        """Take one step down the loss, changing only our own parameters. Returns the loss."""
        self.step(self.gradients(loss))
        return loss.item()

    def gradients(self, loss: Tensor) -> list[Tensor]:
        return [g.contiguous() for g in torch.autograd.grad(loss, self.parameters)]

    def step(self, gradients: list[Tensor]) -> None:
        self.counts[0].add_(1)
        with torch.no_grad():
            torch._fused_adamw_(
                self.parameters,
                gradients,
                self.means,
                self.squares,
                [],
                self.counts,
                lr=self.rate * self.easing,
                beta1=0.9,
                beta2=0.999,
                weight_decay=self.weight_decay,
                eps=1e-8,
                amsgrad=False,
                maximize=False,
            )


def descend_together(losses: dict[Optimizer, Tensor], max_norm: float) -> None:
    """One step for each, with all their gradients clipped as one long vector. 0 never clips.

    So a batch that surprises the critic also moves the actor less. Clipped each on its own, the
    textbook PPO learns clearly more slowly.
    """
    gradients = {optimizer: optimizer.gradients(loss) for optimizer, loss in losses.items()}
    if max_norm:
        every = [gradient for own in gradients.values() for gradient in own]
        shrink = (max_norm / (torch.nn.utils.get_total_norm(every) + 1e-6)).clamp(max=1)
        gradients = {optimizer: [g * shrink for g in own] for optimizer, own in gradients.items()}
    for optimizer, own in gradients.items():
        optimizer.step(own)
