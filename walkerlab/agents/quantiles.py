"""Critics that predict the spread of the return, as in TQC (Kuznetsov et al., 2020).

Each of a critic's n outputs is a quantile: the return is to fall below output i with probability
(i + ½) / n. Their mean is Q(s, a).
"""

import torch
from torch import Tensor
from torch.nn.functional import huber_loss

from walkerlab.agents.critics import Critics, q_values
from walkerlab.agents.kit import Kit


def truncated(q: Tensor, dropped: int) -> Tensor:
    """Pool [critic, batch, n] as [batch, kept]. Dropping the highest curbs overestimation."""
    pooled = q.transpose(0, 1).flatten(1)
    return pooled.sort().values[:, :-dropped] if dropped else pooled


def quantile_loss(q: Tensor, y: Tensor) -> Tensor:
    """Fit q [..., batch, n] to targets y [batch, kept]. A high quantile pays more for being low."""
    n = q.shape[-1]
    level = (torch.arange(n, device=q.device)[:, None] + 0.5) / n
    q, y = torch.broadcast_tensors(q[..., None], y[:, None])
    return (torch.where(q < y, level, 1 - level) * huber_loss(q, y, reduction="none")).mean()


class QuantileCritics(Critics):
    """In place of the lower of twins, the target pools them and drops their highest quantiles."""

    def __init__(self, kit: Kit, count: int) -> None:
        super().__init__(kit, count, outputs=kit.settings.quantiles)
        self.dropped = kit.settings.dropped_quantiles

    def lowest(self, observation: Tensor, action: Tensor) -> Tensor:
        return q_values(self.network, observation, action).mean((0, 2))[:, None]

    def lowest_target(self, observation: Tensor, action: Tensor) -> Tensor:
        return truncated(q_values(self.target, observation, action), self.dropped)

    def loss(self, observation: Tensor, action: Tensor, y: Tensor) -> Tensor:
        return quantile_loss(q_values(self.network, observation, action), y)
