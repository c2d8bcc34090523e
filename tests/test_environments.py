import threading

import numpy as np
import pytest

import walkerlab
from walkerlab import Settings
from walkerlab.errors import Diverged
from walkerlab.evaluation.scoring import score
from walkerlab.tasks import get_task
from walkerlab.tasks.environments import Environments, Pay
from walkerlab.training.checks import play
from walkerlab.training.terrains import selection_generators, training_generators

WALKER = get_task("walker")
PLAIN = {"effort_weight": 1, "posture_weight": 1, "fall_penalty": 100, "reward_scale": 1}


def flail(rounds, **changes):
    settings = Settings(**{"envs": 8, "patience": 0, "batch_size": 8} | PLAIN | changes)
    random = np.random.default_rng(0)
    environments = Environments(settings, training_generators(0, 1, 8))
    return [environments.step(random.normal(0, 1, (8, 4)).astype("f")) for _ in range(rounds)]


def test_an_action_that_is_not_finite_never_reaches_box2d():
    with pytest.raises(Diverged):
        Environments(Settings(), training_generators(0, 1, 1)).step(np.full((1, 4), np.nan))


@pytest.mark.parametrize("task", ["hardcore", "cheetah"])
def test_a_held_action_in_a_batch_equals_single_steps_alone(task):
    task, robots = get_task(task), np.arange(2)
    action = np.full((2, task.action_size), 0.3)
    batch, alone = (task.simulator(selection_generators(n, 2), 180) for n in (0, 1))
    batch.reset(robots), alone.reset(robots[:1])
    held = batch.hold(robots, action, np.array([2, 4]))
    single = [alone.hold(robots[:1], action[:1], np.array([1])) for _ in range(4)]
    assert held.steps.tolist() == [2, 4]
    np.testing.assert_allclose(held.observation[1], single[-1].observation[0], atol=1e-5)
    np.testing.assert_allclose(
        held.reward_parts[1], sum(s.reward_parts[0] for s in single), atol=1e-5
    )


def test_no_transition_links_two_episodes_and_only_falls_are_terminal():
    steps = flail(90, action_repeat=3, episode_cap=100)
    for step, following in zip(steps, steps[1:], strict=False):  # noqa: RUF007
        continues = (step.next_observation == following.observation).all(1)
        np.testing.assert_equal(continues, ~step.ended)
        assert [ending.outcome == "fell" for ending in step.endings] == list(
            step.terminated[step.ended]
        )
    endings = [ending for step in steps for ending in step.endings]
    assert {ending.outcome for ending in endings} == {"fell", "cut"}
    assert all(ending.length == 100 for ending in endings if ending.outcome == "cut")


def test_the_log_keeps_the_tasks_reward_whatever_the_learner_sees():
    plain, shaped = flail(80), flail(80, fall_penalty=5, effort_weight=3, alternation_weight=1)
    assert [step.endings for step in plain] == [step.endings for step in shaped]
    first = next(t for t, step in enumerate(plain) if step.terminated.any())
    robot = plain[first].terminated.argmax()
    seen = sum(step.reward[robot] for step in plain[: first + 1])
    assert seen == pytest.approx(plain[first].endings[0].reward, abs=1e-3)
    assert plain[first].reward[robot] < -99 and -7 < shaped[first].reward[robot] < -4


@pytest.mark.parametrize("repeat", [1, 3])
def test_speed_beyond_the_paid_speed_earns_the_learner_nothing(repeat):
    settings = Settings(paid_speed=2, reward_scale=1, effort_weight=1)
    metres = np.array([-1, 1, 2, 5]) * repeat / 50
    parts = np.column_stack([metres * 130 / 30, np.zeros(4), np.full(4, -0.01), np.zeros(4)])
    paid = Pay.of_episode(settings, repeat, np.zeros((5, 24)), parts)
    np.testing.assert_allclose(paid, parts[[0, 1, 2, 2]].sum(1), atol=1e-3)
    assert settings.paid == "min(progress, 0.173) + posture + effort + 0.07 × fall"


def test_patience_cuts_a_stalled_episode_short_without_calling_it_a_fall():
    endings = [
        ending for step in flail(30, patience=20, action_repeat=2) for ending in step.endings
    ]
    assert (20, "cut") in [ending[2:] for ending in endings]


def test_the_mirror_swaps_the_legs_and_nothing_else(example_episode):
    seen = example_episode.observations
    mirrored = seen[:, WALKER.mirrored_observation]
    angles = example_episode.angles[:, WALKER.mirrored_action]
    np.testing.assert_allclose(mirrored[:, [4, 6, 9, 11]] - [0, 1, 0, 1], angles, atol=1e-6)
    np.testing.assert_equal(mirrored[:, [8, 13]], seen[:, [13, 8]])
    np.testing.assert_equal(mirrored[:, np.r_[:4, 14:24]], seen[:, np.r_[:4, 14:24]])


def test_the_three_sets_of_terrains_are_apart():
    training = [
        g for seed in (0, 1) for sitting in (1, 2) for g in training_generators(seed, sitting, 64)
    ]
    generators = [*training, *selection_generators(0, 256), *map(np.random.default_rng, range(256))]
    assert len({generator.random() for generator in generators}) == 3 * 256


@pytest.mark.parametrize("name", ["walker-ppo", "shipped-cheetah-all-three-seed1"])
def test_a_policy_scores_alike_in_selection_and_in_gymnasium(name):
    policy = walkerlab.load_policy(name)
    ours, theirs = play(threading.Event(), policy, 0, 4)[0], score(policy, 4).returns
    assert np.median(ours) == pytest.approx(np.median(theirs), rel=0.05)
