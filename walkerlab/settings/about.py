"""How a setting is declared. Widgets, flags and the reference are all made from this."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

PPO, TD3, SAC = ("ppo",), ("td3",), ("sac",)
DETERMINISTIC = ("ddpg", "td3")
OFF_POLICY = DETERMINISTIC + SAC
BUILT_IN = PPO + OFF_POLICY
OWN, ADOPTED = "own", "adopted"  # a student's whole agent, and a policy from another tool
CHOSEN_NOISE = (*PPO, *DETERMINISTIC, OWN)
BIPED = ("walker", "hardcore")
NO_FORMULA = ("",)


@dataclass(frozen=True)
class About:
    """How a setting is shown, and which values of other settings give it an effect."""

    group: str
    label: str
    help: str
    low: float | None = None
    high: float | None = None
    needs: Mapping[str, tuple[Any, ...]] = field(default_factory=dict)


def setting(default: Any, *about: Any, **needs: tuple[Any, ...]) -> Any:
    shown = About(*about, needs=needs)  # type: ignore[misc]
    info: Any = Field(default, ge=shown.low, le=shown.high)
    info.metadata.append(shown)
    return info


class Part(BaseModel):
    """Some of a run's settings."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def departures(self) -> dict[str, Any]:
        """The values that differ from the plain defaults. A new setting changes none of them."""
        plain = type(self).model_fields
        return {name: value for name, value in self if value != plain[name].default}
