"""How long a run will take."""

import math
from collections.abc import Sequence
from statistics import median

from walkerlab.runs.plan import Counters, Plan
from walkerlab.runs.run import Run
from walkerlab.settings import Settings
from walkerlab.tasks import get_task

# Rough costs in seconds on two laptop-class cores. The user's own runs then correct them.
SIMULATOR_STEP, SOLVER_ITERATION = 1.3e-5, 7e-8
SHARED_SIMULATION = 0.75  # of the time, when two cores move half the robots each
BATCH_CALL = 1e-4
NETWORK_CALL = 8e-5
WEIGHT_TIMES_SAMPLE = 2.5e-11
BFLOAT16_SHARE = 0.35
WEIGHT_UPDATE = 1.5e-9
EVALUATION = 0.35
FIRST_GUESS = 2.0  # times those costs, until there is a run: many machines are slower
TYPICAL_EPISODE_STEPS, TYPICAL_SHARE_OF_CAP = 1050, 0.75


def expected_seconds(settings: Settings, earlier: Sequence[Run] = (), cores: int = 2) -> float:
    """Scaled by how this machine's latest runs compared with their own estimates."""
    if settings.minutes:
        return 60 * settings.minutes
    length = min(TYPICAL_EPISODE_STEPS, settings.episode_cap * TYPICAL_SHARE_OF_CAP)
    if not get_task(settings.task).has_course:
        length = settings.episode_cap
    steps = settings.steps or (settings.episodes or 0) * length
    timed = [run for run in earlier if _shows_pace(run)]
    ratios = [
        done.seconds / _modelled(run.settings, done.steps, len(run.checkpoint.evaluations))
        for run in timed[:5]
        if (done := run.checkpoint.counters).steps
    ]
    return _modelled(settings, steps, settings.evaluations, cores) * median(ratios or [FIRST_GUESS])


def seconds_left(run: Run) -> float:
    """From the run's own pace once it has one."""
    plan, now = run.checkpoint.plan, run.counters
    if plan.clock:
        return max(0.0, plan.clock[1] - now.seconds)
    done = getattr(now, plan.unit)
    if now.seconds < 3 or not done:
        return expected_seconds(run.settings) * (1 - plan.progress(now))
    return max(0.0, now.seconds * (plan.end - done) / done)


def steps_left(settings: Settings, plan: Plan, now: Counters) -> float:
    """At most."""
    if plan.clock:
        return math.inf
    left = plan.end - getattr(now, plan.unit)
    return float(left if plan.unit == "steps" else left * settings.episode_cap)


def seconds_to_resume(run: Run, **budget: float | None) -> float:
    return expected_seconds(run.settings.changed(**budget), [run]) if budget else seconds_left(run)


def steps_of_a_rollout(s: Settings) -> int:
    return s.envs * s.rollout_steps * s.action_repeat


def too_short_to_learn(s: Settings) -> str | None:
    """Why these settings would end a run before its first update, if they would."""
    rollout = steps_of_a_rollout(s)
    needed, wait = rollout, "one roll-out"
    if s.uses("warmup_steps") and s.warmup_steps > rollout:
        needed, wait = s.warmup_steps, "the warm-up"
    # The other robots step on while the budget's episodes are played.
    most = s.steps or (s.episodes and math.ceil(s.episodes / s.envs) * s.envs * s.episode_cap)
    if not most or most >= needed:
        return None
    return (
        f"This run will make no update: {wait} takes {needed:,} steps, and its budget ends "
        f"within {most:,}."
    )


def time_taken(run: Run) -> str:
    total, parent = f"{run.total_seconds:,.0f} s", run.identity.parent
    return f"{total}, of which {parent.seconds:,.0f} s trained {parent.name}" if parent else total


def in_words(seconds: float) -> str:
    if seconds < 90:
        return f"{max(1, round(seconds)) if seconds < 20 else 5 * round(seconds / 5)} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.0f} h"


def _shows_pace(run: Run) -> bool:
    trained_here = not (run.is_example or run.identity.origin or run.is_adopted)
    return trained_here and run.checkpoint.counters.seconds > 10


def _modelled(s: Settings, steps: float, evaluations: int, cores: int = 2) -> float:
    actor = 30 * s.actor_width + (s.actor_layers - 1) * s.actor_width**2
    critic = 30 * s.critic_width + (s.critic_layers - 1) * s.critic_width**2
    rounds = steps / s.action_repeat / s.envs
    work: float
    if s.algo == "ppo":
        updates = rounds * s.envs * s.epochs / s.batch_size
        passes, work = 6, 3 * (actor + critic)
    else:
        twins = s.twin_critics or s.algo == "sac"
        critic *= 2 if twins else 1
        updates = rounds * s.training_steps / s.rollout_steps
        passes = 6 + 4 * s.layer_norm + 2 * twins + 3 * (s.quantiles > 1)
        work = actor + 4 * critic + (3 * actor + 2 * critic) / s.policy_delay
    arithmetic = work * s.batch_size * WEIGHT_TIMES_SAMPLE / min(s.torch_threads, 2)
    if s.mixed_precision:
        from walkerlab.agents.device import has_bfloat16  # and so torch, which is slow to import

        arithmetic *= BFLOAT16_SHARE if has_bfloat16() else 1
    learning = updates * (passes * NETWORK_CALL + arithmetic + (actor + critic) * WEIGHT_UPDATE)
    acting = rounds * (NETWORK_CALL + actor * max(s.envs, 8) * WEIGHT_TIMES_SAMPLE)
    simulating = steps * (SIMULATOR_STEP + s.solver_iterations * SOLVER_ITERATION)
    simulating += rounds * BATCH_CALL
    if cores < 2:
        return acting + learning + simulating + evaluations * EVALUATION
    if s.algo == "ppo":
        return acting + learning + SHARED_SIMULATION * simulating + EVALUATION
    return acting + max(learning, simulating) + EVALUATION
