"""Intervals and comparisons across seeds. Every interval is a 95% one."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from walkerlab.episode import Array

FEWEST_SEEDS = 3  # with fewer, no interval is given
UPPER_TAIL = 0.975


class Estimate(NamedTuple):
    value: float
    low: float = np.nan
    high: float = np.nan

    def within(self, least: float, most: float) -> "Estimate":
        return Estimate(*np.clip(self, least, most).tolist())

    def shown(self, pattern: str = ".0f") -> str:
        if np.isnan(self.value):
            return "–"
        # Seeds that all agree give an interval of no width, which would claim a false certainty.
        if not self.high - self.low > 1e-9:
            return format(self.value, pattern)
        return f"{self.value:{pattern}} ({self.low:{pattern}} to {self.high:{pattern}})"


def mean_band(values: Array) -> tuple[Array, Array, Array]:
    """The mean of values [seed, ...] and its t interval, which is NaN for few seeds."""
    mean = values.mean(0)
    if len(values) < FEWEST_SEEDS:
        return mean, mean * np.nan, mean * np.nan
    margin = _t(len(values) - 1) * values.std(0, ddof=1) / np.sqrt(len(values))
    return mean, mean - margin, mean + margin


def mean_of(values: ArrayLike) -> Estimate:
    sample = np.asarray(values, float)
    return Estimate(*map(float, mean_band(sample))) if len(sample) else Estimate(np.nan)


def chance_of_beating(first: ArrayLike, second: ArrayLike) -> Estimate:
    """The probability that a seed of `first` scores above a seed of `second`; ties count half.

    The pairs share seeds, so they are worth no more than the smaller group's number of tosses of
    a coin. The interval is Clopper and Pearson's for that many.
    """
    from scipy.special import betaincinv  # slow to import

    wins = (np.sign(np.subtract.outer(np.asarray(first), np.asarray(second))) + 1) / 2
    share, seeds = float(wins.mean()), min(wins.shape)
    if seeds < FEWEST_SEEDS:
        return Estimate(share)
    won, lost = seeds * share, seeds * (1 - share)
    low = betaincinv(won, lost + 1, 1 - UPPER_TAIL) if won else 0
    high = betaincinv(won + 1, lost, UPPER_TAIL) if lost else 1
    return Estimate(share, float(low), float(high))


def lead(first: ArrayLike, second: ArrayLike | float) -> Estimate:
    """How far the mean of `first` is above that of `second`, or a fixed number, by Welch's t."""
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
    margin = float(_t(freedom) * np.sqrt(variances.sum()))
    return Estimate(gap, gap - margin, gap + margin)


def _t(freedom: float) -> float:
    from scipy.special import stdtrit  # slow to import, and only intervals need it

    return float(stdtrit(freedom, UPPER_TAIL))
