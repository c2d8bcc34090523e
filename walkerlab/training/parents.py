"""Starting a run from another run's best actor."""

from typing import Any

from walkerlab.errors import SettingsError
from walkerlab.runs.run import Run
from walkerlab.settings import Settings
from walkerlab.settings.about import BUILT_IN
from walkerlab.tasks import get_task


def settings_after(parent: Run, **given: Any) -> Settings:
    """Settings in which whatever is not given suits the parent's actor, and its world."""
    old = parent.settings
    given = {name: value for name, value in given.items() if value is not None}
    if given.setdefault("task", old.task) == old.task:
        given = old.world.departures() | given
    width = max(Settings(**given).actor_width, old.actor_width)
    suited: dict[str, Any] = {"actor_layers": old.actor_layers, "action_repeat": old.action_repeat}
    suited |= {"activation": old.activation, "actor_width": width}
    if Settings(**given).uses("squash_mean"):
        suited["squash_mean"] = old.squash_mean
    return Settings(**suited | given)


def same_robot(parent: Run, task: str) -> bool:
    return get_task(parent.settings.task).joint_names == get_task(task).joint_names


def refuse_misfit(parent: Run, settings: Settings) -> None:
    old = parent.settings
    if not {old.algo, settings.algo} <= {*BUILT_IN}:
        raise SettingsError("Only the lab's own algorithms can be a parent, or start from one.")
    if not same_robot(parent, settings.task):
        raise SettingsError(
            f"{parent.name} was trained on the {old.task} task, whose robot is not that of "
            f"the {settings.task} task."
        )
    for name in ("actor_layers", "activation", "squash_mean"):
        if (wanted := getattr(old, name)) != (found := getattr(settings, name)):
            only_ppo = "" if settings.uses(name) else " Only PPO has that setting."
            raise SettingsError(
                f"{name} must be {wanted} to start from {parent.name}, not {found}.{only_ppo}",
                (name,),
            )
    if settings.actor_width < old.actor_width:
        raise SettingsError(
            f"actor_width must be at least {old.actor_width} to start from {parent.name}, "
            f"not {settings.actor_width}.",
            ("actor_width",),
        )
