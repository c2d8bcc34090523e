import contextlib

import pytest
from helpers import EVERY_PRESET
from hypothesis import given, settings, strategies

from walkerlab import Settings
from walkerlab.errors import SettingsError
from walkerlab.presets import PRESETS
from walkerlab.settings import ABOUT, Algorithm, Shaping, World
from walkerlab.settings.budget import Budget


@pytest.mark.parametrize(("task", "preset", "algo"), EVERY_PRESET)
def test_a_preset_sets_only_what_its_algorithm_uses_and_survives_a_round_trip(task, preset, algo):
    chosen = Settings(task=task, preset=preset, algo=algo)
    assert PRESETS[task][preset][algo].items() <= chosen.used().items()
    assert Settings(**chosen.model_dump()) == chosen == Settings.stored(chosen.used())


def test_the_paper_preset_is_the_papers():
    for algo in ("ppo", "ddpg"):
        s = Settings(preset="paper", algo=algo)
        assert (s.actor_layers, s.actor_width, s.limit) == (4, 1024, ("episodes", 5000))
        assert (s.noise_schedule, s.action_repeat, s.fall_penalty) == ("fixed", 1, 100)
    assert (s.episode_cap, s.envs, s.training_steps, s.rollout_steps) == (500, 1, 1, 1)
    assert (s.discount, s.tau) == (0.99, 0.005)


def test_ddpg_is_td3_with_three_changes_off():
    ddpg, td3 = Settings(algo="ddpg"), Settings(algo="td3")
    assert (ddpg.twin_critics, ddpg.policy_delay, ddpg.target_noise) == (False, 1, 0)
    assert td3.twin_critics and td3.policy_delay > 1 and td3.target_noise > 0


def test_a_given_budget_replaces_the_presets():
    assert Settings(episodes=7).limit == ("episodes", 7)
    assert Settings(preset="paper", steps=9).episodes is None
    assert Settings().changed(minutes=2).limit == ("minutes", 2)


def test_stored_settings_do_not_follow_todays_presets():
    assert Settings.stored({"algo": "ppo", "steps": 5}).action_repeat == 1
    assert Settings().action_repeat > 1


def test_changing_the_schedule_drops_what_it_no_longer_uses():
    fixed = Settings(noise_schedule="decaying").changed(noise_schedule="fixed")
    assert "final_noise_share" not in fixed.used()


def test_words_are_read_as_people_type_them():
    assert Settings(algo=" DDPG", steps="500_000") == Settings(algo="ddpg", steps=500_000)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"noise_std": -1}, "noise_std must be a number from 0.01 to 2, not -1."),
        ({"noise_std": float("nan")}, "noise_std must be a number from"),
        ({"steps": 1.5}, "steps must be a whole number from 1 to"),
        ({"algo": "dqn"}, "algo must be ppo, ddpg, td3 or sac"),
        ({"nosie_std": 1}, "did you mean noise_std?"),
        ({"tau": 0.1}, "tau has no effect when algo is ppo"),
        ({"algo": "sac", "noise_std": 0.3}, "noise_std has no effect when algo is sac"),
        ({"algo": "ddpg", "noise_schedule": "learned"}, "only ppo learns it"),
        ({"algo": "ddpg", "noise_type": "gaussian", "ou_theta": 0.1}, "noise_type to be ou"),
        ({"steps": 5, "episodes": 5}, "one budget"),
        ({"envs": 1, "rollout_steps": 1}, "must be from batch_size"),
        ({"algo": "sac", "preset": "paper"}, "ppo or ddpg with the paper preset"),
        (
            {"task": "cheetah", "preset": "paper"},
            "preset must be quick, best or textbook for cheetah",
        ),
        ({"task": "cheetah", "mirror": True}, "mirror has no effect when task is cheetah"),
        ({"task": "cheetah", "episode_cap": 1200}, "at most 1,000 for cheetah"),
        ({"self": 1}, "There is no setting 'self'"),
    ],
)
def test_a_bad_setting_gets_one_sentence(given, message):
    with pytest.raises(SettingsError) as caught:
        Settings(**given)
    assert message in str(caught.value)
    assert "\n" not in str(caught.value)


VALUES = strategies.one_of(
    strategies.integers(),
    strategies.floats(),
    strategies.booleans(),
    strategies.sampled_from(["ddpg", "sac", "paper", "cheetah", "", "1", None, [], {}]),
)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(strategies.dictionaries(strategies.sampled_from([*ABOUT, "x"]), VALUES, max_size=3))
def test_any_input_gives_settings_that_round_trip_or_a_settings_error(values):
    chosen = None
    with contextlib.suppress(SettingsError):
        chosen = Settings(**values)
    assert chosen is None or Settings(**chosen.used()).used() == chosen.used()


def test_a_preset_brings_its_own_algorithm_unless_one_is_named():
    assert Settings().algo == Settings(preset="paper").algo == "ppo"
    assert Settings(task="hardcore", preset="best").algo == "ppo"
    with pytest.raises(SettingsError, match="algo must be ppo with the best preset"):
        Settings(task="cheetah", preset="best", algo="sac")


def test_some_quantiles_must_be_kept():
    with pytest.raises(SettingsError, match=r"less than quantiles \(1\)"):
        Settings(algo="td3", dropped_quantiles=1)


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        ("gamma", "discount"),
        ("buffer_size", "replay_size"),
        ("n_steps", "rollout_steps"),
        ("total_timesteps", "steps"),
        ("learning_starts", "warmup_steps"),
        ("lr", "learning_rate"),
        ("policy_noise", "target_noise"),
    ],
)
def test_another_librarys_name_leads_to_ours(theirs, ours):
    with pytest.raises(SettingsError, match=f"did you mean {ours}\\?"):
        Settings(**{theirs: 1})


def test_a_name_like_none_of_ours_gets_no_hint_and_1e6_is_a_whole_number():
    with pytest.raises(SettingsError, match=r"'colour'\.$"):
        Settings(colour=1)
    assert Settings(steps="1e6").steps == 1_000_000


def test_each_setting_is_in_one_part():
    chosen = Settings(gravity=3, noise_std=0.2, fall_penalty=9)
    assert (chosen.world.gravity, chosen.algorithm.noise_std, chosen.shaping.fall_penalty) == (
        3,
        0.2,
        9,
    )
    parts = [
        *World.model_fields,
        *Shaping.model_fields,
        *Algorithm.model_fields,
        *Budget.model_fields,
    ]
    assert sorted(parts) == sorted(ABOUT.keys() - {"preset"})
