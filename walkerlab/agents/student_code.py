"""Loading a student's file, and calling into it so that an error shows their own line."""

import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import ModuleType
from typing import Any

import torch
from torch import Tensor

from walkerlab.errors import LabError
from walkerlab.settings.code import code_id


class StudentCode:
    def __init__(self, source: str, file_name: str) -> None:
        self.source, self.file_name = source, file_name
        self.module = ModuleType(f"student_{code_id(source)}")
        sys.modules[self.module.__name__] = self.module  # where dataclasses look for it
        with self.blamed():
            exec(compile(source, file_name, "exec"), vars(self.module))

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except LabError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno or 1 for frame in frames if frame.filename == self.file_name]
            what = f"{type(error).__name__}: {error}".removesuffix(": ")
            if not lines:  # as when a function has other arguments than the lab gives it
                raise LabError(f"{self.file_name}: {what}") from error
            line = self.source.split("\n")[lines[-1] - 1].strip()
            raise LabError(f"{self.file_name}, line {lines[-1]}: {what}\n    {line}") from error

    def function(self, name: str, is_one_number: bool = False) -> Callable[..., Tensor]:
        """It must return a tensor that is one number, or else shaped like its first argument."""

        def call(*arguments: Any) -> Tensor:
            with self.blamed():
                result = getattr(self.module, name)(*arguments)
            wanted = [] if is_one_number else list(arguments[0].shape)
            if not isinstance(result, Tensor):
                raise LabError(f"{name} must return a tensor, not {type(result).__name__}.")
            if list(result.shape) != wanted:
                raise LabError(
                    f"{name} must return the shape {wanted}, not {list(result.shape)}. Check for "
                    + ("a missing mean." if is_one_number else "broadcasting, or a stray sum.")
                )
            return result.to(arguments[0].dtype)

        return call

    def td_target(self, full_discount: float) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
        """The student's, called as the agents call ours, whose discount is 0 after a fall."""
        theirs = self.function("td_target")

        def target(reward: Tensor, discount: Tensor, next_value: Tensor) -> Tensor:
            given = torch.broadcast_tensors(reward, discount, next_value)
            reward, discount, next_value = (tensor.flatten() for tensor in given)
            terminated, y = discount == 0, torch.empty_like(reward)
            gammas = discount.masked_fill(terminated, full_discount)
            for gamma in gammas.unique().tolist():  # an n-step return may have been cut short
                rows = gammas == gamma
                y[rows] = theirs(reward[rows], terminated[rows].float(), next_value[rows], gamma)
            return y.view_as(given[0])

        return target
