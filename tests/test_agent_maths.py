import itertools

import numpy as np
import pytest
import torch
from helpers import TOY, make_step
from torch.distributions import Normal, TanhTransform, TransformedDistribution

from walkerlab.agents.kit import Kit
from walkerlab.agents.networks import Network, Normaliser
from walkerlab.agents.noise import Noise
from walkerlab.agents.optimizer import Optimizer
from walkerlab.agents.ppo import clipped_objective, gae
from walkerlab.agents.quantiles import quantile_loss, truncated
from walkerlab.agents.replay import Replay, n_step_rows
from walkerlab.agents.sac import squashed_gaussian
from walkerlab.settings import Algorithm

CPU = torch.device("cpu")


def seeded():
    return torch.Generator().manual_seed(0)


def test_gae_equals_the_sum_that_defines_it():
    random = np.random.default_rng(0)
    errors, ended = random.normal(size=(30, 5)), random.random((30, 5)) < 0.2
    expected = np.zeros((30, 5))
    for start, robot in np.ndindex(30, 5):
        for t in range(start, 30):
            expected[start, robot] += 0.9 ** (t - start) * errors[t, robot]
            if ended[t, robot]:
                break
    found = gae(torch.tensor(errors), torch.tensor(ended).double(), 0.9)
    np.testing.assert_allclose(found, expected)


@pytest.mark.parametrize(
    ("ratio", "advantage", "objective"),
    [(1.5, 2, 2.4), (0.5, 2, 1.0), (0.5, -2, -1.6), (1.5, -2, -3.0), (1.1, 1, 1.1)],
)
def test_clipping_caps_the_gain_but_not_the_loss(ratio, advantage, objective):
    found = clipped_objective(torch.tensor([ratio]), torch.tensor([advantage]), 0.2)
    assert found.item() == pytest.approx(objective)


def test_n_step_returns_across_every_pattern_of_falls_and_time_limits():
    patterns = np.array(list(itertools.product(["on", "fall", "limit"], repeat=3)))
    robots, rewards = len(patterns), [1.0, 10.0, 100.0]
    steps = [
        make_step(
            np.full((robots, 1), t),
            np.full((robots, 1), 3.0),
            rewards[t],
            np.full((robots, 1), t + 0.5),
            fell=patterns[:, t] == "fall",
            ended=patterns[:, t] != "on",
        )
        for t in range(3)
    ]
    for pattern, row in zip(patterns, n_step_rows(steps, 0.9), strict=True):
        last = next((t for t in range(3) if pattern[t] != "on"), 2)
        total = sum(0.9**t * rewards[t] for t in range(last + 1))
        weight = 0 if pattern[last] == "fall" else 0.9 ** (last + 1)
        assert row == pytest.approx([0, 1, total, weight, last + 0.5])


def test_replay_forgets_its_oldest_rows_and_gives_back_the_rest_in_order():
    replay = Replay(Kit(Algorithm(normalise_observations=False), TOY), 5)
    for t in range(8):
        replay.add(make_step([[t, t]], [[0]], 0, [[0, 0]]))
    first, rows = replay.since(0)
    assert (first, rows[:, 0].tolist()) == (3, [3, 4, 5, 6, 7])
    assert set(replay.sample(200).observation.flatten().tolist()) == {3, 4, 5, 6, 7}


def test_squashed_log_probability_equals_torchs():
    mean, log_std, noise = torch.randn(3, 50, 4, generator=seeded(), dtype=torch.float64) * 0.7
    action, log_probability = squashed_gaussian(mean, log_std, noise)
    reference = TransformedDistribution(Normal(mean, log_std.exp()), TanhTransform())
    torch.testing.assert_close(log_probability, reference.log_prob(action).sum(1, keepdim=True))
    assert squashed_gaussian(mean + 50, log_std, noise)[1].isfinite().all()


@pytest.mark.parametrize("theta", [1.0, 0.15])
def test_noise_has_unit_size_from_its_first_draw_and_forgets_at_a_restart(theta):
    noise = Noise(20_000, 1, theta, seeded())
    draws = [noise.draw().flatten() for _ in range(30)]
    noise.restart(list(range(20_000)))
    after = noise.draw().flatten()
    for draw in (draws[0], draws[-1], after):
        assert draw.std().item() == pytest.approx(1, abs=0.02)
    assert (draws[0] * draws[1]).mean().item() == pytest.approx(1 - theta, abs=0.03)
    assert (draws[-1] * after).mean().item() == pytest.approx(0, abs=0.03)


def test_the_optimizer_is_torchs_adamw():
    ours, theirs = (torch.linspace(-1, 1, 6).view(2, 3).requires_grad_() for _ in range(2))
    optimizer = Optimizer([ours], 0.05, weight_decay=0.1)
    reference = torch.optim.AdamW([theirs], 0.05, weight_decay=0.1)
    for _ in range(20):
        optimizer.descend((ours.T @ ours).sin().sum())
        reference.zero_grad()
        (theirs.T @ theirs).sin().sum().backward()
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_the_quantile_loss_is_least_at_the_quantiles():
    targets = torch.linspace(0, 1000, 1001)[None]
    q = torch.tensor([[[125.0, 375, 625, 875]]], requires_grad=True)
    (slope,) = torch.autograd.grad(quantile_loss(q, targets), q)
    assert slope.abs().max() < 1e-3
    # Each is 3 too low: the Huber loss is 2.5, weighted by the levels 1/4 and 3/4.
    assert quantile_loss(torch.zeros(1, 1, 2), torch.tensor([[3.0]])) == 1.25


def test_truncation_drops_the_highest_of_all_critics_together():
    q = torch.tensor([[[1.0, 9], [5, 6]], [[2, 8], [0, 7]]])
    assert truncated(q, 1).tolist() == [[1, 2, 8], [0, 5, 6]]
    assert truncated(q, 0).shape == (2, 4)


def test_bfloat16_layers_compute_nearly_the_same_and_learn_in_float32():
    exact, rough = (
        Network([3, 64, 64, 1], seeded(), CPU, copies=2, hidden_type=kind)
        for kind in (torch.float32, torch.bfloat16)
    )
    x = torch.randn(50, 3, generator=seeded())
    torch.testing.assert_close(rough(x), exact(x), atol=0.01, rtol=0)
    gradients = torch.autograd.grad(rough(x).sum(), rough.parameters)
    assert {gradient.dtype for gradient in gradients} == {torch.float32}


def test_batched_critics_are_separate_networks():
    twins = Network([3, 8, 1], seeded(), CPU, copies=2, layer_norm=True)
    q = twins(torch.randn(5, 3, generator=seeded()))
    assert not torch.equal(q[0], q[1])
    gradients = torch.autograd.grad(q[0].sum(), twins.parameters)
    assert all(gradient[0].any() and not gradient[1].any() for gradient in gradients)


def test_the_normaliser_pools_all_that_it_was_shown():
    data = torch.randn(900, 2, generator=seeded()) * torch.tensor([2.0, 5.0]) + 7
    normalise = Normaliser(2, CPU)
    for part in data.split(250):
        normalise.update(part.numpy())
    torch.testing.assert_close(normalise(data).mean(0), torch.zeros(2), atol=1e-4, rtol=0)
    torch.testing.assert_close(normalise(data).std(0), torch.ones(2), atol=2e-3, rtol=0)


def test_a_parents_statistics_need_no_float64_on_the_device():
    class WithoutFloat64(torch.Tensor):
        def double(self):
            raise TypeError("MPS has no float64")

    normalise = Normaliser(2, CPU)
    normalise.mean, normalise.scale = (
        t.as_subclass(WithoutFloat64) for t in (normalise.mean, normalise.scale)
    )
    normalise.start_from(np.float32([1, 2]), np.float32([0.5, 4]))
    normalise.update(np.array([[1.0, 2]]))
    assert [*normalise.mean.tolist(), *normalise.scale.tolist()] == pytest.approx(
        [1, 2, 0.5, 4], 1e-4
    )
