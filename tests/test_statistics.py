import numpy as np
import pandas as pd
import pytest
from scipy import stats

from walkerlab.evaluation.scoring import Score
from walkerlab.studies import sources as s
from walkerlab.studies.claims import CLAIMS
from walkerlab.studies.results import measure_seed
from walkerlab.studies.statistics import chance_of_beating, lead, mean_band, mean_of

A, B = np.random.default_rng(1).normal([[300], [270]], [[20], [60]], (2, 12)).round()


@pytest.mark.parametrize("seeds", [3, 5, 12])
def test_the_statistics_agree_with_scipy(seeds):
    a, b = A[:seeds], B[: seeds + 2]
    assert mean_of(b)[1:] == pytest.approx(stats.ttest_1samp(b, 0).confidence_interval())
    welch = stats.ttest_ind(a, b, equal_var=False).confidence_interval()
    assert lead(a, b) == pytest.approx((a.mean() - b.mean(), *welch))
    assert lead(a, 250)[1:] == pytest.approx(stats.ttest_1samp(a - 250, 0).confidence_interval())
    wins = stats.mannwhitneyu(a, b).statistic
    assert chance_of_beating(a, b).value == pytest.approx(wins / (len(a) * len(b)))


@pytest.mark.parametrize("seeds", [3, 5, 10])
def test_a_means_interval_covers_95_in_100(seeds):
    _, low, high = mean_band(np.random.default_rng(seeds).normal(7, 3, (seeds, 20_000)))
    assert 0.93 <= np.mean((low <= 7) & (high >= 7)) <= 0.97


@pytest.mark.parametrize("seeds", [3, 5, 10])
@pytest.mark.parametrize("spread", [1, 4])
def test_the_probabilitys_interval_covers_at_least_93_in_100(seeds, spread):
    random = np.random.default_rng(seeds)
    for true in (0.5, 0.7, 0.85, 0.95, 0.99):
        gap = stats.norm.ppf(true) * np.hypot(1, spread)
        draws = random.normal([[gap], [0]], [[1], [spread]], (1000, 2, seeds))
        _, low, high = np.transpose([chance_of_beating(*pair) for pair in draws])
        assert np.mean((low <= true) & (true <= high)) >= 0.93


def test_a_band_is_the_interval_at_each_point():
    band = mean_band(np.column_stack([A, B]))
    np.testing.assert_allclose(np.transpose(band), [mean_of(A), mean_of(B)])


@pytest.mark.parametrize("seeds", [1, 2])
def test_too_few_seeds_give_no_interval(seeds):
    few = A[:seeds]
    for estimate in (mean_of(few), lead(few, B), lead(B, few), chance_of_beating(few, B)):
        assert np.isnan(estimate[1:]).all() and "to" not in estimate.shown()


def test_winning_every_pair_of_three_seeds_proves_little():
    assert chance_of_beating(A[:3] + 1000, B[:3]).shown(".0%") == "100% (29% to 100%)"
    assert mean_of([1, 1, 1]).shown() == "1"


def test_each_measure_of_a_seed():
    rewards = np.r_[np.full(100, -100.0), np.full(800, 25.0), np.full(100, 200.0)]
    outcomes = ["fell", "finished", "finished", "finished"]
    score = Score(
        first_seed=0, returns=[0, 280, 300, 320], outcomes=outcomes, speeds=[1, 3], on_back=[0, 0.5]
    )
    log = pd.DataFrame({"reward": rewards, "start": np.arange(1000)})
    assert measure_seed(log, score) == {
        "final": 200, "early": -100, "learning_time": 181, "score": 225,
        "typical": 290, "finished": 0.75, "survived": 0.75, "speed": 2, "on_back": 0.25,
    }  # fmt: skip
    assert measure_seed(log[:100], score)["learning_time"] == 100
    assert measure_seed(log.assign(start=log["start"][::-1].values), score)["early"] == 200


OTHERS = dict.fromkeys([s.EXPLORING, s.LESS_NOISE, s.FEWER_STEPS, s.REGULARISED], 2000)
NOISES = (s.LOW, s.MIDDLE, s.HIGH)


def noise(measure, *values):
    return {measure: dict(zip(NOISES, values, strict=True))}


# For each claim: the means that its source describes, then ways in which each part could be false.
WORLDS = {
    "P1": [{"final_at_equal": {s.MIDDLE: 150, s.DDPG: -100}}, {"final_at_equal": {s.DDPG: 250}}],
    "P2": [noise("final", 50, 150, 100), {"final": {s.LOW: 250}}, {"final": {s.HIGH: 250}}],
    "P3": [noise("early", -20, -80, -100), {"early": {s.MIDDLE: 50}}, {"early": {s.HIGH: 50}}],
    "P4": [noise("final", 50, 150, 100), {"final": {s.MIDDLE: 5}}, {"final": {s.HIGH: 5}}],
    "P5": [noise("learning_time", 900, 500, 1500), {"learning_time": {s.HIGH: 200}}],
    "P6": [
        {"finished": {s.MIDDLE: 0.9}, "typical": {s.MIDDLE: 274}},
        {"finished": {s.MIDDLE: 0.2}},
        {"typical": {s.MIDDLE: 200}},
    ],
    "C1": [
        {"on_back": {s.EXPLORING: 0.9}, "score": {s.EXPLORING: 1500, s.LESS_NOISE: 4000}},
        {"on_back": {s.EXPLORING: 0.1}},
        {"score": {s.EXPLORING: 6000}},
    ],
    "C2": [
        {"on_back": {s.FEWER_STEPS: 0.1}, "speed": {s.EXPLORING: 2, s.FEWER_STEPS: 5}},
        {"on_back": {s.FEWER_STEPS: 0.9}},
        {"speed": {s.FEWER_STEPS: 1}},
    ],
    "C3": [
        {"on_back": {s.TOGETHER: 0.1}, "score": OTHERS | {s.TOGETHER: 5000}},
        {"on_back": {s.TOGETHER: 0.9}},
        *({"score": {other: 7000}} for other in OTHERS),
    ],
}


def seeds_around(world, spread, change=None, seeds=5):
    measures = {}
    for measure, means in world.items():
        for group, mean in (means | (change or {}).get(measure, {})).items():
            scatter = 1 + spread * np.linspace(-1, 1, seeds)
            measures.setdefault(group, {})[measure] = mean * scatter
    return measures


@pytest.mark.parametrize("claim", [*CLAIMS["paper"], *CLAIMS["cheetah"]], ids=lambda c: c.name)
def test_each_verdict_rule_passes_fails_and_stays_open(claim):
    world, *falsehoods = WORLDS[claim.name]
    assert claim.verdict(seeds_around(world, 0.02)) == "holds"
    for change in falsehoods:
        assert claim.verdict(seeds_around(world, 0.02, change)) == "does not hold"
    for unclear in (seeds_around(world, 10), seeds_around(world, 0.02, seeds=2), {}):
        assert claim.verdict(unclear) == "inconclusive"
