"""The share of a default run's time that goes on looking inside the learner.

Two runs differ by more than this share, so the work itself is timed, with all of it on one core.
"""

import tempfile
import time
from collections import Counter
from unittest.mock import patch

import torch

from benchmarks import results
from walkerlab import Settings
from walkerlab.agents import ppo
from walkerlab.agents.assembly import Learner
from walkerlab.runs.store import Store
from walkerlab.runs.writer import RunWriter
from walkerlab.training import checks, selection
from walkerlab.training.start import claim_new, train_claimed

spent = Counter()


def time_calls(owner, name, weight=lambda *_: 1):
    function = getattr(owner, name)

    def timed(*arguments):
        began, value = time.perf_counter(), function(*arguments)
        value = list(value) if name == "_decisions" else value
        spent[name] += weight(*arguments) * (time.perf_counter() - began)
        return value

    patch.object(owner, name, timed).start()


if __name__ == "__main__":
    time_calls(ppo, "health")
    time_calls(ppo.PPO, "ratio", lambda *_: not torch.is_grad_enabled())  # which only health needs
    time_calls(Learner, "critic")
    time_calls(RunWriter, "save_critic")
    time_calls(selection, "screen")
    # Less a screen's own episodes, which are played in any case.
    time_calls(checks, "_decisions", lambda _stop, _policy, first, *_: -(first == 0))
    with tempfile.TemporaryDirectory() as folder:
        seconds = train_claimed(
            claim_new(Store(folder), Settings(), None), cores=1
        ).counters.seconds
    found = {"run_seconds": seconds, "inside_seconds": round(spent.total(), 2)}
    print(found, f"{spent.total() / seconds:.1%}")
    results.update("inside_cost", found)
