"""Counting the times that a foot lands."""

import numpy as np

from walkerlab.episode import Array
from walkerlab.gait.travel import spans

LONGEST_BOUNCE = 0.045  # seconds; so short a gap does not end a contact
# A contact is a scuff, and no step, if it is brief both in seconds and beside that foot's others.
SCUFF_SECONDS, SCUFF_SHARE = 0.13, 0.4


def landings(down: Array, dt: float) -> Array:
    """The frames at which one foot's steps begin."""
    contacts = spans(down)
    if not len(contacts):
        return contacts[:, 0]
    is_swing = (contacts[1:, 0] - contacts[:-1, 1]) * dt > LONGEST_BOUNCE
    firsts, ends = contacts[np.r_[True, is_swing], 0], contacts[np.r_[is_swing, True], 1]
    lengths = ends - firsts
    usual = np.percentile(lengths, 75, method="lower")
    return firsts[lengths >= min(SCUFF_SECONDS / dt, SCUFF_SHARE * usual)]
