"""Every setting with its limits and help. Widgets, flags and the reference are made from these."""

import difflib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_serializer

from walkerlab.errors import SettingsError
from walkerlab.presets import PRESETS
from walkerlab.presets.common import EPISODE_STEPS

BUDGETS = ("steps", "episodes", "minutes")

# What papers and other libraries call our settings.
OTHER_NAMES = {
    "gamma": "discount",
    "buffer_size": "replay_size",
    "n_steps": "rollout_steps",
    "total_timesteps": "steps",
    "learning_starts": "warmup_steps",
    "lr": "learning_rate",
    "policy_noise": "target_noise",
    "target_policy_noise": "target_noise",
    "n_envs": "envs",
    "num_envs": "envs",
    "n_epochs": "epochs",
    "clip_range": "clip",
    "gradient_steps": "training_steps",
    "algorithm": "algo",
    "sigma": "noise_std",
    "noise": "noise_std",
}


@dataclass(frozen=True)
class About:
    """How a setting is shown, and which values of other settings give it an effect."""

    group: str
    label: str
    help: str
    low: float | None = None
    high: float | None = None
    needs: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)


def _setting(default: Any, *about: Any, **needs: tuple[Any, ...]) -> Any:
    shown = About(*about, needs=needs)  # type: ignore[misc]
    info: Any = Field(default, ge=shown.low, le=shown.high)
    info.metadata.append(shown)
    return info


PPO, TD3, SAC = ("ppo",), ("td3",), ("sac",)
DETERMINISTIC = ("ddpg", "td3")
OFF_POLICY = DETERMINISTIC + SAC
CHOSEN_NOISE = PPO + DETERMINISTIC
BIPED = ("walker", "hardcore")


class Settings(BaseModel):
    """A run's settings: the preset's values, overridden by the keywords given."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    # fmt: off
    task: Literal["walker", "hardcore", "cheetah"] = _setting(
        "walker", "Run", "Task", "The robot and its course.")
    algo: Literal["ppo", "ddpg", "td3", "sac"] = _setting(
        "ppo", "Run", "Algorithm", "The learning algorithm.")
    preset: Literal["quick", "best", "paper"] = _setting(
        "quick", "Run", "Preset", "Where every setting that you leave alone comes from.")
    seed: int = _setting(
        0, "Run", "Seed", "Fixes the first weights, the noise and the terrains.", 0, 2**31 - 1)

    steps: int | None = _setting(
        None, "Budget", "Steps", "Train for this many simulator steps.", 1, 10**10)
    episodes: int | None = _setting(
        None, "Budget", "Episodes", "Train until this many episodes have ended.", 1, 10**8)
    minutes: float | None = _setting(
        None, "Budget", "Minutes",
        "Train for this long. Schedules keep the preset's length, then hold.", 0.001, 100_000)

    noise_std: float = _setting(
        0.5, "Noise", "Noise standard deviation",
        "Size of the noise added to each action, which runs from -1 to 1.", 0.01, 2,
        algo=CHOSEN_NOISE)
    noise_schedule: Literal["fixed", "decaying", "learned"] = _setting(
        "fixed", "Noise", "Noise schedule",
        "Hold the noise, shrink it steadily, or let PPO learn it from that start.",
        algo=CHOSEN_NOISE)
    final_noise_share: float = _setting(
        0.3, "Noise", "Final noise share", "Decaying noise ends at this share of its start.",
        0.01, 1, algo=CHOSEN_NOISE, noise_schedule=("decaying",))
    noise_type: Literal["gaussian", "ou"] = _setting(
        "gaussian", "Noise", "Noise type",
        "Gaussian noise is new at each decision; Ornstein-Uhlenbeck (ou) noise drifts.",
        algo=DETERMINISTIC)
    ou_theta: float = _setting(
        0.15, "Noise", "Pull θ", "Share of the drifting noise that is forgotten at each decision.",
        0.001, 1, algo=DETERMINISTIC, noise_type=("ou",))
    target_entropy: float = _setting(
        -1.0, "Noise", "Target entropy",
        "SAC tunes its noise toward this entropy, in nats per motor.", -5, 0.6, algo=SAC)
    initial_temperature: float = _setting(
        0.1, "Noise", "First temperature α", "The reward for a nat of entropy, before tuning.",
        0.00001, 10, algo=SAC)

    envs: int = _setting(
        1, "Simulation", "Robots", "Robots simulated side by side.", 1, 1024)
    action_repeat: int = _setting(
        1, "Simulation", "Action repeat", "Simulator steps for which a decision is held.", 1, 16)
    test_repeat: int = _setting(
        0, "Simulation", "Action repeat in tests",
        "The saved actor holds a decision for this many steps; 0 is as in training.", 0, 16)
    episode_cap: int = _setting(
        1600, "Simulation", "Episode cap", "Steps after which a training episode is cut short.",
        10, 2000)
    patience: int = _setting(
        0, "Simulation", "Patience",
        "Cut a training episode after this many steps without headway; 0 never does.", 0, 2000,
        task=BIPED)

    effort_weight: float = _setting(
        1.0, "Reward", "Effort weight", "Multiplies the cost of torque. The task's is 1.", 0, 20)
    posture_weight: float = _setting(
        1.0, "Reward", "Posture weight", "Multiplies the cost of tilting. The task's is 1.", 0, 20,
        task=BIPED)
    fall_penalty: float = _setting(
        100.0, "Reward", "Fall penalty", "What a fall costs the learner. The task's is 100.",
        0, 1000, task=BIPED)
    alternation_weight: float = _setting(
        0.0, "Reward", "Alternation weight",
        "Reward per radian for swinging the rear leg past the other. The task's is 0.", 0, 20,
        task=BIPED)
    reward_scale: float = _setting(
        1.0, "Reward", "Reward scale", "Multiplies all that the learner is paid.", 0.001, 100)

    actor_layers: int = _setting(
        2, "Networks", "Actor layers", "Hidden layers of the network that acts.", 1, 8)
    actor_width: int = _setting(
        64, "Networks", "Actor width", "Units in each of the actor's hidden layers.", 4, 2048)
    critic_layers: int = _setting(
        2, "Networks", "Critic layers", "Hidden layers of the network that predicts reward.", 1, 8)
    critic_width: int = _setting(
        64, "Networks", "Critic width", "Units in each of the critic's hidden layers.", 4, 2048)
    layer_norm: bool = _setting(
        False, "Networks", "Layer normalisation", "Normalise the critic's hidden layers.")
    normalise_observations: bool = _setting(
        True, "Networks", "Normalise observations", "Scale each input by its running statistics.")

    discount: float = _setting(
        0.99, "Learning", "Discount γ", "Worth of a reward that comes one decision later.",
        0, 0.9999)
    learning_rate: float = _setting(
        3e-4, "Learning", "Actor learning rate", "Adam's first step size for the actor.", 1e-6, 1)
    critic_learning_rate: float = _setting(
        3e-4, "Learning", "Critic learning rate", "Adam's first step size for the critic.", 1e-6, 1)
    final_rate_share: float = _setting(
        1.0, "Learning", "Final rate share", "Both rates fall steadily to this share.", 0.01, 1)
    schedule_share: float = _setting(
        1.0, "Learning", "Schedule length",
        "Rates and decaying noise reach their ends at this share of the budget, then hold.",
        0.01, 1)
    batch_size: int = _setting(
        256, "Learning", "Batch size", "Decisions in each gradient step.", 2, 16_384)
    rollout_steps: int = _setting(
        1, "Learning", "Roll-out steps", "Decisions by each robot between training phases.",
        1, 8192)
    weight_decay: float = _setting(
        0.0, "Learning", "Critic weight decay", "Shrinks the critic's weights, as AdamW does.",
        0, 1)
    averaging: float = _setting(
        0.0, "Learning", "Actor averaging",
        "Save a moving average of the actor that keeps this share at each phase; 0 is off.",
        0, 0.9999)
    mirror: bool = _setting(
        False, "Learning", "Mirror the legs",
        "Also learn from each decision with the two identical legs swapped.", task=BIPED)
    epochs: int = _setting(
        10, "Learning", "Epochs", "Passes over each roll-out.", 1, 100, algo=PPO)
    clip: float = _setting(
        0.2, "Learning", "Clip ε", "How far an action's probability ratio may profit from 1.",
        0.01, 1, algo=PPO)
    gae_lambda: float = _setting(
        0.95, "Learning", "GAE λ", "0 trusts the critic alone; 1 the rewards alone.", 0, 1,
        algo=PPO)
    training_steps: int = _setting(
        1, "Learning", "Training steps K", "Gradient steps in each training phase.", 1, 10_000,
        algo=OFF_POLICY)
    warmup_steps: int = _setting(
        5000, "Learning", "Warm-up steps", "Simulator steps of random actions before learning.",
        0, 10**7, algo=OFF_POLICY)
    replay_size: int = _setting(
        1_000_000, "Learning", "Replay size", "Decisions that the replay buffer remembers.",
        1024, 5_000_000, algo=OFF_POLICY)
    n_step: int = _setting(
        1, "Learning", "n-step return", "Decisions of real reward before the critic's estimate.",
        1, 20, algo=OFF_POLICY)
    tau: float = _setting(
        0.005, "Learning", "Target rate τ", "Share by which target networks follow at an update.",
        0.0001, 1, algo=OFF_POLICY)
    quantiles: int = _setting(
        1, "Learning", "Quantiles",
        "Each critic predicts this many quantiles of the return, as in TQC; 1 is just its mean.",
        1, 64, algo=OFF_POLICY)
    dropped_quantiles: int = _setting(
        0, "Learning", "Dropped quantiles",
        "Leave this many of the highest quantiles out of the target, for caution. With 0, "
        "quantile critics have no caution: the target is the mean of them all.", 0, 63,
        algo=OFF_POLICY)
    twin_critics: bool = _setting(
        False, "TD3's changes", "Twin critics",
        "Learn two critics. The target takes the lower; with quantiles, it pools both instead.",
        algo=TD3)
    cautious_actor: bool = _setting(
        False, "TD3's changes", "Cautious actor",
        "The actor climbs the lower critic, or with quantiles the mean of both. In the published "
        "TD3 it climbs the first.", algo=TD3, twin_critics=(True,))
    policy_delay: int = _setting(
        1, "TD3's changes", "Policy delay", "Critic updates for each actor update. DDPG's is 1.",
        1, 16, algo=TD3 + SAC)
    target_noise: float = _setting(
        0.0, "TD3's changes", "Target smoothing", "Noise on the target's action. DDPG's is 0.",
        0, 1, algo=TD3)

    evaluations: int = _setting(
        12, "Machine", "Evaluations", "Noiseless checks of the actor across the budget.", 1, 1000)
    selection_terrains: int = _setting(
        64, "Machine", "Selection terrains", "Terrains on which the best actor is confirmed.",
        4, 1024)
    device: Literal["auto", "cpu", "cuda", "mps"] = _setting(
        "auto", "Machine", "Device", "auto takes a GPU only for networks large enough to gain.")
    mixed_precision: bool = _setting(
        False, "Machine", "Mixed precision",
        "Compute hidden layers in bfloat16 if the processor has it: faster for wide networks.")
    torch_threads: int = _setting(
        1, "Machine", "Torch threads", "More than 1 helps large networks only.", 1, 64)
    # fmt: on

    def __init__(self, /, **given: Any) -> None:
        given = _tidied(given)
        super().__init__(**_with_preset(given))
        self._refuse_ignored(given)
        self._refuse_conflicts()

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
        return getattr(self, name) is not None and self._unmet_need(name) is None

    @model_serializer
    def used(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ABOUT if self.uses(name)}

    def departures(self) -> dict[str, Any]:
        """The values that differ from the plain defaults. A new setting changes none of them."""
        plain = type(self).model_fields
        return {name: value for name, value in self.used().items() if value != plain[name].default}

    def changed(self, **changes: Any) -> "Settings":
        """A copy with changes, less the settings that those changes leave without effect."""
        trial = self.model_copy(
            update=(dict.fromkeys(BUDGETS) if changes.keys() & BUDGETS else {}) | changes
        )
        return Settings(**{k: v for k, v in self.used().items() if trial.uses(k)} | changes)

    def of_preset(self) -> "Settings":
        return Settings(task=self.task, algo=self.algo, preset=self.preset)

    @property
    def saved_repeat(self) -> int:
        return self.test_repeat or self.action_repeat

    @property
    def budget(self) -> tuple[str, float]:
        return next((unit, getattr(self, unit)) for unit in BUDGETS if self.uses(unit))

    def _unmet_need(self, name: str) -> str | None:
        needs = ABOUT[name].needs
        return next((other for other in needs if getattr(self, other) not in needs[other]), None)

    def _refuse_ignored(self, given: Mapping[str, Any]) -> None:
        for name in given:
            if other := self._unmet_need(name):
                raise SettingsError(
                    f"{name} has no effect when {other} is {getattr(self, other)}: "
                    f"it needs {other} to be {_either(ABOUT[name].needs[other])}."
                )

    def _refuse_conflicts(self) -> None:
        if self.noise_schedule == "learned" and self.algo != "ppo":
            raise SettingsError(
                f"noise_schedule must be fixed or decaying for {self.algo}: only ppo learns it."
            )
        if self.episode_cap > (longest := EPISODE_STEPS[self.task]):
            raise SettingsError(
                f"episode_cap must be at most {longest:,} for {self.task}, "
                f"not {self.episode_cap:,}.",
                ("episode_cap",),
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


ABOUT: dict[str, About] = {
    name: next(item for item in info.metadata if isinstance(item, About))
    for name, info in Settings.model_fields.items()
}


def choices(name: str) -> tuple[str, ...]:
    """The values of a setting that is one of a few words; otherwise empty."""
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
    kind = "whole number" if value_type(name) is int else "number"
    return f"a {kind} from {ABOUT[name].low:,} to {ABOUT[name].high:,}"


def unknown(kind: str, name: str, known: Iterable[str]) -> SettingsError:
    meant = meant_by(name, known)
    hint = f"; did you mean {meant}?" if meant else "."
    return SettingsError(f"There is no {kind} {name!r}{hint}")


def meant_by(name: str, known: Iterable[str]) -> str | None:
    """The known name that this one is another word for, or a slip of the keyboard from."""
    words = {word: word for word in known}
    words |= {other: ours for other, ours in OTHER_NAMES.items() if ours in words}
    close = difflib.get_close_matches(name.lower(), words, n=1, cutoff=0.7)
    return words[close[0]] if close else None


def _either(values: tuple[Any, ...]) -> str:
    words = [str(value).lower() for value in values]
    return " or ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def _with_preset(given: Mapping[str, Any]) -> dict[str, Any]:
    chosen = _checked(given)
    values = _preset_values(chosen.task, chosen.preset, given.get("algo"))
    budgets = [name for name in BUDGETS if name in given]
    if len(budgets) > 1:
        raise SettingsError(f"Give one budget, not {' and '.join(budgets)}.")
    if budgets:
        values = {name: value for name, value in values.items() if name not in BUDGETS}
    return values | dict(given)


def _tidied(given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: _tidy(name, value) for name, value in given.items() if value is not None}


def _tidy(name: str, value: Any) -> Any:
    """Text as people type it: words in any case, and whole numbers such as 1e6."""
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
        name = str(error.errors()[0]["loc"][0])
        raise SettingsError(
            f"{name} must be {allowed(name)}, not {values[name]!r}.", (name,)
        ) from None
    return settings
