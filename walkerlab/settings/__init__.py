"""A run is a world, an algorithm, its shaping and a budget. Users see one list of names."""

from walkerlab.settings.algorithm import Algorithm
from walkerlab.settings.budget import BUDGETS
from walkerlab.settings.names import meant_by, unknown
from walkerlab.settings.resolution import ABOUT, Settings, allowed, choices, value_type, world_of
from walkerlab.settings.shaping import Shaping
from walkerlab.settings.world import World

__all__ = [
    "ABOUT",
    "BUDGETS",
    "Algorithm",
    "Settings",
    "Shaping",
    "World",
    "allowed",
    "choices",
    "meant_by",
    "unknown",
    "value_type",
    "world_of",
]
