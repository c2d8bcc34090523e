"""The studies that rerun the paper and the HalfCheetah post, at each scale."""

from typing import Any

from walkerlab.errors import SettingsError
from walkerlab.presets.common import Values
from walkerlab.presets.paper import PAPER_NOISE_LEVELS
from walkerlab.settings import Settings
from walkerlab.studies.study import Group, Source, Study
from walkerlab.studies.sweep import sweep

NOISE_LABELS = LOW, MIDDLE, HIGH = [f"PPO {noise:.2f}" for noise in PAPER_NOISE_LEVELS]
DDPG, QUICK_DDPG, CAPPED_DDPG = "DDPG", "Quick DDPG", "Quick DDPG, capped"
DDPGS = (DDPG, CAPPED_DDPG, QUICK_DDPG)
PAPER_CAP = 500

EXPLORING, LESS_NOISE, FEWER_STEPS = "Much exploration", "Less noise", "Fewer roll-out steps"
SHORT_WARMUP, REGULARISED, TOGETHER = "Short warm-up", "Regularised", "All three"

_LARGE: Values = {"torch_threads": 1, "evaluations": 20, "selection_terrains": 16}
_SMALL: Values = _LARGE | {"actor_layers": 2, "actor_width": 64, "critic_width": 64}
_SMALL |= {"evaluations": 8, "mixed_precision": False}
_SMALL_PPO: Values = _SMALL | {"learning_rate": 3e-4, "batch_size": 512}
_SMALL_PPO |= {"envs": 32, "rollout_steps": 128, "epochs": 4}
_BRIEF: Values = {"evaluations": 4, "selection_terrains": 8}

# For each scale: the seeds of PPO and of DDPG, and how each departs from the `paper` preset.
PAPER_SCALES: dict[str, tuple[int, int, Values, Values]] = {
    "classroom": (
        3,
        3,
        _SMALL_PPO | _BRIEF | {"episodes": 600},
        _SMALL | _BRIEF | {"episodes": 300},
    ),
    "reduced": (5, 3, _SMALL_PPO, _SMALL),
    "large": (3, 3, _LARGE, _LARGE | {"episodes": 400}),
    "full": (5, 5, {}, {}),
}

# Plain DDPG with much exploration. The post gives no values, so all of these are ours.
_CHEETAH: Values = {
    "task": "cheetah",
    "algo": "ddpg",
    "steps": 1_000_000,
    "noise_type": "ou",
    "noise_std": 0.6,
    "noise_schedule": "fixed",
    "envs": 8,
    "rollout_steps": 25,
    "training_steps": 40,
    "warmup_steps": 20_000,
    "discount": 0.98,
    "actor_width": 256,
    "critic_width": 256,
    "layer_norm": False,
    "learning_rate": 1e-3,
    "critic_learning_rate": 1e-3,
    "final_rate_share": 1.0,
    "averaging": 0.0,
    "batch_size": 128,
    "replay_size": 1_000_000,
    "tau": 0.01,
    "reward_scale": 1.0,
    "quantiles": 1,
    "evaluations": 20,
}
_REMEDIES: dict[str, Values] = {
    LESS_NOISE: {"noise_std": 0.15},
    FEWER_STEPS: {"rollout_steps": 10},
    REGULARISED: {"layer_norm": True, "weight_decay": 0.01},
}
_CHEETAH_GROUPS: dict[str, Values] = {
    EXPLORING: {},
    **_REMEDIES,
    SHORT_WARMUP: {"warmup_steps": 1000},
    TOGETHER: _REMEDIES[LESS_NOISE] | _REMEDIES[FEWER_STEPS] | _REMEDIES[REGULARISED],
}
CHEETAH_SCALES: dict[str, tuple[int, Values]] = {
    "classroom": (5, {"steps": 120_000, "actor_width": 64, "critic_width": 64, "evaluations": 4}),
    "long": (5, {"steps": 500_000, "actor_width": 64, "critic_width": 64, "evaluations": 10}),
    "full": (10, {}),
}
# The post's other two knobs. The middle values are those of "Much exploration".
CHEETAH_SWEEPS: dict[str, Values] = {
    "cheetah-discount": {"discount": [0.9, 0.98, 0.995]},
    "cheetah-k": {"training_steps": [10, 40, 100]},
}

SCALES: dict[Source, list[str]] = {"paper": [*PAPER_SCALES], "cheetah": [*CHEETAH_SCALES]}


def source_study(source: Source, scale: str = "classroom") -> Study:
    if scale not in SCALES[source]:
        raise SettingsError(f"scale must be {' or '.join(SCALES[source])}, not {scale!r}.")
    groups = _paper_groups(scale) if source == "paper" else _cheetah_groups(scale)
    return Study(name=source, groups=groups, source=source, scale=scale)


def cheetah_sweep(name: str) -> Study:
    (seeds, shrunk), vary = CHEETAH_SCALES["classroom"], CHEETAH_SWEEPS[name]
    base = {setting: value for setting, value in (_CHEETAH | shrunk).items() if setting not in vary}
    return sweep(name, base, vary, range(1, seeds + 1))


def _paper_groups(scale: str) -> list[Group]:
    ppo_seeds, ddpg_seeds, ppo, ddpg = PAPER_SCALES[scale]
    return [
        _group(DDPG, ddpg_seeds, preset="paper", algo="ddpg", **ddpg),
        *(
            _group(label, ppo_seeds, preset="paper", algo="ppo", noise_std=noise, **ppo)
            for label, noise in zip(NOISE_LABELS, PAPER_NOISE_LEVELS, strict=True)
        ),
        _group(QUICK_DDPG, ddpg_seeds, algo="ddpg"),
        _group(CAPPED_DDPG, ddpg_seeds, algo="ddpg", episode_cap=PAPER_CAP),
    ]


def _cheetah_groups(scale: str) -> list[Group]:
    seeds, shrunk = CHEETAH_SCALES[scale]
    return [
        _group(label, seeds, **_CHEETAH | shrunk | changes)
        for label, changes in _CHEETAH_GROUPS.items()
    ]


def _group(label: str, seeds: int, **values: Any) -> Group:
    return Group.of(label, Settings(**values), list(range(1, seeds + 1)))
