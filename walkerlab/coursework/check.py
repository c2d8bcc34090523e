"""Testing what a student's file defines. It gives a failing case and a hint, not the answer."""

from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from walkerlab.agents.own import OwnLearner
from walkerlab.agents.student_code import StudentCode
from walkerlab.coursework.mistakes import EXERCISES, Exercise, Function
from walkerlab.errors import LabError, SettingsError
from walkerlab.settings import Settings
from walkerlab.settings.code import AGENT, defined_in, read_code
from walkerlab.tasks import get_task
from walkerlab.tasks.environments import Step

TOY_ROBOTS, TOY_DECISIONS, TOY_EPISODE, TOY_UPDATES = 16, 2500, 8, 40


def check_file(path: Path) -> dict[str, str]:
    """For each thing that it defines, what is wrong with it; empty if nothing is."""
    torch.set_num_threads(1)  # more only slow down networks this small
    try:
        code, faults = StudentCode(read_code(path), path.name), {}
    except SettingsError as error:  # here it is a wrong answer, and not a wrong flag
        raise LabError(str(error)) from None
    for name in (name for name in (*EXERCISES, AGENT) if name in defined_in(code.source)):
        try:
            faults[name] = _agent_fault(code) if name == AGENT else _function_fault(code, name)
        except LabError as error:
            is_blank = isinstance(error.__cause__, NotImplementedError)
            faults[name] = "It is not written yet." if is_blank else str(error)
    return faults


def _function_fault(code: StudentCode, name: str) -> str:
    exercise, is_objective = EXERCISES[name], name == "clipped_objective"
    theirs = code.function(name, is_one_number=is_objective)
    for case in exercise.cases:
        try:
            found = theirs(*(given := _fresh(case)))
        except LabError as error:
            raise LabError(f"{error}\n{_shown(exercise, case)}") from error.__cause__
        if not _close(found, expected := exercise.right(*_fresh(case))):
            hints = (hint for hint, wrong in exercise.mistakes if _alike(theirs, wrong, exercise))
            hint = next(hints, "Work this case out by hand, and compare it step by step.")
            numbers = f"  expected {_listed(expected)}\n  got      {_listed(found)}"
            return f"{hint}\n{_shown(exercise, case)}\n{numbers}"
        if not all(map(_close, given[:-1], _fresh(case))):
            return "It changes a tensor that it was given, which the lab still needs. Use a copy."
        if is_objective and not _close(_slope(theirs, case), _slope(exercise.right, case)):
            return "The value is right, but its gradient is not. Is something detached?"
    return ""


def _fresh(case: tuple[Any, ...]) -> list[Any]:
    *tensors, number = case
    return [*(torch.as_tensor(tensor, dtype=torch.float32).clone() for tensor in tensors), number]


def _close(found: Tensor, expected: Tensor) -> bool:
    return torch.allclose(found, expected, atol=1e-4)


def _alike(theirs: Function, other: Function, exercise: Exercise) -> bool:
    return all(_close(theirs(*_fresh(case)), other(*_fresh(case))) for case in exercise.cases)


def _slope(function: Function, case: tuple[Any, ...]) -> Tensor:
    ratio, *others = _fresh(case)
    if (objective := function(ratio.requires_grad_(), *others)).requires_grad:
        objective.backward()
    return torch.zeros_like(ratio) if ratio.grad is None else ratio.grad


def _listed(value: Any) -> str:
    return str(torch.as_tensor(value).detach().double().round(decimals=4).tolist())


def _shown(exercise: Exercise, case: tuple[Any, ...]) -> str:
    return "\n".join(f"  {n} = {_listed(v)}" for n, v in zip(exercise.arguments, case, strict=True))


def _agent_fault(code: StudentCode) -> str:
    """A toy task with the walker's sizes, which pays for larger actions."""
    settings = Settings(code=code.source, envs=TOY_ROBOTS, rollout_steps=8)
    task = get_task("walker")
    agent, random, updates = OwnLearner(code, settings.algorithm, task), np.random.default_rng(0), 0
    states = random.normal(0, 0.1, (TOY_DECISIONS + 1, TOY_ROBOTS, task.observation_size))
    states, before = states.astype(np.float32), agent.policy()
    for t in range(TOY_DECISIONS):
        if not np.isfinite(action := agent.act(states[t])).all():
            return f"After {updates} updates on a toy task, its actions are not finite."
        reward, ended = action.clip(-1, 1).mean(1), np.full(TOY_ROBOTS, (t + 1) % TOY_EPISODE == 0)
        agent.observe(Step(states[t], action, reward, states[t + 1], ended, ended, TOY_ROBOTS, []))
        updates += sum(1 for _ in agent.learn())
        gain = (agent.policy()(states[0]) - before(states[0])).mean() if updates else 0
        if updates >= TOY_UPDATES and (abs(gain) > 0.1 or updates >= 10 * TOY_UPDATES):
            break
    if not updates:
        return f"`learn` yielded no metrics in {TOY_DECISIONS} decisions, so it never learns."
    if not gain:
        return "The policy never changes. Does the optimizer have its parameters, and take a step?"
    if not gain > -0.05:
        return "On a toy task, it learns to earn less. Check the sign of the loss."
    return ""
