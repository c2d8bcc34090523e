"""A run is a world, a goal, an algorithm and a budget. Users see them as one list of names."""

from walkerlab.settings.algorithm import Algorithm
from walkerlab.settings.budget import BUDGETS
from walkerlab.settings.goal import Goal
from walkerlab.settings.names import meant_by, unknown
from walkerlab.settings.resolution import ABOUT, Settings, allowed, choices, value_type, world_of
from walkerlab.settings.world import World

__all__ = [
    "ABOUT",
    "BUDGETS",
    "Algorithm",
    "Goal",
    "Settings",
    "World",
    "allowed",
    "choices",
    "meant_by",
    "unknown",
    "value_type",
    "world_of",
]
