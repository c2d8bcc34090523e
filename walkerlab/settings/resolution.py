"""A run's settings as one flat list of names, resolved from a preset and the user's changes."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ValidationError, model_serializer

from walkerlab.errors import SettingsError
from walkerlab.presets import PRESETS, for_other_worlds
from walkerlab.presets.common import EPISODE_STEPS
from walkerlab.presets.own import OWN_AGENT
from walkerlab.settings.about import ADOPTED, BUILT_IN, OWN, About, Part, setting
from walkerlab.settings.algorithm import Algorithm
from walkerlab.settings.budget import BUDGETS, Budget
from walkerlab.settings.code import AGENT, FUNCTIONS, defined_in, read_code
from walkerlab.settings.formula import parse_formula
from walkerlab.settings.names import unknown
from walkerlab.settings.shaping import Shaping
from walkerlab.settings.world import World

GROUPS = (
    *("Run", "Budget", "Noise", "Simulation", "Reward", "Networks", "Learning", "TD3's changes"),
    *("Body", "Ground", "Goal", "Disturbances", "Checks", "Machine"),
)
KNOWN_OF_ADOPTED = {*World.model_fields, "algo", "steps", "action_repeat"}


class Settings(Shaping, Budget, Algorithm, World):
    """The preset's values, overridden by the keywords given. Each part is also an attribute."""

    # fmt: off
    preset: Literal["quick", "best", "paper", "textbook"] = setting(
        "quick", "Run", "Preset", "Gives a value to each setting that you do not set.",
        algo=BUILT_IN)
    # fmt: on

    def __init__(self, /, **given: Any) -> None:
        given = _tidied(given)
        super().__init__(**_with_preset(given))
        self._refuse_ignored(given)
        self.refuse_conflicts()

    @classmethod
    def idle_among(cls, given: Mapping[str, Any]) -> set[str]:
        """Those of these settings that the others would leave without effect."""
        settings = _checked(_with_preset(_tidied(given)))
        return {name for name in given if settings._unmet_need(name)}

    @classmethod
    def stored(cls, values: Mapping[str, Any]) -> "Settings":
        """Settings as a run saved them: today's presets must not fill any gap."""
        settings = _checked(values)
        if sum(map(settings.uses, BUDGETS)) != 1:
            raise SettingsError(f"The settings must have one of {_either(BUDGETS)}.")
        return settings

    def uses(self, name: str) -> bool:
        """Whether the setting has any effect on this run."""
        return getattr(self, name) is not None and self.could_use(name)

    def could_use(self, name: str) -> bool:
        return self._unmet_need(name) is None

    @model_serializer
    def used(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ABOUT if self.uses(name)}

    def departures(self) -> dict[str, Any]:
        return {name: value for name, value in super().departures().items() if self.uses(name)}

    def changed(self, **changes: Any) -> "Settings":
        """A copy with changes, less the settings that those changes leave without effect."""
        trial = self.model_copy(
            update=(dict.fromkeys(BUDGETS) if changes.keys() & BUDGETS else {}) | changes
        )
        kept = {name: value for name, value in self.used().items() if trial.uses(name)}
        if _tells_legs_apart(_checked({"reward": trial.reward or ""}).reward):
            kept.pop("mirror", None)
        return Settings(**kept | changes)

    def of_preset(self) -> "Settings":
        if self.algo == OWN:
            return Settings(task=self.task, code=self.code)
        return Settings(task=self.task, algo=self.algo, preset=self.preset)

    @property
    def world(self) -> World:
        return self._part(World)

    @property
    def shaping(self) -> Shaping:
        return self._part(Shaping)

    @property
    def algorithm(self) -> Algorithm:
        return self._part(Algorithm)

    @property
    def paid(self) -> str:
        """What the learner is paid, as a formula for people."""
        formula = self.reward or self.weighted_reward()
        if self.task == "cheetah":  # whose reward has two parts
            formula = " + ".join(t for t in formula.split(" + ") if t not in ("posture", "fall"))
        scaled = formula if self.reward_scale == 1 else f"{self.reward_scale:g} * ({formula})"
        return scaled.replace(" * ", " × ")

    @property
    def limit(self) -> tuple[str, float]:
        """The budget's unit and amount."""
        return next((unit, getattr(self, unit)) for unit in BUDGETS if self.uses(unit))

    def _part[SomePart: Part](self, kind: type[SomePart]) -> SomePart:
        return kind.model_construct(**{name: getattr(self, name) for name in kind.model_fields})

    def _unmet_need(self, name: str) -> str | None:
        if self.algo == ADOPTED and name not in KNOWN_OF_ADOPTED:
            return "algo"
        needs = ABOUT[name].needs
        return next((other for other in needs if getattr(self, other) not in needs[other]), None)

    def _refuse_ignored(self, given: Mapping[str, Any]) -> None:
        for name in given:
            if (other := self._unmet_need(name)) == "reward":
                raise SettingsError(
                    f"{name} cannot go with a reward formula: write the weight into the formula."
                )
            if other:
                raise SettingsError(
                    f"{name} has no effect when {other} is {getattr(self, other)}: "
                    f"it needs {other} to be {_either(ABOUT[name].needs[other])}."
                )

    def refuse_conflicts(self) -> None:
        defined = _defined(self.code)
        if (AGENT in defined) != (self.algo == OWN):
            raise SettingsError(
                f"algo is {OWN} just when the code defines a class {AGENT}; leave algo out."
            )
        if defined and not any(self.algo in FUNCTIONS.get(name, [OWN]) for name in defined):
            raise SettingsError(f"{self.algo} uses none of the code's functions: they are PPO's.")
        if self.noise_schedule == "learned" and self.algo != "ppo":
            raise SettingsError(
                f"noise_schedule must be fixed or decaying for {self.algo}: only ppo learns it."
            )
        if self.uses("episode_cap") and self.episode_cap > (longest := EPISODE_STEPS[self.task]):
            raise SettingsError(
                f"episode_cap must be at most {longest:,} for {self.task}, "
                f"not {self.episode_cap:,}.",
                ("episode_cap",),
            )
        if self.mirror and _tells_legs_apart(self.reward):
            raise SettingsError(
                "mirror must be off, as this reward formula pays the two legs differently.",
                ("mirror",),
            )
        if self.dropped_quantiles >= self.quantiles:
            raise SettingsError(
                f"dropped_quantiles must be less than quantiles ({self.quantiles}), "
                f"not {self.dropped_quantiles}.",
                ("dropped_quantiles", "quantiles"),
            )
        rollout = self.envs * self.rollout_steps
        if self.algo == "ppo" and not self.batch_size <= rollout <= 2**20:
            raise SettingsError(
                f"envs × rollout_steps must be from batch_size ({self.batch_size:,}) "
                f"to {2**20:,}, not {rollout:,}.",
                ("envs", "rollout_steps", "batch_size"),
            )


_DECLARED = {
    name: next(item for item in info.metadata if isinstance(item, About))
    for name, info in Settings.model_fields.items()
}
ABOUT = dict(sorted(_DECLARED.items(), key=lambda pair: GROUPS.index(pair[1].group)))


def world_of(**given: Any) -> World:
    """A world from some of its settings, checked as a run's are."""
    for name in given.keys() - World.model_fields.keys():
        raise unknown("setting of the world called", name, World.model_fields)
    return Settings(**given).world


def choices(name: str) -> tuple[str, ...]:
    """The values of a setting that is one of a few words; otherwise empty."""
    if name == "algo":  # the other two are never chosen by name
        return BUILT_IN
    annotation = Settings.model_fields[name].annotation
    return get_args(annotation) if get_origin(annotation) is Literal else ()


def value_type(name: str) -> type:
    annotation: Any = Settings.model_fields[name].annotation
    return str if choices(name) else (get_args(annotation) or (annotation,))[0]


def allowed(name: str) -> str:
    """A setting's range, in words."""
    if choices(name):
        return _either(choices(name))
    if value_type(name) is bool:
        return "true or false"
    if value_type(name) is str:
        return "a path" if name == "code" else "one line of text"
    kind = "whole number" if value_type(name) is int else "number"
    return f"a {kind} from {ABOUT[name].low:,} to {ABOUT[name].high:,}"


def _either(values: tuple[Any, ...]) -> str:
    words = [str(value).lower() for value in values]
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _with_preset(given: Mapping[str, Any]) -> dict[str, Any]:
    chosen = _checked(given)
    if AGENT in _defined(chosen.code):
        values = {"algo": OWN} | OWN_AGENT[chosen.task]
    else:
        values = _preset_values(chosen.task, chosen.preset, given.get("algo"))
    if chosen.alterations:
        values |= for_other_worlds(chosen.task, chosen.preset, values["algo"])
    if _tells_legs_apart(chosen.reward):
        values.pop("mirror", None)
    budgets = [name for name in BUDGETS if name in given]
    if len(budgets) > 1:
        raise SettingsError(f"Give one budget, not {' and '.join(budgets)}.")
    if budgets:
        values = {name: value for name, value in values.items() if name not in BUDGETS}
    return values | dict(given)


def _defined(code: str) -> frozenset[str]:
    try:
        return defined_in(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise SettingsError("code is not Python.") from None


def _tells_legs_apart(reward: str) -> bool:
    return bool(reward) and not parse_formula(reward).treats_legs_alike


def _tidied(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _tidy(name, value) for name, value in given.items() if value is not None}


def _tidy(name: str, value: Any) -> Any:
    """Text as people type it: words in any case, and whole numbers such as 1e6."""
    if name == "code" and isinstance(value, str | Path) and value and "\n" not in str(value):
        return read_code(value)  # a source has a line's end, and a path has none
    if name not in ABOUT or not isinstance(value, str):
        return value
    if choices(name):
        return value.strip().lower()
    if value_type(name) is int and "e" in value.lower():
        with suppress(ValueError):
            return float(value)
    return value


def _preset_values(task: str, preset: str, algo: str | None) -> dict[str, Any]:
    presets = PRESETS[task]
    if preset not in presets:
        raise SettingsError(f"preset must be {_either(tuple(presets))} for {task}, not {preset}.")
    algos = tuple(presets[preset])
    if (algo := algo or algos[0]) not in algos:
        raise SettingsError(f"algo must be {_either(algos)} with the {preset} preset, not {algo}.")
    return {"algo": algo} | presets[preset][algo]


def _checked(values: Mapping[str, Any]) -> Settings:
    """Each value checked alone, with plain defaults for the rest."""
    if strangers := [name for name in values if name not in ABOUT]:
        raise unknown("setting", strangers[0], ABOUT)
    settings = Settings.__new__(Settings)
    try:
        BaseModel.__init__(settings, **values)
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        if first["type"] == "value_error":
            raise SettingsError(
                f"{name} cannot be used: {first['ctx']['error']}.", (name,)
            ) from None
        raise SettingsError(
            f"{name} must be {allowed(name)}, not {values[name]!r}.", (name,)
        ) from None
    return settings
