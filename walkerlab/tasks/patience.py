"""Noticing the robots that get nowhere, so that training spends little time on them."""

import numpy as np

from walkerlab.episode import Array
from walkerlab.settings import World
from walkerlab.settings.formula import parse_formula
from walkerlab.settings.quantities import at_rest
from walkerlab.simulation.simulator import Moved

HEADWAY = 1.0  # progress reward that renews a robot's patience: about a quarter of a metre
NEVER_CUT = 0.25  # the share of the robots, under a goal: standing still may be what it asks for


class Patience:
    """A robot has stalled if it has not moved forward for `limit` steps."""

    def __init__(self, limit: float, robots: int) -> None:
        self.limit, self.headway, self.waited = limit, np.zeros(robots), np.zeros(robots)

    def has_run_out(self, moved: Moved) -> Array:
        self.waited += moved.steps
        self.renew(self._has_advanced(moved))
        return self.waited >= self.limit

    def renew(self, robots: Array) -> None:
        self.headway[robots] = self.waited[robots] = 0

    def _has_advanced(self, moved: Moved) -> Array:
        self.headway += moved.reward_parts[:, 0]
        return self.headway >= HEADWAY


class GoalPatience(Patience):
    """A robot has stalled if `limit` steps paid it no more than standing still would have."""

    def __init__(self, limit: float, world: World, generators: list[np.random.Generator]) -> None:
        super().__init__(limit, len(generators))
        self.resting_pay = parse_formula(world.reward).terms(at_rest(world.leg_length)).sum()
        self.is_never_cut = np.array([random.random() < NEVER_CUT for random in generators])

    def _has_advanced(self, moved: Moved) -> Array:
        self.headway += moved.reward_parts.sum(1) - self.resting_pay * moved.steps
        return self.is_never_cut | ((self.waited >= self.limit) & (self.headway > 0))
