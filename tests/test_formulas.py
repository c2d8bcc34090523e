"""Reward formulas: what they mean, and what is refused."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import walkerlab
from walkerlab import LabError, Settings
from walkerlab.presets import goals
from walkerlab.settings.formula import FUNCTIONS, FormulaError, parse_formula
from walkerlab.settings.quantities import QUANTITIES, at_rest


def paid(text, **values):
    state = at_rest(2) | {name: np.array([value], float) for name, value in values.items()}
    return parse_formula(text).terms(state)[0].tolist()


def test_terms_keep_their_signs_and_follow_the_usual_order_of_operations():
    text = "1 - 2 * abs(speed - 1.5) / 4 - (pitch + 1) + -speed ^ 2"
    assert parse_formula(text).labels == (
        *("1", "-2 * abs(speed - 1.5) / 4", "-(pitch + 1)", "-speed ** 2"),
    )
    assert paid(text, speed=3, pitch=0.5) == [1, -0.75, -1.5, -9]


def test_comparisons_count_as_one_or_zero():
    text = "(1 < speed < 2) - (feet_down == 0) + (3 if pitch > 0 else -3)"
    text += " - ((speed > 0) + (speed > 1))"
    assert paid(text, speed=1.5, feet_down=0, pitch=-1) == [1, -1, -3, -2]
    assert paid(text, speed=2.5, feet_down=1, pitch=1) == [0, 0, 3, -2]


def test_a_formula_copied_from_a_slide_is_the_same_formula():
    assert Settings(reward=" 1−2×ABS(Speed)²\n+fall") == Settings(
        reward="1 - 2 * abs(speed) ** 2 + fall"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sped + 1", "no quantity 'sped' .try speed"),
        ("hip_1_torque", "try torque_hip_1"),
        ("asb(speed)", "no function 'asb'"),
        ("min(speed)", "min takes 2 values"),
        ("abs(speed", "brackets do not match"),
        ("2 speed", "at 'speed'"),
        ("speed -", "at its end"),
        ("1,5 * speed", "write decimals as 1.5"),
        ("1 / speed", "1 / speed is not finite when speed is 0"),
        ("sqrt(speed)", "not finite when speed is -"),
        ("9 ** 9 ** 9 ** 9", "not finite"),
        ("1e9 * speed", "beyond ±1,000,000"),
        ("speed # + fall", "'#' has no meaning"),
        ("speed.real", "not allowed"),
        ("open(1)", "no function 'open'"),
        ("[x for x in speed]", "not allowed"),
        ("(lambda: 1)()", "not allowed"),
        ("abs(x=speed)", "not allowed"),
        ("9" * 400, "not allowed"),
        ("speed + " * 10**6, "500 characters"),
        ("+".join("1" * 13), "12 terms"),
        ("-" * 499 + "1", "too deeply"),
        ("(" * 249 + "1" + ")" * 249, "cannot be read"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(LabError, match=f"reward cannot be used: .*{message}"):
        Settings(reward=text)


def test_weights_and_the_cheetah_cannot_go_with_a_formula():
    with pytest.raises(LabError, match="effort_weight cannot go with a reward formula"):
        Settings(reward="speed", effort_weight=1)
    with pytest.raises(LabError, match="no effect when task is cheetah"):
        Settings(reward="speed", task="cheetah")
    assert not Settings(effort_weight=3).changed(reward="speed").uses("effort_weight")


def test_mirroring_is_off_for_a_formula_that_tells_the_legs_apart():
    for alike in (goals.walk_at(1.5), goals.HOP, "speed - power_hip_1 - power_hip_2"):
        assert Settings(reward=alike).mirror
    assert not Settings(reward="speed - contact_1").mirror
    assert not Settings().changed(reward="speed - contact_1").mirror
    with pytest.raises(LabError, match="mirror must be off"):
        Settings(reward="speed - contact_1", mirror=True)


def _joined(parts):
    signs = st.sampled_from(["+", "-", "*", "/", "**", "<", "==", ",", " ", "%"])
    calls = st.builds("{}({})".format, st.sampled_from([*FUNCTIONS, ""]), parts)
    return calls | st.builds("{} {} {}".format, parts, signs, parts)


ATOMS = st.sampled_from(list(QUANTITIES)) | st.floats(-9, 9).map(str) | st.floats().map(str)


@settings(derandomize=True, deadline=None, max_examples=250)
@given(st.recursive(ATOMS, _joined, max_leaves=6) | st.text(max_size=12))
def test_any_formula_gives_a_finite_episode_or_a_clear_refusal(text):
    try:
        stored = Settings(reward=text).reward
        episode = walkerlab.record(lambda _: [1, -1, 0.5, 0], reward=text, max_steps=8)
    except LabError as error:
        assert isinstance(error, FormulaError) or "reward cannot be used" in str(error)
    else:
        assert np.isfinite(episode.reward_parts).all() and Settings(reward=stored).reward == stored
