"""Finding strides in a record of contacts."""

from itertools import pairwise

import numpy as np

from walkerlab.episode import Array, Episode

SHORTEST_SWING = 3  # frames; a shorter gap in a contact is a bounce
FEWEST_STRIDES = 2  # after the first, which starts from standing and is dropped
SHORTEST_STRIDE = 0.1  # leg lengths; less is tapping on the spot


def spans(flags: Array) -> Array:
    """[span, (first frame, frame after the last)] of each unbroken run of True."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def stance(contacts: Array) -> Array:
    """Contacts [frame, foot] with their short gaps closed."""
    merged = contacts.copy()
    for foot in merged.T:
        for (_, lifted), (landed, _) in pairwise(spans(foot)):
            if landed - lifted < SHORTEST_SWING:
                foot[lifted:landed] = True
    return merged


def touchdowns(foot: Array) -> Array:
    landings = spans(foot)[:, 0]
    return landings[landings > 0]


def stride_bounds(episode: Episode) -> tuple[int, Array] | None:
    """The foot that marks the strides, and the frames between them. None without a gait.

    A foot that scuffs the ground in mid-swing would split its strides, so the steadier one marks.
    """
    x, shortest = episode.centre_of_mass[:, 0], SHORTEST_STRIDE * episode.setup.robot.leg_length
    candidates = []
    for index, foot in enumerate(stance(episode.contacts).T):
        bounds = touchdowns(foot)[1:]
        if len(bounds) > FEWEST_STRIDES and abs(np.diff(x[bounds]).mean()) >= shortest:
            candidates.append((index, bounds))
    return min(candidates, key=lambda found: variation(np.diff(found[1])), default=None)


def variation(values: Array) -> float:
    return float(values.std() / values.mean())


def over_cycle(values: Array, bounds: Array, points: int = 51) -> Array:
    """Values [frame, column] stretched to [stride, point, column], 0 to 100% of each stride."""
    frames = np.linspace(bounds[:-1], bounds[1:], points, axis=1)
    return np.stack([np.interp(frames, np.arange(len(values)), column) for column in values.T], -1)
