"""Numbering episodes by their start.

Robots train side by side, and the log lists episodes as they end. Short falls end first, so in
that order they crowd the beginning of a curve.
"""

from typing import TYPE_CHECKING

import numpy as np

from walkerlab.settings import Settings

if TYPE_CHECKING:
    import pandas as pd


def by_start(log: "pd.DataFrame", settings: Settings) -> "pd.DataFrame":
    """The episodes log reordered and renumbered, up to the first episode that has not ended.

    Of those begun after that one, only the short are in the log, and they would bend the curve.
    """
    steps, lengths = log["steps"].to_numpy(), log["length"].to_numpy()
    # All robots decide together, but one whose episode ends rests until the next decision.
    rested = np.cumsum(-lengths % settings.action_repeat)
    rested = rested[np.searchsorted(steps, steps, "right") - 1]
    ends = (steps + rested) // (settings.envs * settings.action_repeat)
    starts = ends + lengths // -settings.action_repeat
    order = np.argsort(starts, kind="stable")
    starts = starts[order]
    begun = settings.envs + np.searchsorted(ends, starts, "right")
    all_ended = np.flatnonzero(np.searchsorted(starts, starts, "right") >= begun)
    count = all_ended[-1] + 1 if len(all_ended) else 0
    return log.iloc[order[:count]].assign(episodes=np.arange(1, count + 1))
