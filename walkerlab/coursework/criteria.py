"""Measuring an assignment's criteria, and checking its rules, for one run."""

import threading
from dataclasses import replace

from walkerlab.coursework.assignment import OF_THE_SCORE, Assignment, Criterion
from walkerlab.evaluation.scoring import as_score, play_trial
from walkerlab.evaluation.typical_gait import median_gait
from walkerlab.policy import Policy
from walkerlab.runs.run import Run

# Not the terrains of the standard score, on which a student may have picked the best of many runs.
FIRST_TERRAIN, GAIT_TERRAINS = 2_000_000, 3


def measure(_stop: threading.Event, policy: Policy, assignment: Assignment) -> list[float | None]:
    """Each criterion's value, in the assignment's world. A gait may have nothing to measure."""
    policy = replace(policy, world=assignment.judged_in)
    terrains = range(FIRST_TERRAIN, FIRST_TERRAIN + assignment.terrains)
    found: dict[object, dict[str, float]] = {}

    def value(criterion: Criterion) -> float | None:
        disturbance, is_gait = criterion.disturbed_by, criterion.measure not in OF_THE_SCORE
        if (key := (disturbance, is_gait)) not in found and is_gait:
            found[key] = median_gait(policy, terrains[:GAIT_TERRAINS], disturbance)
        elif key not in found:
            played = [play_trial(policy, policy.world, (n, disturbance)) for n in terrains]
            score = as_score(policy.world, FIRST_TERRAIN, played)
            shares = {"finished": score.finished_share, "survived": score.survived_share}
            found[key] = {"score": score.mean} | shares
        number = found[key].get(criterion.measure)
        return None if number is None else round(number, 3)

    return list(map(value, assignment.criteria))


def broken_rules(run: Run, assignment: Assignment, student: str) -> list[str]:
    """By what the run says of itself."""
    s, used, broken = run.settings, run.settings.used(), []
    for name, value in assignment.fixed().items():
        if used.get(name) != value:
            broken.append(
                f"{name} is {used.get(name, 'not set')}, and must be {str(value) or 'empty'}"
            )
    # The robots end together, so a run may pass its budget by one decision of each.
    if (steps := run.checkpoint.counters.steps) > assignment.max_steps + s.envs * s.action_repeat:
        broken.append(f"trained for {steps:,} steps, of {assignment.max_steps:,} allowed")
    if run.is_adopted:
        broken.append("trained by another tool")
    elif student and s.seed != (seed := assignment.seed_for(student)):
        broken.append(f"seed is {s.seed}, and this name's is {seed}")
    if assignment.needs_code and not s.code:
        broken.append("has no code of its own")
    if run.identity.parent:
        broken.append(f"started from the run {run.identity.parent.name}")
    return broken
