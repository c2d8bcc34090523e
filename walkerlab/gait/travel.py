"""Which parts of an episode are travel. A gait is measured over those alone."""

import numpy as np

from walkerlab.episode import Array, Episode

WINDOW_SECONDS = 1.0  # over which headway is judged, so that the sway of a stride does not count
SLOWEST = 0.15  # leg lengths a second; any slower is marking time
SHORTEST_SECONDS = 2.0  # of a stretch of travel
FALL_SECONDS = 0.5  # at the end of an episode that ends in a fall


def spans(flags: Array) -> Array:
    """[span, (first frame, frame after the last)] of each unbroken run of True."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def on_back(episode: Episode) -> Array:
    return np.cos(episode.poses[:, 0, 2]) < 0


def stuck(episode: Episode) -> Array:
    """Frames in any second that made no headway."""
    frames = round(WINDOW_SECONDS / episode.setup.dt)
    x, least = episode.centre_of_mass[:, 0], SLOWEST * episode.setup.robot.leg_length
    if len(x) <= frames:
        return np.zeros(len(x), bool)
    is_slow = np.abs(x[frames:] - x[:-frames]) < least * WINDOW_SECONDS
    return np.convolve(is_slow, np.ones(frames + 1)) > 0


def stretches(episode: Episode) -> Array:
    """The spans in which the robot travels upright."""
    travelling, dt = ~on_back(episode) & ~stuck(episode), episode.setup.dt
    if episode.outcome == "fell":
        travelling[-round(FALL_SECONDS / dt) :] = False
    found = spans(travelling)
    return found[np.diff(found)[:, 0] * dt >= SHORTEST_SECONDS]


def left_out(episode: Episode) -> list[str]:
    """What was not travel, in words."""
    upside_down, dt = on_back(episode), episode.setup.dt
    reasons = {"on its back": upside_down, "stuck": stuck(episode) & ~upside_down}
    notes = []
    for reason, flags in reasons.items():
        found = spans(flags)
        if len(found) and found[-1, 1] == len(flags):
            (since, _), found = found[-1], found[:-1]
            notes.append(f"{reason} from {since * dt:.1f} s")
        if len(found):
            notes.append(f"{reason} for {np.diff(found).sum() * dt:.1f} s along the way")
    if episode.outcome == "fell":
        notes.append(f"the fall at {episode.duration:.1f} s")
    return notes
