"""Helping with a name that is not one of ours."""

import difflib
from collections.abc import Iterable

from walkerlab.errors import SettingsError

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
