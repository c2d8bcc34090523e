import dataclasses
import io
import json

import numpy as np
import pandas as pd
import pytest
from helpers import FIXTURES
from scipy import signal

import walkerlab
from walkerlab import measure_gait
from walkerlab.gait.footfalls import landings
from walkerlab.gait.strides import find_strides, over_cycle
from walkerlab.paths import EXAMPLES
from walkerlab.simulation.alternation import leg_spread
from walkerlab.views import files

PERIOD, FRAMES = 50, 570  # a stride of one second
FRAME = np.arange(FRAMES)


@pytest.fixture
def synthetic(example_episode):
    def make(duty=(0.6, 0.6), phase=0.5, speed=2.0, lead=0.0, cycles=FRAME / PERIOD, **changes):
        place = (FRAME[:, None] - 5 - [0, round(phase * PERIOD)]) % PERIOD
        swing = 0.4 * np.sin(2 * np.pi * cycles)
        angles = np.column_stack([swing + lead, 0 * swing, -swing, 0 * swing])
        joints = np.zeros((FRAMES, 4, 2))
        joints[:, 1::2] = np.stack([np.sin(angles[:, ::2]), -np.cos(angles[:, ::2])], -1)
        made = {
            "rewards": np.zeros(FRAMES),
            "contact_shares": 1.0 * (place < np.round(np.multiply(duty, PERIOD))),
            "centre_of_mass": np.column_stack([np.cumsum(speed * 0.02 + 0 * FRAME), 0 * FRAME]),
            "poses": np.zeros((FRAMES, 5, 3)),
            "angles": angles,
            "joint_positions": joints,
            "actions": np.full((FRAMES, 4), 0.5),
            "torques": np.tile([40.0, 10, -10, 0], (FRAMES, 1)),
            "speeds": np.ones((FRAMES, 4)),
        }
        return dataclasses.replace(example_episode, **made | changes)

    return make


def test_every_measure_of_a_known_walk(synthetic):
    episode = synthetic(duty=(0.7, 0.56))
    robot = episode.setup.robot
    assert (robot.mass, robot.leg_length) == pytest.approx((6.51, 2.267), abs=0.005)
    measured = measure_gait(episode).model_dump(exclude={"measured", "notes", "is_on_back"})
    assert (measured.pop("gait"), measured.pop("alternates")) == ("walk", True)
    assert measured.pop("duty_factor") == pytest.approx([0.7, 0.56], abs=0.005)
    assert measured == pytest.approx(
        {
            "strides": 10,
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
        },
        rel=0.005,
        abs=0.011,
    )


@pytest.mark.parametrize(
    ("duty", "phase", "name"),
    [
        ((0.6, 0.6), 0.5, "walk"),
        ((1.0, 0.5), 0.5, "walk"),
        ((0.3, 0.3), 0.5, "run"),
        ((0.04, 0.04), 0.5, "run"),
        ((0.4, 0.4), 0.04, "hop"),
        ((0.4, 0.4), 0.96, "hop"),
        ((0.4, 0.0), 0.5, "hop"),
        ((0.0, 0.4), 0.5, "hop"),
        ((0.5, 0.3), 0.36, "skip"),
        ((0.2, 0.2), 0.26, "skip"),
    ],
)
def test_gaits_are_named_by_their_rules(synthetic, duty, phase, name):
    assert measure_gait(synthetic(duty, phase)).gait == name


def test_landings_on_both_sides_of_the_stride_s_start_average_to_its_start(synthetic):
    shares = synthetic((0.4, 0)).contact_shares
    for stride in range(1, 11):
        landing = 5 + stride * PERIOD + (2 if stride % 2 else -2)
        shares[landing : landing + 20, 1] = 1
    phase = measure_gait(synthetic(contact_shares=shares)).relative_phase
    assert min(phase, 1 - phase) < 0.05


def test_scuffs_by_both_feet_and_missed_contacts_change_no_stride(synthetic):
    shares = synthetic((0.3, 0.3)).contact_shares
    for stride in range(11):
        shares[stride * PERIOD + np.arange(33, 37), 0] = 1
        shares[stride * PERIOD + np.arange(8, 12), 1] = 1
    scuffing = measure_gait(synthetic(contact_shares=shares))
    assert (scuffing.gait, scuffing.cadence) == ("run", pytest.approx(120, abs=1))
    shares[150:260] = 0
    for gait in (scuffing, measure_gait(synthetic(contact_shares=shares))):
        assert (gait.stride_time, gait.relative_phase) == pytest.approx((1, 0.5), abs=0.02)


def test_a_bounce_is_no_landing():
    down = np.array([0, 1, 0, 0, 1, 0, 0, 0, 1, 1, 1, 0], bool)
    assert landings(down, 0.02).tolist() == [1, 8]


def test_feet_that_land_at_different_rates_give_one_stride_and_a_note(synthetic):
    shares = np.column_stack([FRAME % 25 < 10, FRAME % 50 < 8]).astype(float)
    gait = measure_gait(synthetic(contact_shares=shares))
    assert gait.stride_time == pytest.approx(1, abs=0.01) and gait.gait == "skip"
    assert "foot 1 120 times a minute, and foot 2 60" in gait.notes[0]


def test_strides_follow_a_changing_pace(synthetic):
    gait = measure_gait(synthetic(cycles=np.cumsum(np.linspace(1 / 60, 1 / 40, FRAMES))))
    true = np.diff(np.interp(range(1, 12), np.cumsum(np.linspace(1 / 60, 1 / 40, FRAMES)), FRAME))
    assert gait.stride_variability == pytest.approx(true.std() / true.mean(), abs=0.02)


def test_only_upright_travel_is_measured_and_the_rest_is_named(synthetic):
    stuck = measure_gait(synthetic(speed=np.where(FRAME < 350, 2.0, 0)))
    assert stuck.speed == pytest.approx(2) and stuck.measured[-1][1] < 7
    assert stuck.notes == ["Left out: stuck from 6.8 s."]
    poses = np.zeros((FRAMES, 5, 3))
    poses[150:, 0, 2] = 3
    flipped = measure_gait(synthetic(poses=poses))
    assert (flipped.summary, flipped.speed) == ("On its back, no gait", None)


def test_motion_without_a_cycle_is_not_named(synthetic):
    for seed in range(20):
        noise = np.random.default_rng(seed).normal(size=(FRAMES, 4))
        gait = measure_gait(synthetic(angles=signal.lfilter([0.1], [1, -0.9], noise, axis=0)))
        assert (gait.summary, gait.stride_length) == ("No steady gait", None)
        assert gait.speed == pytest.approx(2)


def test_one_leg_kept_in_front_does_not_alternate(synthetic):
    assert measure_gait(synthetic(lead=0.6)).alternates
    assert not measure_gait(synthetic(lead=0.7)).alternates


def test_the_spread_of_the_legs_is_the_angle_between_the_thighs(example_episode):
    between = example_episode.poses[:, 1, 2] - example_episode.poses[:, 3, 2]
    paid_for = leg_spread(example_episode.observations)
    np.testing.assert_allclose(paid_for, between, atol=1e-5)
    assert np.abs(example_episode.leg_spread - between).mean() < 0.01  # joints stretch a little


def test_the_stride_cycle_of_a_periodic_gait_has_no_spread(synthetic):
    episode = synthetic()
    cycles = over_cycle(episode.angles, find_strides(episode).bounds)
    assert cycles.std(0).max() < 0.01 and np.ptp(cycles.mean(0)[:, 0]) == pytest.approx(0.8, 0.01)


def test_a_robot_that_goes_nowhere_has_no_gait_and_no_nan(synthetic):
    limp = walkerlab.record(lambda _: np.zeros(4))
    for episode in (limp, synthetic(speed=0), walkerlab.record(lambda _: [0] * 4, max_steps=1)):
        gait = measure_gait(episode)
        assert (gait.gait, gait.summary, gait.speed) == ("none", "No gait", None)
        json.dumps(gait.model_dump(), allow_nan=False)


def period_by_spectrum(episode):
    """Independent of the product: the strongest frequency of the difference of the hips."""
    first, second = episode.angles[:, [joint.is_hip for joint in episode.setup.robot.joints]].T
    rate, settled = 1 / episode.setup.dt, slice(len(episode) // 10, None)
    frequencies, power = signal.periodogram((first - second)[settled], rate, nfft=2**14)
    return 1 / frequencies[np.where(frequencies > 0.3, power, 0).argmax()]


def period_by_counting(episode):
    """Also independent: how often the first hip passes the second."""
    ahead = episode.angles[:, 0] - episode.angles[:, 2]
    time, side = episode.time[np.abs(ahead) > 0.2], np.sign(ahead[np.abs(ahead) > 0.2])
    return np.diff(time[1:][np.diff(side) > 0]).mean()


@pytest.mark.parametrize("name", sorted(path.name for path in EXAMPLES.glob("[!m]*")))
def test_each_examples_stride_is_its_joints_period_on_ten_terrains(name):
    policy, named = walkerlab.load_policy(name), 0
    for terrain in range(10):
        gait = measure_gait(episode := walkerlab.record(policy, seed=terrain))
        if gait.gait == "none":
            continue
        named += 1
        assert sum(gait.duty_factor) == pytest.approx(1 + gait.double_support - gait.flight)
        assert gait.stride_length == pytest.approx(abs(gait.speed) * gait.stride_time)
        if name == "walker-moon":  # whose leaps are too uneven for a single frequency
            assert gait.stride_time == pytest.approx(period_by_counting(episode), rel=0.2)
        elif policy.world.task != "hardcore":  # whose obstacles leave no single frequency
            assert gait.stride_time == pytest.approx(period_by_spectrum(episode), rel=0.1)
    assert named >= (3 if policy.world.task == "hardcore" else 8)  # obstacles break its rhythm


def test_the_champions_run():
    cheetah = walkerlab.record(walkerlab.load_policy("cheetah-champion"))
    gait = measure_gait(cheetah)
    assert gait.flight > 0.85 and max(gait.duty_factor) < 0.06
    metres = cheetah.poses[-1, 0, 0] - cheetah.poses[0, 0, 0]
    steps = len(landings(cheetah.contacts[:, 0], 0.05))  # of the back foot, which never misses
    assert (gait.stride_length, gait.stride_time) == pytest.approx(
        (metres / steps, cheetah.duration / steps), rel=0.04
    )
    gait = measure_gait(walkerlab.record(walkerlab.load_policy("walker-champion"), seed=1))
    assert gait.gait == "run"
    assert (gait.stride_length, gait.stride_time) == pytest.approx((5.5, 1.04), rel=0.05)


def test_a_student_gets_the_same_numbers_from_the_downloaded_files(example_episode):
    table = pd.read_csv(io.BytesIO(files.csv_of(example_episode)))
    gait = json.loads(files.gait_of(example_episode))
    first, last = gait["measured"][0][0], gait["measured"][-1][1]
    rows = table[(table["time"] > first) & (table["time"] <= last)]
    distance = np.diff(table.set_index("time").loc[[first, last], "centre_x"])[0]
    power = rows.filter(regex="^torque_").to_numpy() * rows.filter(regex="^speed_").to_numpy()
    work = power.clip(0).sum() * 0.02
    assert gait["speed"] == pytest.approx(distance / (last - first))
    assert gait["stride_length"] == pytest.approx(distance / len(gait["measured"]))
    assert gait["duty_factor"] == pytest.approx(rows.filter(regex="^contact_share").mean().tolist())
    assert gait["cost_of_transport"] == pytest.approx(
        work / gait["mass"] / gait["gravity"] / distance
    )


def test_format_1_episodes_open_and_give_true_strides():
    walker = walkerlab.Episode.load(FIXTURES / "format-1-walker-episode.safetensors")
    assert len(walker) == 260 and measure_gait(walker).stride_time == pytest.approx(0.7, abs=0.07)
    cheetah = walkerlab.Episode.load(FIXTURES / "format-1-cheetah-episode.safetensors")
    for episode in (cheetah, walkerlab.Episode.from_bytes(cheetah.to_bytes())):
        gait = measure_gait(episode)
        assert episode.outcome == "ran its time" and "missed most" in gait.notes[0]
        assert gait.stride_time == pytest.approx(0.3, abs=0.03) and gait.symmetry is None


def test_the_natural_walker_alternates_its_legs():
    policy = walkerlab.load_policy("walker-natural")
    shares = [measure_gait(walkerlab.record(policy, seed=s)).alternating_share for s in range(3)]
    assert np.median(shares) == 1
