"""Adam, as one call that takes a loss."""

import torch
from torch import Tensor


class Optimizer:
    """Calls the kernel behind torch.optim.AdamW(fused=True).

    For networks this small, that class spends longer on its checks than on the step, and a second
    on importing a compiler. A test holds the two to the same result.
    """

    def __init__(
        self,
        parameters: list[Tensor],
        rate: float,
        weight_decay: float = 0.0,
        max_norm: float = 0.0,
    ) -> None:
        self.parameters, self.max_norm = parameters, max_norm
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
        gradients = [g.contiguous() for g in torch.autograd.grad(loss, self.parameters)]
        if self.max_norm:
            shrink = self.max_norm / (torch.nn.utils.get_total_norm(gradients) + 1e-6)
            gradients = [gradient * shrink.clamp(max=1) for gradient in gradients]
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
        return loss.item()
