"""What the lab shows of a learner's insides, against independent calculations."""

import threading
from itertools import product

import numpy as np
import pytest
import stable_baselines3
import torch
from helpers import make_step, tiny
from stable_baselines3.common.logger import configure
from stable_baselines3.common.type_aliases import ReplayBufferSamples
from test_agents import ROBOTS, agent_for, aim, learner_for, practise

import walkerlab
from walkerlab import Disturbance, LabError, Settings
from walkerlab.agents.critics import Critics
from walkerlab.agents.kit import Kit
from walkerlab.agents.optimizer import Optimizer, descend_together
from walkerlab.agents.ppo import PPO, Experience, health
from walkerlab.agents.replay import Replay, Transitions
from walkerlab.agents.saved_critic import saved_critic
from walkerlab.agents.td3 import TD3
from walkerlab.critic import Critic
from walkerlab.evaluation import values
from walkerlab.evaluation.crowd import noisy_crowd
from walkerlab.gait import human
from walkerlab.gait.strides import find_strides
from walkerlab.presets.additions import ADDITIONS, CHANGES_OF_PAY, among
from walkerlab.runs.portable import portable_files
from walkerlab.studies.additions import additions_study
from walkerlab.tasks import get_task
from walkerlab.views import inside


@pytest.mark.parametrize("fell", [False, True])
def test_returns_and_td_errors_equal_the_sums_that_define_them(fell):
    estimates, rewards = np.array([5.0, 6, 7, 8]), np.array([1.0, 10, 100])
    found, last = values.compare(estimates, rewards, 0.5, fell), 0 if fell else 8
    assert found.achieved.tolist() == [31 + last / 8, 60 + last / 4, 100 + last / 2]
    assert found.td_error.tolist() == [1 + 3 - 5, 10 + 3.5 - 6, 100 + last / 2 - 7]


@pytest.mark.parametrize("algo", ["ppo", "ddpg", "td3"])
def test_the_estimate_and_the_return_agree_with_a_known_value(algo):
    learner = learner_for(algo, discount=0.6, **({} if algo == "ppo" else {"tau": 0.2}))
    practise(learner.agent, 200, lambda *_: 1)
    seen = np.random.default_rng(1).uniform(-1, 1, (21, 2))
    estimates = saved_critic(learner.kit).value(learner.agent.policy(), seen)
    found = values.compare(estimates, np.ones(20), 0.6, fell=False)
    np.testing.assert_allclose([found.estimate, found.achieved], 1 / (1 - 0.6), rtol=0.1)


@pytest.mark.parametrize(
    ("algo", "changes"),
    [("ppo", {"activation": "tanh"}), ("td3", {}), ("ddpg", {"quantiles": 4}), ("sac", {})],
)
def test_a_saved_critic_computes_what_the_agents_does_and_has_its_noise(algo, changes):
    agent = agent_for(algo, **changes)
    practise(agent, 20, aim)
    critic, policy = Critic.from_bytes(saved_critic(agent.kit).to_bytes()), agent.policy()
    seen = np.random.default_rng(0).uniform(-1, 1, (ROBOTS, 2))
    x, action = agent.kit.normalise(agent.kit.tensor(seen)), torch.tensor(policy(seen))
    theirs = agent.critic(x) if algo == "ppo" else agent.critics.lowest(x, action)
    np.testing.assert_allclose(critic.value(policy, seen), theirs.detach()[:, 0], atol=1e-5)
    taken = np.array([agent.act(seen) for _ in range(1000)]).clip(-1, 1)
    for side, share in ((-1, 0.159), (1, 0.841)):
        edge = critic.noisy_action(policy, seen, side)
        np.testing.assert_allclose(edge, np.quantile(taken, share, axis=0), atol=0.1)


def test_kl_clip_fraction_and_explained_variance_are_stable_baselines():

    model = stable_baselines3.PPO(
        "MlpPolicy", "Pendulum-v1", 0.01, n_steps=128, batch_size=128, n_epochs=5, seed=0
    )
    model.learn(128)
    buffer, model.n_epochs = model.rollout_buffer, 1  # its next pass measures, and only then steps
    with torch.no_grad():
        tensors = map(torch.tensor, (buffer.observations, buffer.actions))
        ratio = (
            model.policy.evaluate_actions(*tensors)[1] - torch.tensor(buffer.log_probs[:, 0])
        ).exp()
    model.set_logger(configure(None, []))
    model.train()
    data = Experience(*[None] * 4, torch.tensor(buffer.returns), torch.tensor(buffer.values))
    theirs = [
        model.logger.name_to_value[f"train/{name}"]
        for name in ("approx_kl", "clip_fraction", "explained_variance")
    ]
    assert theirs[1] > 0 and list(health(ratio, data, 0.2).values()) == pytest.approx(
        theirs, abs=1e-5
    )


def test_gradient_clipping_is_torchs_over_both_networks():
    ours, theirs = ([torch.tensor([x, 2.0], requires_grad=True) for x in (1.0, -3.0)] for _ in "ab")
    optimizers, reference = [Optimizer([x], 0.3) for x in ours], torch.optim.Adam(theirs, 0.3)
    for _ in range(20):
        descend_together({o: o.parameters[0].pow(4).sum() for o in optimizers}, max_norm=2)
        reference.zero_grad()
        torch.cat(theirs).pow(4).sum().backward()
        torch.nn.utils.clip_grad_norm_(theirs, 2)
        reference.step()
    torch.testing.assert_close(ours, theirs)


def test_an_entropy_bonus_raises_the_noise_and_a_kl_limit_ends_the_epochs():
    for bonus in (0, 1):
        practise(agent := agent_for("ppo", noise_schedule="learned", entropy_bonus=bonus), 80, aim)
        assert (agent.kit.noise_std > 0.45) == bonus
    for limit, updates in ((0, 8), (1e-9, 2)):
        agent, here = agent_for("ppo", kl_limit=limit), np.ones((ROBOTS, 2))
        for _ in range(8):
            agent.observe(make_step(here, action := agent.act(here), aim(here, action), here))
        assert len(list(agent.learn())) == updates


@pytest.mark.parametrize("algo", ["ppo", "ddpg", "td3", "sac"])
def test_a_textbook_preset_has_no_addition(algo):
    settings = Settings(algo=algo, preset="textbook")
    assert not among(ADDITIONS | CHANGES_OF_PAY, settings.used())
    assert settings.paid == "progress + posture + effort + fall"


def test_raw_inputs_reach_the_networks_and_the_saved_actor_unclipped(store):
    settings = tiny("td3", task="cheetah", normalise_observations=False, steps=400)
    fast = np.full(17, 30, np.float32)
    kit = Kit(settings.algorithm, get_task("cheetah"))
    assert (kit.normalise(kit.tensor(fast)) == 30).all()
    assert (walkerlab.train(settings).policy().normalised(fast) == 30).all()


def test_orthogonal_first_weights_have_stable_baselines_sizes():
    agent = PPO(Kit(Settings(preset="textbook").algorithm, get_task("walker")))
    theirs = stable_baselines3.PPO("MlpPolicy", "BipedalWalker-v3").policy
    pairs = [
        (agent.actor, [*theirs.mlp_extractor.policy_net[::2], theirs.action_net]),
        (agent.critic, [*theirs.mlp_extractor.value_net[::2], theirs.value_net]),
    ]
    for network, layers in pairs:
        for (weight, bias), layer in zip(network.layers, layers, strict=True):
            torch.testing.assert_close(*map(torch.linalg.svdvals, (weight, layer.weight)))
            assert not bias.any()


def test_textbook_td3_updates_as_stable_baselines_does_from_the_same_weights(monkeypatch):
    settings = Settings(task="cheetah", algo="td3", preset="textbook", replay_size=1024)
    kit = Kit(settings.algorithm, get_task("cheetah"))
    ours = TD3(kit, Critics(kit, 2), Replay(kit, 1024))
    theirs = stable_baselines3.TD3(
        "MlpPolicy", "HalfCheetah-v5", buffer_size=1, policy_kwargs={"net_arch": [256, 256]}
    )
    theirs.set_logger(configure(None, []))
    with torch.no_grad():
        for actor in (theirs.actor, theirs.actor_target):
            for layer, (weight, bias) in zip(actor.mu[::2], ours.actor.layers, strict=True):
                layer.weight.copy_(weight.T), layer.bias.copy_(bias)
        for critic, twin in product((theirs.critic, theirs.critic_target), (0, 1)):
            layers = zip(critic.q_networks[twin][::2], ours.critics.network.layers, strict=True)
            for layer, (weight, bias) in layers:
                layer.weight.copy_(weight[twin].T), layer.bias.copy_(bias[twin, 0])
    monkeypatch.setattr(kit, "gaussian", lambda like: torch.empty_like(like).normal_())
    torch.manual_seed(0)
    seen, following = 8 * torch.randn(2, 256, 17)
    action, reward, fell = 2 * torch.rand(256, 6) - 1, torch.randn(256, 1), torch.zeros(256, 1)
    batch = ReplayBufferSamples(seen, action, following, fell, reward)
    monkeypatch.setattr(theirs.replay_buffer, "sample", lambda *_, **__: batch)
    before = ours.actor(seen).tanh()
    for seed in range(6):
        torch.manual_seed(seed)
        theirs.train(1)
        torch.manual_seed(seed)
        ours.replay.updates += 1
        inputs = map(kit.normalise, (seen, following))
        ours.update(Transitions(next(inputs), action, reward, 0.99 * (1 - fell), next(inputs)))
    after = ours.actor(seen).tanh()
    assert (after - before).abs().mean() > 0.1
    torch.testing.assert_close(after, theirs.actor(seen), atol=5e-3, rtol=0)


def test_the_study_takes_each_addition_out_alone():
    groups = {group.label: group.settings for group in additions_study().groups}
    for algo in ("PPO", "DDPG"):
        present = among(ADDITIONS | CHANGES_OF_PAY, groups[f"{algo}, all additions"])
        assert not among(present, groups[f"{algo}, no additions"])
        for name in present:
            assert among(present, groups[f"{algo}, without {name}"]).keys() == present.keys() - {
                name
            }


def test_a_run_keeps_its_snapshots_critics_and_a_bundle_only_the_best_ones():
    run = walkerlab.train(tiny(evaluations=3, activation="tanh", squash_mean=False))
    assert all(run.critic(shot.steps) for shot in run.snapshots) and run.policy().output == "clip"
    assert [name for name in portable_files(run) if "critics" in name] == [
        f"critics/{run.best.critic}.safetensors"
    ]
    assert {"kl", "clip_fraction", "explained_variance"} <= {*run.log("progress")}
    with pytest.raises(LabError, match="Only PPO"):
        walkerlab.train(tiny("ddpg", activation="tanh"), parent=run)


def test_the_examples_critic_is_near_its_return_in_the_learners_own_reward(store, example_episode):
    run, episode = store.find("walker-ppo"), example_episode
    found = values.of_episode(run.settings, run.policy(), run.critic(), episode)
    s = run.settings
    paid = s.reward_scale * episode.reward_parts @ [1, 1, s.effort_weight, s.fall_penalty / 100]
    ahead = paid[102:702]  # after the 51st decision; what comes later is worth under 1%
    assert found.achieved[50] == pytest.approx(ahead @ s.discount ** (np.arange(600) // 2), 0.01)
    assert found.estimate.mean() == pytest.approx(found.achieved.mean(), rel=0.2)
    assert run.best.health.achieved == pytest.approx((found.achieved - found.beyond).mean(), 0.2)


def test_a_policy_responds_only_to_the_inputs_that_it_has_weights_for(example_episode):
    policy = walkerlab.load_policy("walker-ppo")
    policy.layers[0] = (policy.layers[0][0] * (np.arange(24) < 14)[:, None], policy.layers[0][1])
    found = inside.responses(policy, example_episode.observations)
    assert not found.pop("lidar").any() and all(group.mean() > 0.005 for group in found.values())


@pytest.mark.parametrize("task", ["walker", "cheetah"])
def test_blinding_freezes_one_group_of_sensors_and_the_groups_cover_every_input(task):
    rules, seen = get_task(task), []
    assert sorted(sum(rules.sensors.values(), ())) == list(range(rules.observation_size))
    blind = Disturbance("blind", 1, sensors="joint angles")
    walkerlab.record(
        lambda x: seen.append(x) or [0.5] * rules.action_size, task, 0, blind, max_steps=30
    )
    frozen = np.flatnonzero(np.ptp(seen, axis=0)[:17] < 1e-6)
    assert frozen.tolist() == list(rules.sensors["joint angles"])


@pytest.mark.parametrize("name", ["walker-ppo", "walker-stroll", "walker-moon", "cheetah-champion"])
def test_the_ground_force_averages_one_body_weight_over_whole_strides(name):
    episode = walkerlab.record(walkerlab.load_policy(name), max_steps=800)
    first, last = find_strides(episode).bounds.round().astype(int)[[0, -1], [0, 1]]
    assert episode.ground_forces[first:last].sum(1).mean() == pytest.approx(1, abs=0.05)
    assert np.median(np.abs(episode.ground_forces[~episode.contacts])) < 1e-3


def test_the_childrens_curves_fit_the_figures_quoted_for_them():
    force, _ = human.children()[human.FORCE]
    assert 2 * force[:-1].mean() == pytest.approx(1, abs=0.06)
    assert (force[:-1] > 0.03).mean() == pytest.approx(human.DUTY_FACTOR, abs=0.04)


def test_the_crowd_without_noise_is_the_recorded_robot_and_with_much_it_falls():
    policy, stop = walkerlab.load_policy("walker-ppo"), threading.Event()
    calm, recorded = noisy_crowd(stop, policy, 0, 40), walkerlab.record(policy, max_steps=40)
    np.testing.assert_allclose(calm.poses[:, 5], recorded.poses[1::2], atol=0.01)
    assert noisy_crowd(stop, policy, 2, 300).falls > 3
