"""Intervals and comparisons across seeds. Every interval is a 95% one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from walkerlab.episode import Array

FEWEST_SEEDS = 3  # with fewer, no interval is given
RESAMPLES = 4000
TAILS = (2.5, 97.5)


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan

    def shown(self, pattern: str = ".0f") -> str:
        # Seeds that all agree give an interval of no width, which would claim a false certainty.
        interval = f" ({self.low:{pattern}} to {self.high:{pattern}})" * bool(
            self.high - self.low > 1e-9
        )
        return "–" if np.isnan(self.value) else f"{self.value:{pattern}}{interval}"


def mean_band(values: Array) -> tuple[Array, Array, Array]:
    """The mean of values [seed, ...] and its percentile bootstrap interval, NaN for few seeds."""
    mean = values.mean(0)
    if len(values) < FEWEST_SEEDS:
        return mean, mean * np.nan, mean * np.nan
    low, high = np.percentile(_resampled_shares(len(values), 0) @ values, TAILS, axis=0)
    return mean, low, high


def mean_of(values: ArrayLike) -> Estimate:
    sample = np.asarray(values, float)
    return Estimate(*map(float, mean_band(sample))) if len(sample) else Estimate(np.nan)


def chance_of_beating(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The probability that a seed of `first` scores above a seed of `second`; ties count half."""
    wins = (np.sign(np.subtract.outer(first, second)) + 1) / 2
    if min(wins.shape) < FEWEST_SEEDS:
        return Estimate(float(wins.mean()))
    rows, columns = _resampled_shares(wins.shape[0], 0), _resampled_shares(wins.shape[1], 1)
    return Estimate(float(wins.mean()), *np.percentile((rows @ wins * columns).sum(1), TAILS))


def lead(first: ArrayLike, second: ArrayLike | float) -> Estimate:
    """How far the mean of `first` is above that of `second`, or above a fixed number.

    Verdicts rest on this. It is Welch's t interval, as a bootstrap of few seeds is too narrow.
    """
    from scipy.special import stdtrit  # slow to import, and only verdicts need it

    samples = [np.asarray(sample, float) for sample in (first, second)]
    if not all(sample.size for sample in samples):
        return Estimate(np.nan)
    gap = float(samples[0].mean() - samples[1].mean())
    drawn = [sample for sample in samples if sample.ndim]
    sizes = np.array([len(sample) for sample in drawn])
    if sizes.min() < FEWEST_SEEDS:
        return Estimate(gap)
    variances = np.array([sample.var(ddof=1) for sample in drawn]) / sizes
    if not variances.any():
        return Estimate(gap, gap, gap)
    freedom = variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    margin = float(stdtrit(freedom, TAILS[1] / 100) * np.sqrt(variances.sum()))
    return Estimate(gap, gap - margin, gap + margin)


def _resampled_shares(seeds: int, stream: int) -> Array:
    """[resample, seed]: each seed's share of a resample. Fixed, so that a figure never changes."""
    generator = np.random.default_rng(stream)
    return generator.multinomial(seeds, np.full(seeds, 1 / seeds), RESAMPLES) / seeds
