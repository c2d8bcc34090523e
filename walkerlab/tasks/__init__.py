"""The robots in their worlds."""

from functools import lru_cache
from typing import TYPE_CHECKING, Any

from walkerlab.episode import Array
from walkerlab.settings import World, world_of
from walkerlab.tasks.cheetah import Cheetah
from walkerlab.tasks.task import Task
from walkerlab.tasks.walker import Walker

if TYPE_CHECKING:
    import gymnasium

__all__ = ["Task", "get_task", "make_env"]


@lru_cache(maxsize=256)
def get_task(world: World | str) -> Task:
    """A task's name stands for its standard world."""
    if isinstance(world, str):
        world = world_of(task=world)
    return Cheetah(world) if world.task == "cheetah" else Walker(world)


def make_env(task: str = "walker", **world: Any) -> "gymnasium.Env[Array, Array]":
    """A Gymnasium environment, with any settings of the body and the ground."""
    return get_task(world_of(task=task, **world)).make_env()
