import dataclasses
import json

import numpy as np
import pytest

import walkerlab
from walkerlab import measure_gait
from walkerlab.gait.strides import over_cycle, stance, stride_bounds

PERIOD, FRAMES = 50, 520  # a stride of one second


@pytest.fixture
def synthetic(example_episode):
    def make(duty=(0.6, 0.6), phase=0.5, speed=2.0, lead=0.0, **arrays):
        frame = np.arange(FRAMES)
        cycle = (frame[:, None] - 5 - [0, round(phase * PERIOD)]) % PERIOD
        swing = 0.4 * np.sin(2 * np.pi * frame / PERIOD)
        made = {
            "rewards": np.zeros(FRAMES),
            "contacts": cycle < np.round(np.multiply(duty, PERIOD)),
            "centre_of_mass": np.column_stack([speed * 0.02 * frame, np.ones(FRAMES)]),
            "angles": np.column_stack([swing + lead, 0 * swing, -swing, 0 * swing]),
            "actions": np.full((FRAMES, 4), 0.5),
            "torques": np.tile([40.0, 10, -10, 0], (FRAMES, 1)),
            "speeds": np.ones((FRAMES, 4)),
        }
        return dataclasses.replace(example_episode, **made | arrays)

    return make


def test_every_measure_of_a_known_walk(synthetic):
    episode = synthetic(duty=(0.7, 0.56))
    robot = episode.setup.robot
    assert (robot.mass, robot.leg_length) == pytest.approx((6.51, 2.267), abs=0.005)
    measured = measure_gait(episode).model_dump()
    assert measured.pop("duty_factor") == pytest.approx([0.7, 0.56])
    assert measured == pytest.approx(
        {
            "gait": "walk",
            "strides": 9,
            "speed": 2,
            "stride_length": 2,
            "stride_time": 1,
            "cadence": 120,
            "symmetry": 0.8,
            "double_support": 0.26,
            "single_support": 0.74,
            "flight": 0,
            "relative_phase": 0.5,
            "stride_variability": 0,
            "cost_of_transport": (40 + 10) / (robot.mass * 10 * 2),
            "froude_number": 4 / (10 * robot.leg_length),
            "torque_saturation": 0.25,
            "alternating_share": 1,
            "alternates": True,
        }
    )


@pytest.mark.parametrize(
    ("duty", "phase", "name"),
    [
        ((0.6, 0.6), 0.5, "walk"),
        ((1.0, 0.5), 0.5, "walk"),
        ((0.3, 0.3), 0.5, "run"),
        ((0.4, 0.4), 0.04, "hop"),
        ((0.4, 0.4), 0.96, "hop"),
        ((0.4, 0.0), 0.5, "hop"),
        ((0.0, 0.4), 0.5, "hop"),
        ((0.4, 0.4), 0.26, "skip"),
        ((0.2, 0.2), 0.26, "skip"),
    ],
)
def test_gaits_are_named_by_their_rules(synthetic, duty, phase, name):
    assert measure_gait(synthetic(duty, phase)).gait == name


def test_relative_phase_is_a_circular_mean(synthetic):
    contacts = synthetic((0.4, 0)).contacts
    for stride in range(1, 10):
        landing = 5 + stride * PERIOD + (2 if stride % 2 else -2)
        contacts[landing : landing + 20, 1] = True
    phase = measure_gait(synthetic(contacts=contacts)).relative_phase
    assert min(phase, 1 - phase) < 0.02


def test_a_scuffing_foot_does_not_split_strides_or_flip_the_phase(synthetic):
    contacts = synthetic((0.4, 0.4), phase=0.3).contacts
    contacts[[90, 240, 340], 0] = True
    gait = measure_gait(synthetic(contacts=contacts))
    assert (gait.stride_time, gait.relative_phase) == pytest.approx((1, 0.3), abs=0.005)


def test_gaps_under_three_frames_are_merged():
    contacts = np.array([[0, 1, 0, 0, 1, 0, 0, 0, 1, 0]], bool).T
    assert stance(contacts)[:, 0].tolist() == [0, 1, 1, 1, 1, 0, 0, 0, 1, 0]


def test_the_first_stride_is_dropped_and_variability_is_the_rests(synthetic):
    contacts = np.zeros((FRAMES, 2), bool)
    for landing in (5, 200, 240, 300, 340, 400):
        contacts[landing : landing + 10, 0] = True
    gait = measure_gait(synthetic(contacts=contacts))
    assert (gait.strides, gait.stride_time, gait.stride_variability) == pytest.approx((4, 1, 0.2))


def test_one_leg_kept_in_front_does_not_alternate(synthetic):
    assert measure_gait(synthetic(lead=0.6)).alternates
    assert not measure_gait(synthetic(lead=0.7)).alternates


def test_the_stride_cycle_of_a_periodic_gait_has_no_spread(synthetic):
    episode = synthetic()
    cycles = over_cycle(episode.angles, stride_bounds(episode)[1])
    assert cycles.std(0).max() < 1e-9
    np.testing.assert_allclose(cycles.mean(0)[:, 0], episode.angles[55:106, 0], atol=1e-9)


def test_a_robot_that_never_strides_has_no_gait_and_no_nan(synthetic):
    limp = walkerlab.record(lambda _: np.zeros(4))
    for episode in (limp, synthetic(duty=(1, 1)), synthetic(speed=0)):
        gait = measure_gait(episode)
        assert (gait.gait, gait.summary, gait.speed) == ("none", "No gait", None)
        json.dumps(gait.model_dump(), allow_nan=False)


def test_real_duty_factors_sum_to_one_plus_double_support_less_flight(store):
    examples = [run for run in store.runs() if not run.is_in_shipped_study]
    for run in [*examples, store.find("shipped-cheetah-fewer-roll-out-steps-seed1")]:
        gait = measure_gait(walkerlab.record(run.policy(), run.settings.task))
        assert sum(gait.duty_factor) == pytest.approx(1 + gait.double_support - gait.flight)
        assert gait.speed == pytest.approx(gait.stride_length / gait.stride_time)


def test_the_natural_walker_alternates_its_legs():
    policy = walkerlab.load_policy("walker-natural")
    shares = [measure_gait(walkerlab.record(policy, seed=s)).alternating_share for s in range(3)]
    assert np.median(shares) == 1
