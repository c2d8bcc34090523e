from contextlib import closing

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

import walkerlab
from walkerlab import Settings
from walkerlab.errors import Diverged
from walkerlab.tasks import get_task
from walkerlab.tasks.pool import Pool
from walkerlab.tasks.practice import Practice
from walkerlab.training.terrains import selection_seeds, training_seeds

WALKER = get_task("walker")
PLAIN = {"effort_weight": 1, "posture_weight": 1, "fall_penalty": 100, "reward_scale": 1}


def flail(rounds, **changes):
    settings = Settings(**{"envs": 8, "patience": 0, "batch_size": 8} | PLAIN | changes)
    random = np.random.default_rng(0)
    with closing(Practice(settings, list(range(8)))) as practice:
        return [practice.step(random.normal(0, 1, (8, 4)).astype("f")) for _ in range(rounds)]


def test_the_pool_is_the_kind_that_the_wrapper_expects():
    with closing(Pool(WALKER, [1, 2, 3], 1, 1600)) as pool:
        assert pool.envs.metadata["autoreset_mode"] == AutoresetMode.NEXT_STEP
        assert len(np.unique(pool.observation, axis=0)) == 3
        with pytest.raises(Diverged):
            pool.hold(np.full((3, 4), np.nan), pool.everyone)


def test_a_held_action_equals_single_steps_and_stops_at_the_end_of_an_episode():
    action = np.full((2, 4), 0.3, np.float32)
    with closing(Pool(WALKER, [1, 2], 4, 10)) as pool:
        held = [pool.hold(action, pool.everyone) for _ in range(3)]
    with closing(Pool(WALKER, [1, 2], 1, 10)) as pool:
        single = [pool.hold(action, pool.everyone) for _ in range(10)]
    assert [h.stepped.sum(0).tolist() for h in held] == [[4, 4], [4, 4], [2, 2]]
    assert [h.done.all() for h in held] == [False, False, True]
    np.testing.assert_equal(
        np.concatenate([h.rewards for h in held])[:10], np.concatenate([s.rewards for s in single])
    )
    np.testing.assert_equal(held[-1].observations[-1], single[-1].observations[-1])


def test_no_transition_links_two_episodes_and_only_falls_are_terminal():
    steps = flail(90, action_repeat=3, episode_cap=100)
    for step, following in zip(steps, steps[1:], strict=False):  # noqa: RUF007
        continues = (step.next_observation == following.observation).all(1)
        np.testing.assert_equal(continues, ~step.ended)
        assert [ending.outcome == "fell" for ending in step.endings] == list(step.fell[step.ended])
    endings = [ending for step in steps for ending in step.endings]
    assert {ending.outcome for ending in endings} == {"fell", "cut"}
    assert all(ending.length == 100 for ending in endings if ending.outcome == "cut")


def test_the_log_keeps_the_tasks_reward_whatever_the_learner_sees():
    plain, shaped = flail(80), flail(80, fall_penalty=5, effort_weight=3, alternation_weight=1)
    assert [step.endings for step in plain] == [step.endings for step in shaped]
    first = next(t for t, step in enumerate(plain) if step.fell.any())
    robot = plain[first].fell.argmax()
    seen = sum(step.reward[robot] for step in plain[: first + 1])
    assert seen == pytest.approx(plain[first].endings[0].reward, abs=1e-3)
    assert plain[first].reward[robot] < -99 and -7 < shaped[first].reward[robot] < -4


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
    sittings = [set(training_seeds(seed, sitting, 64)) for seed in (0, 1) for sitting in (1, 2)]
    everything = set(selection_seeds(0, 1024)).union(*sittings)
    assert len(everything) == 1024 + 4 * 64
    policy = walkerlab.load_policy("walker-ppo")
    with closing(Pool(WALKER, [0], policy.action_repeat, 1600)) as pool:
        pooled = sum(held.rewards.sum() for _, held in pool.play_once(policy))
    reported = walkerlab.record(policy, seed=0).total_reward
    assert pooled != pytest.approx(reported, abs=1e-3)  # the same seed is another terrain
    assert pooled == pytest.approx(reported, abs=10)  # but the same physics
