"""The measures of a gait, and the rules that name it. See docs/gait.md."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from walkerlab.episode import Array, Episode
from walkerlab.gait.strides import spans, stance, stride_bounds, touchdowns, variation

Name = Literal["walk", "run", "hop", "skip", "none"]

NEGLIGIBLE = 0.05  # a share of the time
TOGETHER, EVENLY_SPACED = 0.1, 0.15  # shares of a stride
ALTERNATION_ANGLE = 0.15  # rad

RULES: dict[Name, str] = {
    "none": "Fewer than three strides, or strides that go nowhere.",
    "walk": f"In flight for under {NEGLIGIBLE:.0%} of the time.",
    "hop": f"Has flight, and uses one foot or lands on both within {TOGETHER:.0%} of a stride.",
    "skip": "Has flight, and also double support or unevenly spaced footfalls.",
    "run": f"Has flight, with footfalls within {EVENLY_SPACED:.0%} of half a stride apart.",
}


def _measure(label: str, shown: str, meaning: str) -> Any:
    return Field(None, title=label, description=meaning, examples=[shown])


class Gait(BaseModel):
    """Measures are None where there is nothing to measure."""

    gait: Name = "none"
    strides: int = 0
    # fmt: off
    speed: float | None = _measure(
        "Speed", "{:.2f} m/s", "How fast the centre of mass moves forward.")
    stride_length: float | None = _measure(
        "Stride length", "{:.2f} m", "Distance between two landings of the same foot.")
    duty_factor: list[float] | None = _measure(
        "Duty factor", "{:.0%}", "Share of the time that each foot is on the ground.")
    symmetry: float | None = _measure(
        "Symmetry", "{:.2f}", "The smaller duty factor over the larger: 1 is even.")
    cost_of_transport: float | None = _measure(
        "Cost of transport", "{:.2f}", "Positive motor work over weight × distance.")
    stride_time: float | None = _measure(
        "Stride time", "{:.2f} s", "Time between two landings of the same foot.")
    cadence: float | None = _measure(
        "Cadence", "{:.0f} steps/min", "Landings of either foot in a minute.")
    double_support: float | None = _measure(
        "Double support", "{:.0%}", "Share of the time with both feet down.")
    single_support: float | None = _measure(
        "Single support", "{:.0%}", "Share of the time with one foot down.")
    flight: float | None = _measure(
        "Flight", "{:.0%}", "Share of the time with no foot down.")
    relative_phase: float | None = _measure(
        "Relative phase", "{:.2f} stride", "How long after foot 1 foot 2 lands: 0.5 is even.")
    stride_variability: float | None = _measure(
        "Stride variability", "{:.0%}", "Standard deviation of the stride time over its mean.")
    froude_number: float | None = _measure(
        "Froude number", "{:.2f}", "Speed² over gravity × leg length. People run from about 0.5.")
    torque_saturation: float | None = _measure(
        "Torque saturation", "{:.0%}", "Share of the time that a motor gives all it is allowed.")
    alternating_share: float | None = _measure(
        "Alternating strides", "{:.0%}",
        f"Strides in which each hip leads the other by over {ALTERNATION_ANGLE} rad in turn.")
    # fmt: on
    alternates: bool = False

    def shown(self, name: str) -> str:
        value, pattern = getattr(self, name), (MEASURES[name].examples or ["{}"])[0]
        return "–" if value is None else " / ".join(map(pattern.format, np.atleast_1d(value)))

    @property
    def summary(self) -> str:
        if self.gait == "none":
            return "No gait"
        legs = "legs alternate" if self.alternates else "legs do not alternate"
        if not self.alternates and self.alternating_share:
            legs = f"legs alternate in {self.alternating_share:.0%} of strides"
        return f"{self.gait.capitalize()}, {legs}"


MEASURES = {name: field for name, field in Gait.model_fields.items() if field.title}
LEADING_MEASURES = list(MEASURES)[:5]


def measure_gait(episode: Episode) -> Gait:
    """Measured over whole strides, without the first."""
    if (found := stride_bounds(episode)) is None:
        return Gait()
    marking_foot, bounds = found
    setup, robot = episode.setup, episode.setup.robot
    first, last, strides = bounds[0], bounds[-1], len(bounds) - 1
    seconds = (last - first) * setup.dt
    distance = episode.centre_of_mass[last, 0] - episode.centre_of_mass[first, 0]
    down = stance(episode.contacts)
    duty = down[first:last].mean(0)
    flight, single, double = np.bincount(down[first:last].sum(1), minlength=3) / (last - first)
    landings = np.concatenate([touchdowns(foot) for foot in down.T])
    phase = relative_phase(down, marking_foot, bounds)
    moved = slice(first + 1, last + 1)  # a row holds the torque of the step that led to it
    work = positive_work(episode.torques[moved], episode.speeds[moved], setup.dt)
    hips = episode.angles[:, [joint.is_hip for joint in robot.joints]]
    alternating = alternating_share(hips[:, 0] - hips[:, 1], bounds)
    return Gait(
        gait=name_gait(flight, double, duty, phase),
        strides=strides,
        speed=distance / seconds,
        stride_length=distance / strides,
        duty_factor=duty.tolist(),
        symmetry=duty.min() / duty.max(),
        cost_of_transport=work / (robot.mass * setup.gravity * abs(distance)),
        stride_time=seconds / strides,
        cadence=60 * np.count_nonzero((first <= landings) & (landings < last)) / seconds,
        double_support=double,
        single_support=single,
        flight=flight,
        relative_phase=phase,
        stride_variability=variation(np.diff(bounds)),
        froude_number=(distance / seconds) ** 2 / (setup.gravity * robot.leg_length),
        torque_saturation=saturation(episode.torques[moved], episode.torque_caps[moved]),
        alternating_share=alternating,
        alternates=alternating == 1,
    )


def positive_work(torques: Array, speeds: Array, dt: float) -> float:
    """Joules. Braking gives nothing back."""
    return float(np.maximum(torques * speeds, 0).sum() * dt)


def saturation(torques: Array, caps: Array) -> float:
    return float(np.mean((np.abs(torques) >= 0.99 * np.abs(caps)) & (caps != 0)))


def relative_phase(down: Array, marking_foot: int, bounds: Array) -> float | None:
    """A circular mean, so that landings at 0.98 and 0.02 of a stride average to 0 and not 0.5.

    Each landing counts by the length of its contact, so a scuff counts for little.
    """
    landed, lifted = spans(down[:, 1 - marking_foot]).T
    within = (bounds[0] <= landed) & (landed < bounds[-1])
    if not within.any():
        return None
    strides = np.interp(landed[within], bounds, np.arange(len(bounds)))
    mean = np.angle((lifted - landed)[within] @ np.exp(2j * np.pi * strides)) / (2 * np.pi)
    return float(np.round(-mean if marking_foot else mean, 9) % 1)


def alternating_share(spread: Array, bounds: Array) -> float:
    strides = np.split(spread, bounds)[1:-1]
    return float(np.mean([min(s.max(), -s.min()) > ALTERNATION_ANGLE for s in strides]))


def name_gait(flight: float, double_support: float, duty: Array, phase: float | None) -> Name:
    if flight < NEGLIGIBLE:
        return "walk"
    if phase is None or duty.min() < NEGLIGIBLE or min(phase, 1 - phase) <= TOGETHER:
        return "hop"
    if double_support >= NEGLIGIBLE or abs(phase - 0.5) > EVENLY_SPACED:
        return "skip"
    return "run"
