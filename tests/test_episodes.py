import dataclasses
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.box2d.bipedal_walker import BipedalWalkerHeuristics

import walkerlab
from walkerlab import Disturbance, Episode, LabError
from walkerlab.evaluation.scoring import robustness
from walkerlab.views.episode_charts import joint_traces, reward_totals

JOINTS = ("hip_1", "knee_1", "hip_2", "knee_2")


@pytest.fixture(scope="module")
def policy():
    return walkerlab.load_policy("walker-ppo")


def test_what_is_plotted_equals_an_independent_roll_out_in_box2d(policy, example_episode):
    env = gymnasium.make("BipedalWalker-v3")
    observation, _ = env.reset(seed=3)
    sim, rows, done = env.unwrapped, [], False
    while not done:
        if len(rows) % policy.action_repeat == 0:
            action = policy(observation)
        observation, reward, terminated, truncated, _ = env.step(action)
        done = terminated or truncated
        touching = [
            body
            for contact in sim.world.contacts
            if contact.touching
            for body in (contact.fixtureA.body, contact.fixtureB.body)
        ]
        torques = [joint.GetMotorTorque(50) for joint in sim.joints]
        angles = [joint.angle for joint in sim.joints]
        rows.append([*torques, *angles, sim.legs[1] in touching, sim.legs[3] in touching, reward])
    truth = np.array(rows, float)

    columns = [f"{kind}_{joint}" for kind in ("torque", "angle") for joint in JOINTS]
    table = example_episode.to_frame()
    np.testing.assert_array_equal(table[[*columns, "contact_1", "contact_2", "reward"]], truth)
    for quantity, expected in (("torque", truth[:, :4]), ("angle", truth[:, 4:8])):
        plotted = joint_traces(example_episode, quantity).datasets
        np.testing.assert_array_equal(plotted["traces"].filter(like="value_"), expected)
    for foot in (0, 1):
        time, shading = table["time"].to_numpy()[:, None], plotted[f"stance_{foot}"].to_numpy()
        shaded = ((shading[:, 0] < time) & (time < shading[:, 1])).any(1)
        np.testing.assert_array_equal(shaded, truth[:, 8 + foot])


def test_the_reward_parts_are_what_they_claim_and_sum_to_the_reward(example_episode):
    fall = walkerlab.record(lambda _: [1, 1, 1, 1])
    assert (example_episode.outcome, fall.outcome) == ("finished", "fell")
    for episode in (example_episode, fall):
        np.testing.assert_allclose(episode.reward_parts.sum(1), episode.rewards, atol=1e-12)
        moved = np.diff(episode.poses[:-1, 0, 0]) * 130 / 30
        np.testing.assert_allclose(episode.reward_parts[1:-1, 0], moved, atol=1e-4)
    assert (reward_totals(example_episode)["Fall"], reward_totals(fall)["Fall"]) == (0, -100)


def test_a_terrains_score_is_the_recorded_reward_in_any_order(policy, example_episode):
    score = walkerlab.evaluate("walker-ppo", episodes=3, seed=2)
    assert score.returns[1] == pytest.approx(example_episode.total_reward, abs=1e-9)
    assert walkerlab.evaluate("walker-ppo", episodes=2, seed=3).returns == score.returns[1:]


def test_gymnasiums_heuristic_walker_is_recorded_saved_and_opened(tmp_path):
    episode = walkerlab.record(BipedalWalkerHeuristics().step_heuristic, seed=0)
    episode.save(tmp_path / "heuristic.safetensors")
    opened = Episode.load(tmp_path / "heuristic.safetensors")
    assert opened.setup == episode.setup and opened.to_frame().equals(episode.to_frame())
    assert opened.distance > 10 and walkerlab.measure_gait(opened).gait == "walk"


def test_a_stable_baselines3_model_is_recorded():
    from stable_baselines3 import PPO

    model = PPO("MlpPolicy", "BipedalWalker-v3", seed=0, device="cpu")
    episode = walkerlab.record(lambda o: model.predict(o, deterministic=True)[0], max_steps=20)
    expected, _ = model.predict(episode.observations[4], deterministic=True)
    np.testing.assert_array_equal(episode.actions[5], expected)
    with pytest.raises(LabError, match="must return 4 finite numbers"):
        walkerlab.record(model.predict)


@pytest.mark.parametrize("answer", [[0, 0, 0], [0, 0, 0, np.nan], None, "left"])
def test_a_policys_bad_answer_is_named(answer):
    with pytest.raises(LabError, match="must return 4 finite numbers"):
        walkerlab.record(lambda _: answer)


def test_a_file_that_is_not_an_episode_is_refused(example_episode, policy):
    short = dataclasses.replace(example_episode, angles=example_episode.angles[1:])
    infinite = dataclasses.replace(example_episode, poses=example_episode.poses + np.inf)
    cut = example_episode.to_bytes()[:-9]
    for data in (b"", pickle.dumps(1), cut, *(x.to_bytes() for x in (policy, short, infinite))):
        with pytest.raises(LabError, match="not a walkerlab episode"):
            Episode.from_bytes(data)
    with pytest.raises(LabError, match="at most 10 MB"):
        Episode.from_bytes(bytes(11 * 2**20))


@pytest.mark.parametrize("kind", ["noise", "push", "motor", "grip"])
def test_a_disturbance_of_no_strength_changes_only_the_label(policy, example_episode, kind):
    episode = walkerlab.record(policy, seed=3, disturbance=Disturbance(kind, 0), max_steps=200)
    np.testing.assert_array_equal(episode.poses, example_episode.poses[:200])
    assert episode.setup.altered and example_episode.setup.altered is None


def test_each_disturbance_does_what_it_says(policy, example_episode):
    def disturbed(*given, **more):
        return walkerlab.record(policy, "walker", 3, Disturbance(*given, **more), max_steps=200)

    noisy = disturbed("noise", 0.1)
    assert (noisy.actions - noisy.clean_actions).std() == pytest.approx(0.1, rel=0.2)
    pushed = disturbed("push", 100, at=2)
    np.testing.assert_array_equal(pushed.poses[:100], example_episode.poses[:100])
    assert pushed.push.sum() * 0.02 == pytest.approx(-100 * 0.2)
    assert pushed.hull_velocity[100, 0] < example_episode.hull_velocity[100, 0] - 0.1
    weak = disturbed("motor", 0.75, joint="hip_2")
    assert 0 < np.abs(weak.torques[:, 2]).max() <= 20.001
    icy = disturbed("grip", 1)
    assert abs(icy.centre_of_mass[-1, 0] - icy.centre_of_mass[0, 0]) < 0.5


def test_a_robustness_curve_falls_and_leaves_no_score_behind(policy, runs_dir):
    shares = []
    scores = robustness(policy, Disturbance("grip", 0), 2, shares.append)
    assert list(scores) == [0, 0.2, 0.4, 0.6, 0.8] and shares[-1] == 1
    assert scores[0].mean > 250 > scores[0.8].mean
    assert not runs_dir.exists()
