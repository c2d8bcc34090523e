"""What the Train page's settings are called in its address, and links that fill them in."""

from walkerlab.runs.run import Run
from walkerlab.settings import ABOUT, Settings, World
from walkerlab.training.parents import settings_after

OF_THE_WORLD = [name for name in ABOUT if name in World.model_fields and name != "task"]


def preset_key(task: str, algo: str) -> str:
    return f"{_prefix(task)}{algo}-preset"


def key_of(base: Settings, name: str) -> str:
    if name in OF_THE_WORLD:  # which stays when the algorithm changes
        return f"world-{name}"
    return f"{_prefix(base.task)}{base.algo}-{base.preset}-{name}"


def link_to(world: World, parent: Run | None = None) -> dict[str, str]:
    """The choices that open the form in a world of the walker task."""
    first = dict(settings_after(parent, task="walker").world if parent else World())
    link = {f"world-{name}": str(value) for name, value in world if value != first[name]}
    return link | ({"parent": parent.id} if parent else {"task": "walker"})


def link_to_settings(settings: Settings) -> dict[str, str]:
    """The choices that open the form with just these settings."""
    s, first = settings, settings.of_preset()
    link: dict[str, str] = {
        "task": s.task,
        "algo": s.algo,
        preset_key(s.task, s.algo): s.preset,
    }
    link |= {"seed": str(s.seed), key_of(s, "budget-unit"): "steps"}
    link[key_of(s, "budget-steps")] = str(s.steps)
    changed = [
        n for n, v in s.used().items() if v != getattr(first, n) and n not in ("seed", "steps")
    ]
    return link | {key_of(s, name): str(getattr(s, name)) for name in changed}


def _prefix(task: str) -> str:
    return "" if task == "walker" else f"{task}-"
