"""The measures of a gait, and the rules that name it. See docs/gait.md."""

from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, Field

from walkerlab.display import Displayed
from walkerlab.episode import Array, Episode
from walkerlab.gait.footfalls import landings
from walkerlab.gait.strides import Strides, find_strides, landing, main_contact, over_cycle
from walkerlab.gait.travel import left_out, on_back, stretches

Name = Literal["walk", "run", "hop", "skip", "none"]

NEGLIGIBLE = 0.05  # a share of the time
TOGETHER, EVENLY_SPACED = 0.1, 0.2  # shares of a stride
ALTERNATION_ANGLE = 0.15  # rad
ONE_FOOT, UNEVEN = 0.25, 0.7  # one foot's landings as a share of the other's

RULES: dict[Name, str] = {
    "none": "Fewer than three strides of upright travel, or joints that repeat no steady cycle.",
    "walk": f"In flight for under {NEGLIGIBLE:.0%} of the time.",
    "hop": f"Has flight, and uses one foot or lands on both within {TOGETHER:.0%} of a stride.",
    "skip": "Has flight, and also double support (ignoring brief touches) or uneven footfalls.",
    "run": f"Has flight, with footfalls within {EVENLY_SPACED:.0%} of half a stride apart.",
}
SPARSE_CONTACTS = (
    "This file is of format 1, which missed most of a cheetah's contacts. Record it again for "
    "the measures that need them."
)


def _measure(label: str, shown: str, meaning: str) -> Any:
    return Field(None, title=label, description=meaning, examples=[shown])


class Gait(Displayed, BaseModel):
    """Measures are None where there is nothing to measure."""

    gait: Name = "none"
    strides: int = 0
    notes: list[str] = []  # what was left out, and anything else that the numbers hide
    measured: list[tuple[float, float]] = []  # from and until which second: each stride, if any
    is_on_back: bool = False  # for most of the episode
    # fmt: off
    speed: float | None = _measure(
        "Speed", "{:.2f} m/s", "How fast the centre of mass moves forward.")
    stride_length: float | None = _measure(
        "Stride length", "{:.2f} m", "Distance covered in one whole cycle of the legs.")
    duty_factor: list[float] | None = _measure(
        "Duty factor", "{:.1%}", "Share of the time that each foot is on the ground.")
    symmetry: float | None = _measure(
        "Symmetry", "{:.2f}", "The smaller duty factor over the larger: 1 is even.")
    cost_of_transport: float | None = _measure(
        "Cost of transport", "{:.2f}", "Positive motor work over weight × distance.")
    stride_time: float | None = _measure(
        "Stride time", "{:.2f} s", "Time taken by one whole cycle of the legs.")
    cadence: float | None = _measure(
        "Cadence", "{:.0f} steps/min", "Landings in a minute, not counting brief touches.")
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
        "Torque saturation", "{:.0%}", "Share of the time that a motor is at its commanded limit.")
    alternating_share: float | None = _measure(
        "Alternating strides", "{:.0%}",
        f"Strides in which each thigh leads the other by over {ALTERNATION_ANGLE} rad in turn.")
    # fmt: on
    alternates: bool = False

    def __repr__(self) -> str:
        return f"{self.summary}: {self.shown('speed')}, stride {self.shown('stride_length')}"

    def shown(self, name: str) -> str:
        value, pattern = getattr(self, name), (MEASURES[name].examples or ["{}"])[0]
        return "–" if value is None else " / ".join(map(pattern.format, np.atleast_1d(value)))

    @property
    def summary(self) -> str:
        if self.gait == "none":
            if self.is_on_back:
                return "On its back, no gait"
            return "No steady gait" if self.measured else "No gait"
        legs = "legs alternate" if self.alternates else "legs do not alternate"
        if not self.alternates and self.alternating_share:
            legs = f"legs alternate in {self.alternating_share:.0%} of strides"
        return f"{self.gait.capitalize()}, {legs}"


MEASURES = {name: field for name, field in Gait.model_fields.items() if field.title}
LEADING_MEASURES = list(MEASURES)[:5]


def measure_gait(episode: Episode) -> Gait:
    """Measured over whole strides of upright travel or, without a steady cycle, over all of it."""
    gait = Gait(is_on_back=on_back(episode).mean() > 0.5)
    if reasons := left_out(episode):
        gait.notes.append(f"Left out: {'; '.join(reasons)}.")
    if gait.is_on_back or not len(travel := stretches(episode)):
        return gait
    strides = find_strides(episode)
    # A row holds the step that led to it, so a stride's rows are those after its first frame.
    bounds = strides.bounds.round().astype(int) if strides else travel - (0, 1)
    rows = np.concatenate([np.arange(first + 1, last + 1) for first, last in bounds])
    gait.measured = [(episode.time[first], episode.time[last]) for first, last in bounds]
    _measure_travel(gait, episode, rows)
    _measure_support(gait, episode, rows)
    # Counted a little early: a stride begins at a landing, which might else count twice or never.
    steps = _count_steps(gait, episode, rows - (len(rows) // len(bounds) // 4 if strides else 0))
    if strides:
        _measure_strides(gait, episode, strides)
        first, second = map(
            main_contact, over_cycle(episode.contact_shares, strides.bounds).mean(0).T
        )
        if first.any() and second.any():
            gait.relative_phase = round(landing(second) - landing(first), 9) % 1
        gait.gait = name_gait(gait, min(steps) / max(*steps, 1), (first & second).mean())
    if episode.setup.has_sparse_contacts:
        gait.notes.append(SPARSE_CONTACTS)
        gait.duty_factor = gait.symmetry = gait.cadence = None
    return Gait.model_validate(dict(gait))  # which makes plain numbers of NumPy's


def _measure_travel(gait: Gait, episode: Episode, rows: Array) -> None:
    setup, robot, x = episode.setup, episode.setup.robot, episode.centre_of_mass[:, 0]
    moves = x[rows] - x[rows - 1]
    gait.speed = speed = float(moves.mean() / setup.dt)
    gait.froude_number = speed**2 / (setup.gravity * robot.leg_length)
    torques, caps = episode.torques[rows], episode.torque_caps[rows]
    work = positive_work(torques, episode.speeds[rows], setup.dt)
    gait.cost_of_transport = work / (robot.mass * setup.gravity * np.abs(moves).sum())
    gait.torque_saturation = float(np.mean((abs(torques) >= 0.99 * abs(caps)) & (caps != 0)))


def _measure_support(gait: Gait, episode: Episode, rows: Array) -> None:
    down = episode.contact_shares[rows]
    duty = down.mean(0)
    gait.duty_factor, gait.symmetry = duty.tolist(), duty.min() / duty.max() if duty.any() else None
    gait.double_support, gait.flight = down.min(1).mean(), 1 - down.max(1).mean()
    gait.single_support = np.ptp(down, axis=1).mean()


def _count_steps(gait: Gait, episode: Episode, rows: Array) -> list[int]:
    """Sets the cadence, and returns how often each foot landed."""
    if episode.setup.has_sparse_contacts:
        return [1, 1]  # unknown, and taken to be even
    dt = episode.setup.dt
    steps = [int(np.isin(landings(foot, dt), rows).sum()) for foot in episode.contacts.T]
    rates = [60 * count / (len(rows) * dt) for count in steps]
    gait.cadence = sum(rates)
    if min(steps) < UNEVEN * max(steps):
        first, second = episode.setup.robot.feet
        gait.notes.append(
            f"The feet land at different rates: foot {first} {rates[0]:.0f} times a minute, "
            f"and foot {second} {rates[1]:.0f}."
        )
    return steps


def _measure_strides(gait: Gait, episode: Episode, strides: Strides) -> None:
    assert gait.speed is not None
    gait.strides, gait.stride_variability = len(strides), strides.variability
    gait.stride_time = float(np.diff(gait.measured).mean())
    gait.stride_length = abs(gait.speed) * gait.stride_time
    spread = over_cycle(episode.leg_spread[:, None], strides.bounds)
    gait.alternating_share = np.mean(np.minimum(spread.max(1), -spread.min(1)) > ALTERNATION_ANGLE)
    gait.alternates = gait.alternating_share == 1


def positive_work(torques: Array, speeds: Array, dt: float) -> float:
    """Joules. Braking gives nothing back."""
    return float(np.maximum(torques * speeds, 0).sum() * dt)


def name_gait(gait: Gait, evenness: float, overlap: float) -> Name:
    """`evenness`: one foot's landings over the other's. `overlap`: double support, less scuffs."""
    assert gait.flight is not None
    phase = gait.relative_phase
    if gait.flight < NEGLIGIBLE:
        return "walk"
    if phase is None or evenness < ONE_FOOT:
        return "hop"
    if evenness < UNEVEN:
        return "skip"
    if min(phase, 1 - phase) <= TOGETHER:
        return "hop"
    if overlap >= NEGLIGIBLE or abs(phase - 0.5) > EVENLY_SPACED:
        return "skip"
    return "run"
