"""For each function of the homework: small cases, the right answer, and the usual wrong ones."""

from collections.abc import Callable
from typing import Any, NamedTuple

import torch
from torch import Tensor

from walkerlab.agents.ppo import clipped_objective, gae

Function = Callable[..., Tensor]


class Exercise(NamedTuple):
    arguments: tuple[str, ...]
    right: Function
    cases: list[tuple[Any, ...]]  # the smallest first
    mistakes: list[tuple[str, Function]]  # a hint, and a function that needs it


def _random_cases(shape: tuple[int, ...], make: Callable[..., tuple[Any, ...]]) -> list[Any]:
    draws = torch.rand(4, 3, *shape, generator=torch.Generator().manual_seed(0))
    return [make(*draw) for draw in draws.mul(10).floor().div(10)]


def _td_target(reward: Tensor, terminated: Tensor, next_value: Tensor, gamma: float) -> Tensor:
    return reward + gamma * (1 - terminated) * next_value


def _both(ratio: Tensor, advantage: Tensor, clip: float) -> Tensor:
    return torch.stack([ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage])


def _all_pairs(ratio: Tensor, advantage: Tensor, clip: float) -> Tensor:
    return clipped_objective(ratio[:, None], advantage[None], clip)


BACKWARDS = "The mask is the wrong way round: it is 1 where the episode stops."
EXERCISES = {
    "td_target": Exercise(
        ("reward", "terminated", "next_value", "gamma"),
        _td_target,
        [
            ([1, 1], [0, 1], [10, 10], 0.5),
            ([-2, 3, 4], [1, 0, 0], [6, -8, 2], 0.9),
            *_random_cases((7,), lambda a, b, c: (a - 0.5, b.round(), 20 * c - 10, 0.99)),
        ],
        [
            (
                "You bootstrap after a fall. What is the next state worth, if there is none?",
                lambda r, end, v, gamma: r + gamma * v,
            ),
            (BACKWARDS, lambda r, end, v, gamma: _td_target(r, 1 - end, v, gamma)),
            ("The discount is missing.", lambda r, end, v, gamma: _td_target(r, end, v, 1)),
            ("A sign is wrong.", lambda r, end, v, gamma: _td_target(r, end, -v, gamma)),
            ("A sign is wrong.", lambda r, end, v, gamma: _td_target(-r, end, v, gamma)),
            (
                "The mask hides the reward too, so a fall costs nothing.",
                lambda r, end, v, gamma: (1 - end) * (r + gamma * v),
            ),
            (
                "The reward comes now, so it needs no discount.",
                lambda r, end, v, gamma: _td_target(gamma * r, end, v, gamma),
            ),
        ],
    ),
    "gae": Exercise(
        ("td_error", "ended", "decay"),
        gae,
        [
            ([[1], [2], [4]], [[0], [0], [0]], 0.5),
            ([[1], [2], [4]], [[0], [1], [0]], 0.5),
            ([[1, 8], [2, -4]], [[1, 0], [0, 1]], 0.5),
            *_random_cases((6, 3), lambda a, b, _: (4 * a - 2, (b > 0.6).float(), 0.9)),
        ],
        [
            (
                "There is no mask at an episode's end, so the next episode's errors are added.",
                lambda error, end, decay: gae(error, 0 * end, decay),
            ),
            (BACKWARDS, lambda error, end, decay: gae(error, 1 - end, decay)),
            (
                "The mask is wrong by one step. `ended[t]` says whether anything follows time t.",
                lambda error, end, decay: gae(error, end.roll(-1, 0), decay),
            ),
            (
                "The sum runs the wrong way in time. An advantage depends on what comes later.",
                lambda error, end, decay: gae(error.flip(0), end.flip(0), decay).flip(0),
            ),
            ("The decay is missing.", lambda error, end, decay: gae(error, end, 1)),
            ("A sign is wrong.", lambda error, end, decay: -gae(error, end, decay)),
            ("A sign is wrong.", lambda error, end, decay: gae(error, end, -decay)),
            ("No later error is added at all.", lambda error, end, decay: error),
        ],
    ),
    "clipped_objective": Exercise(
        ("ratio", "advantage", "clip"),
        clipped_objective,
        [([r], [a], 0.2) for r, a in ((1.1, 2), (1.5, 2), (0.5, 2), (1.5, -2), (0.5, -2))]
        + [([1.1, 0.9], [2, -1], 0.2)]
        + _random_cases((7,), lambda a, b, _: (2 * a + 0.05, 4 * b - 2, 0.3)),
        [
            (
                "You take the larger of the two terms. PPO takes the smaller.",
                lambda *given: _both(*given).amax(0).mean(),
            ),
            (
                "The sign is wrong. This is an objective to raise, and not a loss to lower.",
                lambda *given: -clipped_objective(*given),
            ),
            ("Nothing is clipped.", lambda *given: _both(*given)[0].mean()),
            (
                "Only the clipped term is used, so a harmful change is not fully counted.",
                lambda *given: _both(*given)[1].mean(),
            ),
            (
                "You take the smaller ratio. What if the advantage is negative?",
                lambda r, a, clip: (r.minimum(r.clamp(1 - clip, 1 + clip)) * a).mean(),
            ),
            (
                "The ratio is clipped around 0. Where is it before any update?",
                lambda r, a, clip: (r * a).minimum(r.clamp(-clip, clip) * a).mean(),
            ),
            (
                "It is a sum, and so grows with the batch.",
                lambda *given: _both(*given).amin(0).sum(),
            ),
            ("Broadcasting pairs every ratio with every advantage. Print the shapes.", _all_pairs),
        ],
    ),
}
