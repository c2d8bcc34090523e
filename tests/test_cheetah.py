import io

import gymnasium
import mujoco
import numpy as np
import pytest
from PIL import Image

import walkerlab
from walkerlab.runs.store import Store
from walkerlab.tasks import get_task
from walkerlab.views import pictures

CHEETAH = get_task("cheetah")


@pytest.fixture(scope="module")
def policy():
    return Store().find("shipped-cheetah-all-three-seed1").policy()


@pytest.fixture(scope="module")
def episode(policy):
    return walkerlab.record(policy, "cheetah", 4, max_steps=200)


def test_the_record_equals_an_independent_roll_out_in_mujoco(policy, episode):
    env = gymnasium.make("HalfCheetah-v5")
    (observation, _), sim = env.reset(seed=4), env.unwrapped
    for step in range(len(episode)):
        action = policy(observation)
        observation, reward, _, _, info = env.step(action)
        assert episode.rewards[step] == reward
        parts = [info["reward_forward"], 0, info["reward_ctrl"], 0]
        np.testing.assert_allclose(episode.reward_parts[step], parts, atol=1e-6)
        np.testing.assert_array_equal(episode.angles[step], observation[2:8])
        np.testing.assert_allclose(episode.torques[step], action * [120, 90, 60, 120, 60, 30], 1e-6)
    mujoco.mj_forward(sim.model, sim.data)
    np.testing.assert_allclose(episode.poses[-1, :, :2], sim.data.geom_xpos[1:, [0, 2]])
    assert episode.to_frame().columns[2] == "torque_thigh_back"
    np.testing.assert_allclose(episode.torques, episode.torque_caps, atol=1e-3)


def test_a_cheetah_on_the_walkers_course_is_refused_plainly(policy):
    with pytest.raises(walkerlab.LabError, match="not trained on the walker"):
        walkerlab.record(policy, "walker")


def test_contacts_are_those_of_each_of_mujocos_own_steps(episode):
    env = gymnasium.make("HalfCheetah-v5")
    env.reset(seed=4)
    model, data = env.unwrapped.model, env.unwrapped.data
    feet, down = [model.geom(name).id for name in ("bfoot", "ffoot")], []
    for action in episode.actions.repeat(5, 0):
        data.ctrl = action
        mujoco.mj_step(model, data)
        down.append(np.isin(feet, data.contact.geom))
    np.testing.assert_array_equal(episode.contact_shares, np.reshape(down, (-1, 5, 2)).mean(1))
    assert episode.contacts.any(0).all()


def test_it_is_drawn_and_saved_without_opengl_or_litter(episode, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(mujoco, "MjrContext", None)
    short = walkerlab.record(lambda _: np.ones(6), "cheetah", max_steps=12)
    assert Image.open(io.BytesIO(pictures.clip(short))).n_frames == 12
    assert walkerlab.Episode.from_bytes(episode.to_bytes()).total_reward == episode.total_reward
    assert not list(tmp_path.iterdir())


def test_on_its_back_means_past_a_right_angle_however_many_turns():
    observations = np.zeros((5, 17))
    observations[:, 1] = [0.3, 1.7, -3.1, 2 * np.pi, 3 * np.pi]
    assert CHEETAH.on_back(observations).tolist() == [False, True, True, False, True]


@pytest.mark.parametrize(("kind", "strength"), [("push", 300), ("grip", 0.9)])
def test_a_disturbance_slows_it(policy, episode, kind, strength):
    disturbed = walkerlab.record(
        policy, "cheetah", 4, walkerlab.Disturbance(kind, strength), max_steps=70
    )
    assert disturbed.poses[-1, 0, 0] < episode.poses[69, 0, 0] - 0.2


def test_the_batch_steps_as_gymnasiums_cheetah_does(policy):
    env, robot = gymnasium.make("HalfCheetah-v5"), np.array([0])
    ours = CHEETAH.simulator([np.random.default_rng(4)], 0)
    true, _ = env.reset(seed=4)
    np.testing.assert_allclose(ours.reset(robot)[0], true, atol=1e-6)
    for _ in range(10):
        moved = ours.hold(robot, (action := policy(true))[None], np.array([1]))
        true, reward, *_ = env.step(action)
        np.testing.assert_allclose(moved.observation[0], true, atol=1e-3)
        assert moved.reward_parts.sum() == pytest.approx(reward, abs=1e-3)
