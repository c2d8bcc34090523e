"""A goal, from the simulator's quantities to the choice of the best actor and the bundle."""

import threading
from dataclasses import replace

import numpy as np
import pytest
from helpers import tiny

import walkerlab
from walkerlab import Settings
from walkerlab.bundles import leaderboard
from walkerlab.bundles.packing import pack_run
from walkerlab.bundles.unpacking import import_bytes
from walkerlab.cli import main
from walkerlab.episode import Episode
from walkerlab.evaluation.scoring import play_trial
from walkerlab.presets import goals
from walkerlab.settings import world_of
from walkerlab.settings.formula import FormulaError
from walkerlab.settings.quantities import QUANTITIES
from walkerlab.simulation.terrain import START_X
from walkerlab.tasks import get_task
from walkerlab.tasks.environments import Environments
from walkerlab.training.checks import play
from walkerlab.training.terrains import selection_generators, training_generators


def environments(robots=8, **changes):
    return Environments(Settings(reward_scale=1, **changes), training_generators(0, 1, robots))


def test_every_quantity_equals_what_the_episode_itself_recorded():
    policy, names, found = walkerlab.load_policy("walker-ppo"), list(QUANTITIES), {}
    for first in range(0, len(names), 12):
        some = names[first : first + 12]
        episode = walkerlab.record(policy, reward=" + ".join(some), max_steps=300)
        found |= dict(zip(some, episode.reward_parts.T, strict=True))
    frame, powers = episode.to_frame(), episode.torques * episode.speeds
    ground = np.interp(frame["hull_x"], *np.transpose(episode.setup.ground[0][:-2]))
    expected = {name: frame[name] for name in names if name in frame} | {
        "speed": frame["hull_velocity_x"],
        "vertical_speed": frame["hull_velocity_y"],
        "height": frame["hull_y"] - ground,
        "pitch": frame["hull_angle"],
        "pitch_speed": frame["hull_velocity_angle"],
        "feet_down": episode.contacts.sum(1),
        "power": powers.clip(0).sum(1),
        "power_knee_2": powers[:, 3],
        "action_change": np.abs(np.diff(episode.actions, axis=0, prepend=0)).sum(1),
    }
    assert len(expected) == 23
    for name, values in expected.items():
        np.testing.assert_allclose(found[name], values, atol=1e-3, err_msg=name)
    # Each leg's turn is 1.2 rad, from one full lead to the other.
    turns = np.abs(np.diff(np.sign(episode.leg_spread[np.abs(episode.leg_spread) > 0.6]))).sum() / 2
    assert found["alternation"].sum() == pytest.approx(1.2 * turns + 0.6, rel=0.3)


def test_the_tasks_own_formula_pays_what_gymnasium_does(example_episode):
    policy = walkerlab.load_policy("walker-ppo")
    episode = walkerlab.record(policy, seed=3, reward=goals.TASK, max_steps=100)
    np.testing.assert_allclose(episode.reward_parts, example_episode.reward_parts[:100], atol=1e-3)


def test_training_choosing_and_the_environment_pay_the_same_for_the_same_steps():
    settings = Settings(
        reward=goals.walk_at(1.5), solver_iterations=180, patience=0, reward_scale=1
    )
    policy = replace(walkerlab.load_policy("walker-ppo"), world=settings.world)
    (chosen,) = play(threading.Event(), policy, 0, 1).returns
    # The robot's generator is reset after Environments has drawn whether to be patient with it.
    training, endings, paid = Environments(settings, selection_generators(0, 1)), [], 0
    training.simulator = get_task(settings.world).simulator(selection_generators(0, 1), 180)
    training.observation = training.simulator.reset(training.robots)
    while not endings:
        step = training.step(policy(training.observation))
        endings, paid = step.endings, paid + step.reward.item()
    env, stepped = walkerlab.make_env(reward=settings.reward).unwrapped, 0
    (env.np_random,) = selection_generators(0, 1)
    seen, _ = env.reset()
    for count in range(endings[0].length):
        action = policy(seen[None])[0] if count % 2 == 0 else action  # noqa: F821
        seen, reward, *_ = env.step(action)
        stepped += reward
    assert [endings[0].reward, paid, stepped] == pytest.approx([chosen] * 3, abs=0.02)


def test_a_goal_has_ground_behind_the_start_on_the_same_slope_and_the_same_ground_ahead():
    world = {"slope": 10, "roughness": 0.5}
    (plain,), (both_ways,) = (
        get_task(world_of(**world, reward=r)).scenery(4)[0] for r in ("", "1")
    )
    assert both_ways[200:400] == plain[:200]
    x, y = np.transpose(both_ways[:200])
    assert x[0] < START_X - 90 and np.degrees(np.arctan(np.polyfit(x, y, 1)[0])) == pytest.approx(
        10, abs=0.3
    )


@pytest.mark.parametrize(
    ("reward", "is_cut"), [("-abs(speed) - 1", True), ("abs(speed) - 9", False)]
)
def test_stalling_is_judged_by_the_goal(reward, is_cut):
    robots, random = environments(16, reward=reward, patience=10), np.random.default_rng(0)
    steps = [robots.step(random.normal(0, 0.3, (16, 4))) for _ in range(6)]
    cut = [ending for step in steps for ending in step.endings if ending.outcome == "cut"]
    assert 8 <= len(cut) < 16 if is_cut else not cut  # some are never cut


def test_a_value_that_the_trials_missed_stops_the_episode_with_its_cause():
    with pytest.raises(FormulaError, match=r"not finite when action_change is 2\.25"):
        walkerlab.record(lambda _: [1, 1, 0.25, 0], reward="1 / (action_change - 2.25)")


def test_a_goal_travels_with_its_run_and_never_ranks_as_standard(store, capsys, tmp_path):
    flags = ["--steps", "1600", "--evaluations", "1", "--selection-terrains", "4"]
    assert main(["train", "--name", "mine", "--reward", "-abs(speed)+fall", *flags]) == 0
    run = store.find("mine")
    assert main(["evaluate", "mine", "--episodes", "1"]) == 0
    assert "Not a standard score: it has the goal -abs(speed) + fall" in capsys.readouterr().out
    assert not leaderboard.entrants([run], "walker", imported_only=False)
    assert max(check.score for check in run.checkpoint.evaluations) == run.best.score <= 0
    (copy,) = import_bytes(pack_run(run), "mine.zip", store).runs
    episode = Episode.from_bytes(walkerlab.record(copy.policy(), max_steps=9).to_bytes())
    assert episode.setup.reward_names == ("-abs(speed)", "fall")
    assert episode.to_frame()["reward_term_1"].sum() == pytest.approx(episode.total_reward)
    assert walkerlab.train(tiny(actor_width=64), parent=run).settings.reward == ""


def test_random_pushes_come_both_ways_for_a_fifth_of_a_second_and_never_beyond_their_limit():
    robots, policy = environments(random_push=20, patience=0), walkerlab.load_policy("walker-ppo")
    forces = []
    for _ in range(260):
        robots.step(policy(robots.observation))
        forces.append([biped.push for biped in robots.simulator.walkers.bipeds.values()])
    strengths, decisions = np.unique(forces, return_counts=True)
    assert -20 <= strengths[0] < -10 and 10 < strengths[-1] <= 20 and np.median(decisions) == 5


@pytest.mark.parametrize("name", ["random_push", "random_noise", "random_weakness", "random_slip"])
def test_each_random_disturbance_changes_the_robots_and_repeats_with_the_seed(name):
    policy, ends = walkerlab.load_policy("walker-ppo"), []
    for strength in (1e-30, 1, 1):  # the first takes the same random draws, and does nothing
        robots = environments(2, **{name: strength})
        for _ in range(130):
            robots.step(policy(robots.observation))
        ends.append(robots.observation)
    assert not np.allclose(ends[0], ends[1], atol=1e-3) and (ends[1] == ends[2]).all()


def test_the_best_actor_of_a_disturbed_run_is_chosen_under_its_disturbances():
    policy, stop = walkerlab.load_policy("walker-ppo"), threading.Event()
    pushed = play(stop, policy, 0, 4, Settings(random_push=500).shaping)
    assert max(pushed.returns) < 300 < np.median(play(stop, policy, 0, 4).returns)


def test_the_sturdy_example_takes_the_push_that_makes_the_plain_one_fall():
    def finished(name):
        policy, push = walkerlab.load_policy(name), walkerlab.Disturbance("push", 300)
        return sum(
            play_trial(policy, policy.world, (n, push)).outcomes == "finished" for n in range(10)
        )

    assert finished("walker-ppo") <= 1 and finished("walker-sturdy") >= 8
