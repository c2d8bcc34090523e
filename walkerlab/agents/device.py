"""Where the networks live."""

import torch

from walkerlab.errors import SettingsError
from walkerlab.settings import Algorithm

# Below this many weights, sending each small batch to a GPU costs more than the arithmetic.
GPU_WORTHY_WEIGHTS = 200_000


def choose_device(settings: Algorithm) -> torch.device:
    weights = max(
        (settings.actor_layers - 1) * settings.actor_width**2,
        (settings.critic_layers - 1) * settings.critic_width**2,
    )
    if settings.device == "cpu" or (settings.device == "auto" and weights < GPU_WORTHY_WEIGHTS):
        return torch.device("cpu")
    present = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available(), "cpu": True}
    usable = [name for name, found in present.items() if found]
    if settings.device not in ("auto", *usable):
        raise SettingsError(
            f"device must be auto or {' or '.join(usable)} on this machine, not {settings.device}.",
            ("device",),
        )
    return torch.device(usable[0] if settings.device == "auto" else settings.device)


def choose_hidden_type(settings: Algorithm, device: torch.device) -> torch.dtype:
    wanted = settings.mixed_precision and device.type == "cpu"
    return torch.bfloat16 if wanted and has_bfloat16() else torch.float32


def has_bfloat16() -> bool:
    """A processor without these instructions would imitate them, many times slower."""
    return bool(torch.cpu.get_capabilities().get("avx512_bf16"))
