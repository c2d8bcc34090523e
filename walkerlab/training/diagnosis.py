"""Why a run failed, by stated rules. See docs/diagnosis.md."""

from collections.abc import Callable
from functools import cached_property

import numpy as np
from pydantic import BaseModel, computed_field

from walkerlab.runs.records import Health
from walkerlab.runs.run import Run
from walkerlab.tasks import get_task

GOOD_SCORE, GOOD_FINISHED = 280, 0.75  # of the best actor: in the standard world, and in any other
LITTLE_NOISE, MUCH_NOISE = 0.12, 0.9
MOSTLY_SATURATED, MOSTLY_STALLED = 0.85, 0.6
LARGE_KL = 1.0
STANDING_SPEED = 0.15  # m/s
MOST_FINDINGS = 2


class Finding(BaseModel):
    cause: str
    evidence: str
    advice: str

    def __str__(self) -> str:
        return f"{self.cause.capitalize()}: {self.evidence}. Try {self.advice}."


class Diagnosis(BaseModel):
    findings: list[Finding] = []  # the likeliest first
    is_healthy: bool = False
    remark: str = "No clear cause."

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summary(self) -> str:
        return " ".join(map(str, self.findings)) or self.remark

    def __str__(self) -> str:
        return self.summary


class Evidence:
    """What the rules read. "Late" is the last third of the checks."""

    def __init__(self, run: Run) -> None:
        self.run, self.settings, self.task = run, run.settings, get_task(run.settings.world)
        self.checks = run.checkpoint.evaluations
        self.scores = np.array([np.median(check.returns) for check in self.checks])
        self.late_count = max(1, len(self.checks) // 3)

    def late(self, read: Callable[[Health], float | None]) -> float:
        healths = [check.health for check in self.checks[-self.late_count :] if check.health]
        values = [value for health in healths if (value := read(health)) is not None]
        return float(np.median(values)) if values else np.nan

    def logged(self, column: str, quantile: float = 0.5) -> float:
        log = self.run.log("progress")
        return float(log[column].quantile(quantile)) if column in log else np.nan

    def ended(self, outcome: str) -> float:
        """The share of the later half of the training episodes."""
        log = self.run.log()
        return float((log["outcome"].tail((len(log) + 1) // 2) == outcome).mean())

    @cached_property
    def walks(self) -> bool | None:
        """Whether the best actor does what was asked. None if no score marks success."""
        best = self.run.best
        if (
            not best
            or self.settings.reward
            or self.settings.is_disturbed
            or not self.task.has_course
        ):
            return None
        if self.task.solved_score:
            return best.score >= GOOD_SCORE
        return bool(best.health and best.health.finished >= GOOD_FINISHED)


def diagnose(run: Run) -> Diagnosis:
    if run.checkpoint.updates == 0:
        advice = "a larger budget"
        return Diagnosis(
            findings=[
                Finding(
                    cause="no update", evidence="it ended before it learned anything", advice=advice
                )
            ]
        )
    evidence = Evidence(run)
    if len(evidence.checks) < 3:
        return Diagnosis(remark="No clear cause: it has too few checks to judge by.")
    rules = [_collapse] if evidence.walks else RULES
    if findings := [finding for rule in rules if (finding := rule(evidence))]:
        return Diagnosis(findings=findings[:MOST_FINDINGS])
    if evidence.walks is False:
        return Diagnosis()
    return Diagnosis(is_healthy=True, remark="No problem found.")


def _large_steps(seen: Evidence) -> Finding | None:
    if not (kl := seen.logged("kl", quantile=1)) > LARGE_KL:
        return None
    return Finding(
        cause="steps that are too large",
        evidence=f"an update moved the policy by a KL divergence of {kl:.2g}",
        advice=f"a learning_rate well under {seen.settings.learning_rate:g}, or a kl_limit of 0.05",
    )


def _saturated(seen: Evidence) -> Finding | None:
    if not (share := seen.late(lambda health: health.saturated)) > MOSTLY_SATURATED:
        return None
    return Finding(
        cause="a saturated actor",
        evidence=f"{share:.0%} of its actions are at a limit, where they have no gradient",
        advice=f"a learning_rate well under {seen.settings.learning_rate:g}",
    )


def _overestimating(seen: Evidence) -> Finding | None:
    estimate, achieved = seen.late(lambda h: h.estimate), seen.late(lambda h: h.achieved)
    if not estimate - achieved > max(abs(achieved) / 2, 5 * seen.settings.reward_scale):
        return None
    remedy = "a smaller tau, or TD3" if seen.settings.algo == "ddpg" else "a smaller discount"
    return Finding(
        cause="an overestimating critic",
        evidence=f"it expects a return of {estimate:.3g}, and {achieved:.3g} follows",
        advice=remedy,
    )


def _much_noise(seen: Evidence) -> Finding | None:
    if not (seen.walks is False and (noise := seen.logged("noise_std")) > MUCH_NOISE):
        return None
    return Finding(
        cause="too much noise",
        evidence=f"it was {noise:.2f} on actions from -1 to 1, and {seen.ended('finished'):.0%} "
        "of the later training episodes finished",
        advice="a noise_std of about 0.4",
    )


def _little_noise(seen: Evidence) -> Finding | None:
    if not (seen.walks is False and (noise := seen.logged("noise_std", 0.9)) < LITTLE_NOISE):
        return None
    return Finding(
        cause="too little noise",
        evidence=f"it was {noise:.2f}, and the best check reached only {seen.scores.max():.0f}",
        advice="a noise_std of about 0.4",
    )


def _standing(seen: Evidence) -> Finding | None:
    speed, fell = seen.late(lambda h: h.speed), seen.late(lambda h: h.fell)
    stands, stalled = speed < STANDING_SPEED and fell < 0.5, seen.ended("cut")
    is_cut_for_it = seen.settings.patience and stalled > MOSTLY_STALLED and seen.scores.max() < 50
    if seen.settings.reward or not (stands or is_cut_for_it):
        return None
    return Finding(
        cause="standing still",
        evidence=f"it stays up, but moves at {speed:.2f} m/s"
        if stands
        else f"{stalled:.0%} of the later training episodes were cut, as the robot did not advance",
        advice="a smaller fall_penalty or effort_weight, so that trying to walk costs less",
    )


def _collapse(seen: Evidence) -> Finding | None:
    first, peak, last = seen.scores[0], seen.scores.max(), seen.scores[-2:].max()
    if not (peak - first > 150 and peak > 0 and last < first + (peak - first) / 3):
        return None
    return Finding(
        cause="a collapse after learning",
        evidence=f"its checks reached {peak:.0f}, and ended at {last:.0f}. The best actor is kept",
        advice="a smaller final_rate_share, so that late updates are smaller",
    )


def _still_improving(seen: Evidence) -> Finding | None:
    earlier, late = seen.scores[: -seen.late_count], seen.scores[-seen.late_count :]
    gain = late.max() - earlier.max()
    if not gain > max(20, 0.1 * np.ptp(seen.scores)):
        return None
    return Finding(
        cause="a budget that ended too soon",
        evidence=f"its checks were still rising, from {earlier.max():.0f} to {late.max():.0f}",
        advice="more steps, or resume it",
    )


# A cause comes before the symptoms that it may lead to.
RULES = [
    *(_little_noise, _much_noise, _collapse, _large_steps, _overestimating, _saturated),
    *(_standing, _still_improving),
]
