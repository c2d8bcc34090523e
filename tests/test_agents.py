import numpy as np
import pytest
import torch
from helpers import TOY, make_step

from walkerlab import Settings
from walkerlab.agents.assembly import assemble
from walkerlab.agents.device import choose_device, choose_hidden_type
from walkerlab.agents.mirroring import half_mirrored
from walkerlab.errors import SettingsError

ALGOS = ["ppo", "ddpg", "td3", "sac"]
ROBOTS = 16


def learner_for(algo, **changes):
    values = {"envs": ROBOTS, "batch_size": 64, "averaging": 0, "mirror": False, "actor_width": 32}
    values |= {"critic_width": 32, "learning_rate": 1e-3, "critic_learning_rate": 5e-3}
    values |= {"rollout_steps": 8, "epochs": 4} if algo == "ppo" else {"warmup_steps": 0}
    torch.set_num_threads(1)
    return assemble(Settings(algo=algo, **values | changes).algorithm, TOY)


def plain(agent):
    """The algorithm inside its wrappers."""
    return plain(agent.agent) if hasattr(agent, "agent") else agent


def agent_for(algo, **changes):
    return plain(learner_for(algo, **changes).agent)


def practise(agent, rounds, reward, seed=0, **ending):
    """Episodes of one decision, each in a new random state."""
    random = np.random.default_rng(seed)
    for _ in range(rounds):
        here, there = random.uniform(-1, 1, (2, ROBOTS, 2)).astype(np.float32)
        action = agent.act(here)
        agent.observe(make_step(here, action, reward(here, action), there, ended=True, **ending))
        list(agent.learn())


def aim(observation, action):
    return -((action[:, 0].clip(-1, 1) - 0.6 * observation[:, 0]) ** 2)


@pytest.mark.parametrize("algo", ALGOS)
def test_each_algorithm_learns_to_aim(algo):
    # Wide noise is clipped on one side, which moves PPO's best mean away from the target.
    agent = agent_for(algo, noise_std=None if algo == "sac" else 0.2)
    practise(agent, 300, aim, fell=True)
    probes = np.array([[-0.8, 0], [0, 0.5], [0.8, 0]])
    np.testing.assert_allclose(agent.policy()(probes)[:, 0], 0.6 * probes[:, 0], atol=0.15)


@pytest.mark.parametrize("algo", ["ddpg", "td3", "sac"])
def test_quantile_critics_teach_aiming_and_learn_the_spread_of_the_reward(algo):
    agent, luck = agent_for(algo, quantiles=4, dropped_quantiles=1), np.random.default_rng(1)
    practise(agent, 300, aim, fell=True)
    assert agent.policy()([0.8, 0])[0] == pytest.approx(0.48, abs=0.15)
    agent = agent_for(algo, quantiles=4)
    practise(agent, 200, lambda *_: luck.uniform(0, 40, ROBOTS), fell=True)
    found = agent.critics.network(torch.zeros(1, 3)).detach().view(-1, 4).mean(0)
    np.testing.assert_allclose(found, [5, 15, 25, 35], atol=4)


@pytest.mark.parametrize("algo", ["ppo", "ddpg"])
def test_a_mirrored_agent_treats_both_sides_alike(algo, monkeypatch):
    monkeypatch.setattr("walkerlab.agents.mirroring.LEGS_APART", 0)
    agent = learner_for(algo, mirror=True).agent
    practise(agent, 300, aim, fell=True)
    one_side, other_side = agent.policy()([[0.8, 0], [0, 0.8]])[:, 0]
    assert one_side > 0.1 and other_side == pytest.approx(one_side, abs=0.12)


@pytest.mark.parametrize("algo", ["ppo", "ddpg", "td3"])
@pytest.mark.parametrize(("fell", "value"), [(False, 1 / (1 - 0.6)), (True, 1)])
def test_time_limits_bootstrap_and_falls_do_not(algo, fell, value):
    agent = agent_for(algo, discount=0.6, **({} if algo == "ppo" else {"tau": 0.2}))
    practise(agent, 200, lambda *_: 1, fell=fell)
    found = agent.kit.networks["critic"](torch.zeros(1, 2 if algo == "ppo" else 3))
    assert found.mean().item() == pytest.approx(value, rel=0.1)


@pytest.mark.parametrize("schedule", ["fixed", "decaying", "learned"])
def test_ppos_ratio_is_one_before_the_first_update_even_for_saturated_actions(schedule):
    agent = agent_for("ppo", noise_std=2, noise_schedule=schedule)
    practise(agent, 8, aim)
    played = []
    for t in range(8):
        agent.kit.noise_std = 2 - t / 5 if schedule == "decaying" else 2
        here = np.random.default_rng(t).normal(size=(ROBOTS, 2))
        action = agent.act(here)
        z = (action - agent.policy()(here)) / (std := agent.log_std.exp().item())
        played.append(-0.5 * z[:, 0] ** 2 - np.log(std))
        agent.observe(make_step(here, action, 0, here))
    batch = agent.experience()
    assert batch.action.abs().max() > 1
    np.testing.assert_allclose(batch.old_log_probability, np.concatenate(played), atol=1e-4)
    np.testing.assert_allclose(agent.ratio(batch).detach(), 1, atol=1e-6)


@pytest.mark.parametrize(
    ("algo", "changes"), [("ppo", {}), ("ddpg", {}), ("ddpg", {"noise_type": "ou"}), ("td3", {})]
)
@pytest.mark.parametrize("share", [1, 0.5])
def test_the_chosen_noise_is_the_noise_applied(algo, changes, share):
    agent = learner_for(algo, noise_std=0.7, noise_schedule="decaying", **changes).agent
    agent.follow(1, share)
    here = np.ones((ROBOTS, 2))
    noise = np.array([agent.act(here) - agent.policy()(here) for _ in range(1500)])
    assert noise.std() == pytest.approx(0.7 * share, rel=0.04)
    assert agent.kit.noise_std == pytest.approx(0.7 * share)


@pytest.mark.parametrize(("schedule", "moves"), [("fixed", False), ("learned", True)])
def test_ppo_changes_its_noise_only_when_asked_to_learn_it(schedule, moves):
    agent = agent_for("ppo", noise_std=0.5, noise_schedule=schedule)
    practise(agent, 80, aim, fell=True)
    assert (agent.kit.noise_std != pytest.approx(0.5)) == moves


@pytest.mark.parametrize("algo", ALGOS)
def test_a_restored_agent_makes_the_same_next_updates(algo):
    original, restored = learner_for(algo, averaging=0.5), learner_for(algo, averaging=0.5, seed=9)
    practise(original.agent, 16, aim)
    restored.restore(original.save())
    if original.replay is not None:
        restored.replay.put(*original.replay.since(0))
        original.replay.recent.clear()
    for learner in (original, restored):
        practise(learner.agent, 16, aim, seed=1)
    np.testing.assert_equal(restored.save(), original.save())


@pytest.mark.parametrize("algo", ["td3", "sac"])
def test_k_updates_follow_each_roll_out_and_the_actors_are_delayed(algo):
    agent = agent_for(algo, rollout_steps=3, training_steps=4, policy_delay=2, n_step=1)
    phases = []
    for _ in range(6):
        here = np.zeros((ROBOTS, 2))
        agent.observe(make_step(here, agent.act(here), 0, here))
        phases.append(["actor_loss" in losses for losses in agent.learn()])
    assert phases == [[], [], [False, True, False, True]] * 2


def test_no_agent_touches_torchs_global_generator():
    before = torch.get_rng_state()
    for algo in ALGOS:
        practise(agent_for(algo), 10, aim)
    assert torch.equal(before, torch.get_rng_state())


def test_only_large_networks_go_to_a_gpu(monkeypatch):
    monkeypatch.setattr(torch.mps, "is_available", lambda: False)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert choose_device(Settings()).type == "cpu"
    assert choose_device(Settings(preset="paper")).type == "cuda"
    with pytest.raises(SettingsError, match="device must be"):
        choose_device(Settings(device="mps"))


@pytest.mark.parametrize(("able", "kind"), [(True, torch.bfloat16), (False, torch.float32)])
def test_mixed_precision_is_used_only_where_it_is_fast(able, kind, monkeypatch):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": able})
    assert choose_hidden_type(Settings(mixed_precision=True), torch.device("cpu")) == kind
    assert choose_hidden_type(Settings(), torch.device("cpu")) == torch.float32


def test_ppo_mirrors_before_it_normalises_and_a_symmetric_actors_ratio_stays_one(monkeypatch):
    agent = agent_for("ppo", mirror=True)
    agent.kit.normalise.start_from(np.float32([3, -1]), np.float32([2, 0.5]))  # a lopsided parent's
    weight = agent.actor.layers[0][0].detach()
    weight[1] = 4 * weight[0]  # so the raw inputs count alike
    for here in np.random.default_rng(0).uniform(1, 4, (8, ROBOTS, 2)):
        agent.observe(make_step(here, agent.act(here), 0, here))
    monkeypatch.setattr("walkerlab.agents.mirroring.LEGS_APART", 0)
    monkeypatch.setattr(agent.kit, "gaussian", torch.ones_like)  # so that every row is swapped
    mirrored = next(half_mirrored(agent.kit, agent.rollout, agent.experience()))
    np.testing.assert_allclose(
        mirrored.observation[-ROBOTS:], (here[:, ::-1] - [3, -1]) * [2, 0.5], atol=1e-5
    )
    np.testing.assert_allclose(agent.ratio(mirrored).detach(), 1, atol=1e-4)


def with_constant_critics(agent, first, second):
    for network in (agent.critics.network, agent.critics.target):
        weight, bias = (tensor.detach() for tensor in network.layers[-1])
        weight.zero_()
        bias[0], bias[1] = first, second
    here = np.zeros((ROBOTS, 2))
    for _ in range(3):
        agent.observe(make_step(here, agent.act(here), 0, here))
    return agent.replay.sample(64)


@pytest.mark.parametrize(("cautious", "climbed"), [(False, 5), (True, 2)])
def test_td3s_target_is_the_lower_twin_and_its_actor_climbs_the_one_it_is_told(cautious, climbed):
    agent = agent_for("td3", cautious_actor=cautious)
    batch = with_constant_critics(agent, 5, 2)
    assert (agent.next_value(batch.next_observation) == 2).all()
    assert agent.actor_loss(batch).item() == -climbed


def test_td3_smooths_its_target_with_clipped_noise(monkeypatch):
    agent, seen = agent_for("td3", target_noise=0.3), []
    monkeypatch.setattr(agent.critics, "lowest_target", lambda _, action: seen.append(action))
    agent.next_value(torch.zeros(20_000, 2))
    noise = seen[0] - agent.target_actor(torch.zeros(1, 2)).tanh()
    assert noise.abs().max() == pytest.approx(0.5) and noise.abs().median() == pytest.approx(
        0.3 * 0.674, 0.05
    )


@pytest.mark.parametrize("algo", ["td3", "sac"])
def test_targets_move_by_tau(algo):
    agent = agent_for(algo, tau=0.25, policy_delay=1)
    batch = with_constant_critics(agent, 5, 2)
    before = agent.critics.target.parameters[-1].clone()
    agent.update(batch)
    expected = 0.75 * before + 0.25 * agent.critics.network.parameters[-1]
    assert torch.allclose(agent.critics.target.parameters[-1], expected) and not torch.equal(
        before, expected
    )


@pytest.mark.parametrize(("target_entropy", "rises"), [(0.6, True), (-5, False)])
def test_sacs_temperature_rises_only_while_its_entropy_is_below_the_target(target_entropy, rises):
    agent = agent_for("sac", target_entropy=target_entropy, policy_delay=1)
    agent.actor.layers[-1][1].detach()[1] = -2  # an entropy of about -0.6
    before = agent.temperature
    agent.update(with_constant_critics(agent, 0, 0))
    assert (agent.temperature > before) == rises


def test_a_mirrored_replay_remembers_replay_size_decisions_and_their_images():
    learner = learner_for("ddpg", mirror=True, replay_size=1024, n_step=1, discount=0.5)
    for t in range(1100):
        learner.agent.observe(make_step([[t, -1]], [[0.25]], 7, [[3, 4]]))
    rows = learner.replay.since(0)[1]
    assert rows[-2:].tolist() == [[1099, -1, 0.25, 7, 0.5, 3, 4], [-1, 1099, 0.25, 7, 0.5, 4, 3]]
    assert rows[::2, 0].tolist() == list(range(76, 1100))
