"""The exercises. Each trains for under a minute on two cores."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from walkerlab.evaluation.scoring import robustness
from walkerlab.lessons.exercise import Exercise, Outcome, Values
from walkerlab.presets.walker import IN_OTHER_WORLDS
from walkerlab.studies.results import MEASURES, Measure, Result, Results
from walkerlab.tasks.disturbance import Disturbance
from walkerlab.training.diagnosis import MOSTLY_SATURATED

SHORT: dict[str, Any] = {"steps": 200_000, "evaluations": 6, "selection_terrains": 16}
FIXED_NOISE = SHORT | {"noise_schedule": "fixed"}
SAME_FOR_BOTH = SHORT | {"steps": 150_000, "patience": 100}
SAME_FOR_BOTH |= {"fall_penalty": 8, "effort_weight": 2, "reward_scale": 1}
TASKS_REWARD = {"fall_penalty": 100, "effort_weight": 1}
TINY_DDPG = SHORT | {"algo": "ddpg", "steps": 40_000}
ANY_WORLD = IN_OTHER_WORLDS | SHORT | {"steps": 250_000}
PUSH = Disturbance("push", 200, at=2)


def _each(read: Callable[[Result], float], found: Results) -> Values:
    return {label: read(result) for label, result in found.items()}


def _saturated(result: Result) -> float:
    health = result.runs[0].checkpoint.evaluations[-1].health
    return health.saturated if health else np.nan


def _falls_when_pushed(found: Results) -> Values:
    (result,) = found.values()
    scores = robustness(result.runs[0].policy(), PUSH)
    return {f"{force:g} N": 1 - score.survived_share for force, score in scores.items()}


def _difference(margin: float, first: float, second: float) -> int:
    """0 if the first leads by the margin, 1 if the second does, and 2 if neither."""
    if abs(first - second) < margin:
        return 2
    return 0 if first > second else 1


def _alternation(unpaid: float, paid: float) -> int:
    if paid < 0.5:
        return 2
    return 1 if unpaid < 0.5 else 0


def _weakest_push(none: float, weak: float, middling: float, *_strong: float) -> int:
    if max(none, weak) >= 0.5:
        return 0
    return 1 if middling >= 0.5 else 2


def _travel(_for_distance: float, for_steps: float) -> int:
    if abs(for_steps) < 1:
        return 2
    return 0 if for_steps > 0 else 1


SCORES = partial(_each, lambda result: result.means[0])
SPEEDS = partial(_each, lambda result: result.measures["speed"][0])

EXERCISES = {
    "Noise level": Exercise(
        "noise",
        "PPO explores by adding noise to each action. Which noise gives the best test score?",
        {f"Noise {size}": FIXED_NOISE | {"noise_std": size} for size in (0.1, 0.5, 1.0)},
        MEASURES["score"],
        SCORES,
        lambda *scores: int(np.argmax(scores)),
        (
            Outcome(
                "0.1, the least",
                "The least noise won. With this seed, more noise gave a lower score.",
            ),
            Outcome(
                "0.5, in between",
                "The middle noise won. With this seed, less and more noise both scored lower.",
            ),
            Outcome(
                "1.0, the most",
                "The most noise won. With this seed, less noise gave a lower score.",
            ),
        ),
        "PPO can only learn from actions that it tries. With little noise it tries few new "
        "movements. With much noise, the noise itself makes the robot fall, and the policy is "
        "trained for a robot that shakes. The test has no noise.",
        ("See the paper's three noise levels", "Studies", {"kind": "The paper"}),
    ),
    "DDPG against PPO": Exercise(
        "seeds",
        "Both get 150,000 steps and the same reward. Which has the higher test score?",
        {algo.upper(): SAME_FOR_BOTH | {"algo": algo} for algo in ("ddpg", "ppo")},
        MEASURES["score"],
        SCORES,
        partial(_difference, 30),
        (
            Outcome("DDPG, by 30 or more", "DDPG learned more than PPO from these few steps."),
            Outcome("PPO, by 30 or more", "PPO learned more than DDPG from these few steps."),
            Outcome("They are within 30", "The scores are too close to name a winner."),
        ),
        "DDPG is off-policy: it keeps old steps and learns from them many times, which helps when "
        "steps are few. PPO needs less computing for each step, which helps when time is short. "
        "One seed cannot rank two algorithms: see how far apart the seeds of each one are.",
        ("See why the paper ranks them the other way", "Studies", {"kind": "The paper"}),
    ),
    "Our additions": Exercise(
        "fall",
        "In the task, a fall costs 100. Our quick PPO is charged only 7, and double for effort. "
        "Which reward trains the better walker, when the task's own reward is the judge?",
        {"Our reward": SHORT, "The task's reward": SHORT | TASKS_REWARD},
        MEASURES["score"],
        SCORES,
        partial(_difference, 30),
        (
            Outcome(
                "Our reward, by 30 or more",
                "Training on another reward gave the higher score on the task's own reward.",
            ),
            Outcome(
                "The task's reward, by 30 or more",
                "With this seed, the task's reward gave the higher score. Look at the robots: "
                "standing still scores about -20, which can be more than running and falling.",
            ),
            Outcome("They are within 30", "With this seed, the reward changed the score little."),
        ),
        "A robot that tries to walk falls often at first. If a fall costs 100, standing still pays "
        "more than trying, so the learner may stop trying. A cheap fall lets it practise. Changing "
        "the reward to help learning is called reward shaping.",
        ("See what each addition is worth", "Studies", {"kind": "Our additions"}),
    ),
    "Diagnosis": Exercise(
        "saturation",
        "We break DDPG: its learning rate is 0.03, not 0.0007, and τ is 1, so its target networks "
        "follow at once. It trains briefly, beside a normal one. What happens to its actions?",
        {"Unchanged": TINY_DDPG, "Broken": TINY_DDPG | {"learning_rate": 0.03, "tau": 1}},
        Measure("Actions at a limit, -1 or 1", ".0%"),
        partial(_each, _saturated),
        lambda _unchanged, broken: int(broken > MOSTLY_SATURATED),
        (
            Outcome(
                "Many stay between the limits",
                "With this seed the actor is not saturated. Look for other signs in the charts.",
            ),
            Outcome(
                f"Over {MOSTLY_SATURATED:.0%} go to a limit",
                "The actor is saturated: almost every action is -1 or 1.",
            ),
        ),
        "The actor ends with tanh, which is flat far from 0. Large updates can push it there. Then "
        "its gradient is almost 0, and it stops learning. The critic's loss may not show this, "
        "because a robot that always does the same is easy to predict.",
        (
            "Diagnose three more failed runs",
            "Compare",
            {"runs": ["mystery-1", "mystery-2", "mystery-3"]},
        ),
        is_diagnosed=True,
    ),
    "Reward and gait": Exercise(
        "gait",
        "The task pays for distance only. We also pay one robot for swinging each leg past the "
        "other. Which robots alternate their legs in most strides?",
        {
            "Not paid": SHORT | {"mirror": False},
            "Paid": SHORT | {"mirror": False, "alternation_weight": 2},
        },
        Measure("Alternating strides (0% without a steady gait)", ".0%"),
        partial(_each, lambda result: result.gaits[0].get("alternating_share", 0)),
        _alternation,
        (
            Outcome("Both", "Both alternate. This seed found that gait without being paid for it."),
            Outcome("Only the paid robot", "Only the robot that is paid to alternate does so."),
            Outcome(
                "Not even the paid robot",
                "The paid robot did not learn a steady alternating gait in this short run.",
            ),
        ),
        "A learner has no idea of a natural gait. Keeping one leg in front also earns the pay for "
        "distance. Mirroring is off here, because it also makes the legs alternate.",
        ("See a longer run with this pay", "Watch", {"run": "walker-natural", "view": "Gait"}),
    ),
    "Reward hacking": Exercise(
        "hacking",
        "Walking is swinging each leg past the other. So we pay one robot only for that, and "
        "charge it for a fall. How does it move?",
        {
            "Paid for distance": SHORT,
            "Paid for swinging": SHORT | {"reward": "10 * alternation + 0.1 * fall"},
        },
        MEASURES["speed"],
        SPEEDS,
        _travel,
        (
            Outcome(
                "Forward, at 1 m/s or more",
                "It moves forward, but not because we asked: the reward has no term for direction.",
            ),
            Outcome(
                "Backward, at 1 m/s or more",
                "It moves backward. That earns the same pay as moving forward.",
            ),
            Outcome(
                "Under 1 m/s, either way",
                "It travels slowly or not at all. Nothing in its reward asks it to travel.",
            ),
        ),
        "A learner improves the reward that you wrote, and not the one that you meant. If it finds "
        "a way to be paid without doing the job, that is called reward hacking.",
        ("Write a better reward", "Build", {"change": "Goal"}),
    ),
    "The Moon": Exercise(
        "moon",
        "On the Moon, the robot has a sixth of its weight and the same motors. It trains for "
        "250,000 steps in each place. Where is it faster after that?",
        {"Earth": ANY_WORLD, "Moon": ANY_WORLD | {"gravity": 1.62}},
        MEASURES["speed"],
        SPEEDS,
        partial(_difference, 0.5),
        (
            Outcome("On Earth, by 0.5 m/s or more", "So far, the robot is slower on the Moon."),
            Outcome("On the Moon, by 0.5 m/s or more", "So far, the robot is faster on the Moon."),
            Outcome("They are within 0.5 m/s", "The two speeds are almost the same."),
        ),
        "Less weight does not make learning easier. Only a foot on the ground can push the robot "
        "forward. On the Moon, it has less friction and spends more time in the air. So a short "
        "run often has not learned to run there yet. A longer run does, as walker-moon shows.",
        ("Watch walker-moon", "Watch", {"run": "walker-moon", "view": "Replay"}),
    ),
    "Robustness": Exercise(
        "push",
        "The robot weighs 65 N, and training never pushes it. We push it backward for 0.2 s. "
        "What is the smallest force that makes it fall on half of the terrains?",
        {"Quick PPO": {}},
        Measure("Falls, on 10 terrains", ".0%"),
        _falls_when_pushed,
        _weakest_push,
        (
            Outcome("100 N or less", "It falls on half of the terrains at 100 N or less."),
            Outcome("200 N", "It survives 100 N on most terrains, but not 200 N."),
            Outcome("300 N or more", "It survives even 200 N on most terrains."),
        ),
        "A score measures only the conditions of its test. The noise of training acts like many "
        "small pushes, so a policy can survive some. To survive large pushes, it must train with "
        "them, as the example walker-sturdy did.",
        (
            "Push walker-sturdy",
            "Watch",
            {"run": "walker-sturdy", "view": "Disturb", "experiment": "push", "push": "300"},
        ),
        shown_under=PUSH,
    ),
}
BY_NAME = {exercise.name: exercise for exercise in EXERCISES.values()}
