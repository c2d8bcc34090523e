"""Finding strides in the joints' own cycle.

Contacts play no part in counting them, so a scuff or a missed sample cannot split or join strides.
They only say where in the cycle a stride begins.
"""

from dataclasses import dataclass

import numpy as np

from walkerlab.episode import Array, Episode
from walkerlab.gait.travel import spans, stretches

LONGEST_SECONDS = 4.0  # of a stride
NEARLY_AS_HIGH = 0.8  # a period's multiples repeat about as well as it does
FEWEST_STRIDES = 3
LEAST_REGULARITY, MOST_VARIABILITY = 0.4, 0.3
CLEARLY = 0.15  # more regular
POINTS = 101  # in a stride, from 0 to 100%


@dataclass(frozen=True, eq=False)
class Strides:
    bounds: Array  # [stride, (first frame, first frame of the next)], with fractions
    foot: int  # whose landing begins each
    regularity: float  # the share of the joints' motion that the mean stride accounts for

    def __len__(self) -> int:
        return len(self.bounds)

    @property
    def variability(self) -> float:
        frames = np.diff(self.bounds)
        return float(frames.std() / frames.mean())

    @property
    def is_steady(self) -> bool:
        return self.regularity >= LEAST_REGULARITY and self.variability <= MOST_VARIABILITY


def find_strides(episode: Episode) -> Strides | None:
    """Whole strides of upright travel, or None if the joints have no steady cycle."""
    travel, dt = stretches(episode), episode.setup.dt
    motions = [_without_drift(episode.angles[first:end], dt) for first, end in travel]
    best, longest = None, round(LONGEST_SECONDS / dt)
    for period in likely_periods(motions, longest):
        if period > longest:
            continue
        strides = _strides_of(episode, travel, cycle_phases(motions, period), period)
        # An uneven gait may seem to repeat best after two strides, so shorter ones are tried too.
        if (
            strides
            and strides.is_steady
            and (not best or strides.regularity > best.regularity + CLEARLY)
        ):
            best, longest = strides, period
    return best


def likely_periods(motions: list[Array], longest: int) -> list[int]:
    """Lags, in frames, at which motions [frame, joint] come back to themselves. Likeliest first."""
    lags = range(min(longest, max(map(len, motions), default=0) // 2))
    likeness = np.array([sum(np.vdot(m[lag:], m[: len(m[lag:])]) for m in motions) for lag in lags])
    before, now, after = likeness[:-2], likeness[1:-1], likeness[2:]
    peaks = np.flatnonzero((before < now) & (now >= after) & (now > 0)) + 1
    # Of the peaks that are nearly the highest, the shortest lag is the period and the rest repeats.
    heights = np.minimum(likeness[peaks], NEARLY_AS_HIGH * likeness[peaks].max(initial=0))
    return list(peaks[np.argsort(-heights, kind="stable")])


def cycle_phases(motions: list[Array], period: int) -> list[Array]:
    """How many cycles each motion has made by each frame.

    Each joint is matched with two periods of a wave, which follows strides as they lengthen and
    shorten. The joints are then blended in the way that adds up their waves most strongly.
    """
    time = np.arange(-period, period + 1)
    wave = np.hanning(len(time)) * np.exp(2j * np.pi * time / period)
    matches = [
        np.column_stack([np.convolve(joint, wave)[period:-period] for joint in motion.T])
        for motion in motions
    ]
    blend = np.linalg.svd(np.vstack(matches), full_matrices=False).Vh[0].conj()
    cycles = [np.unwrap(np.angle(match @ blend)) / (2 * np.pi) for match in matches]
    return [np.maximum.accumulate(count) for count in cycles]


def over_cycle(values: Array, bounds: Array) -> Array:
    """Values [frame, column] stretched to [stride, point, column], 0 to 100% of each stride."""
    frames = np.linspace(bounds[:, 0], bounds[:, 1], POINTS, axis=1)
    return np.stack([np.interp(frames, np.arange(len(values)), column) for column in values.T], -1)


def main_contact(down: Array) -> Array:
    """When in the stride a foot is usually down, without its scuffs. `down` is how often it is."""
    down = down[:-1]  # 100% is 0% again
    points = np.roll(np.arange(len(down)), -down.argmin())  # so that no contact crosses the ends
    contacts = spans(down[points] > (down.min() + down.max()) / 2)
    first, end = max(contacts, key=lambda span: down[points[slice(*span)]].sum(), default=(0, 0))
    return np.isin(np.arange(len(down)), points[first:end])


def landing(contact: Array) -> float:
    """The share of the stride at which a main contact begins."""
    return float((contact & ~np.roll(contact, 1)).argmax() / len(contact))


def _strides_of(
    episode: Episode, travel: Array, phases: list[Array], period: int
) -> Strides | None:
    if not len(cycles := _whole_cycles(travel, phases, 0, period)):
        return None
    down = over_cycle(episode.contact_shares, cycles).mean(0)
    foot = 0 if np.ptp(down[:, 0]) else 1
    bounds = _whole_cycles(travel, phases, landing(main_contact(down[:, foot])), period)
    if len(bounds) < FEWEST_STRIDES:
        return None
    angles = over_cycle(episode.angles, bounds)
    angles -= angles.mean(1, keepdims=True)
    regularity = 1 - angles.var(0, ddof=1).mean() / np.square(angles).mean()
    return Strides(bounds, foot, float(regularity))


def _without_drift(angles: Array, dt: float) -> Array:
    """Less their mean over the seconds around each frame: posture changes with the ground."""
    window = np.hanning(round(LONGEST_SECONDS / dt) | 1)

    def blurred(values: Array) -> Array:
        return np.convolve(values, window)[len(window) // 2 :][: len(values)]

    weights = blurred(np.ones(len(angles)))
    return angles - np.column_stack([blurred(joint) / weights for joint in angles.T])


def _whole_cycles(travel: Array, phases: list[Array], begin: float, period: int) -> Array:
    """Each from phase `begin`. The first of a stretch starts from standing, and is dropped."""
    bounds = []
    for (first, end), phase in zip(travel, phases, strict=True):
        settled = phase[min(period, len(phase) - 1)]
        counts = np.arange(np.ceil(settled - begin), phase[-1] - begin) + begin
        frames = np.interp(counts, phase, np.arange(first, end))
        bounds.append(np.column_stack([frames[:-1], frames[1:]]))
    return np.vstack(bounds)
