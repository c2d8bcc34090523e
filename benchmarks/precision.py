"""The paper's PPO in bfloat16 and in float32: a short run of each, and one gradient in both.

A processor without bfloat16 gets the same rounding around float32 products, which is as exact as
the real instructions but saves no time.
"""

import tempfile
from contextlib import ExitStack
from unittest.mock import patch

import torch

import walkerlab
from benchmarks import results
from walkerlab.agents import device
from walkerlab.agents.ppo import PPO, Experience

SETTINGS = walkerlab.Settings(
    preset="paper", seed=100, steps=300_000, torch_threads=1, evaluations=1, selection_terrains=4
)
TYPES = {"float32": torch.float32, "bfloat16": torch.bfloat16}
GRADIENT_EVERY = 200  # updates

addmm, update = torch.addmm, PPO.update


def rounded_addmm(bias: torch.Tensor, x: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    return addmm(bias.float(), x.float(), weight.float()).to(x.dtype)


def gradient(agent: PPO, batch: Experience, hidden_type: torch.dtype) -> torch.Tensor:
    with patch.object(agent.actor, "hidden_type", hidden_type):
        parts = agent.actor_optimizer.gradients(agent.actor_loss(batch))
    return torch.cat([part.flatten() for part in parts]).double()


def measure(hidden_type: torch.dtype) -> dict[str, object]:
    cosines = []

    def compared_update(agent: PPO, batch: Experience) -> dict[str, float]:
        if agent.actor_optimizer.steps % GRADIENT_EVERY == 0:
            exact, rounded = (gradient(agent, batch, kind) for kind in TYPES.values())
            cosines.append(round(torch.cosine_similarity(exact, rounded, 0).item(), 4))
        return update(agent, batch)

    with ExitStack() as stack:
        if not device.has_bfloat16():
            stack.enter_context(patch("torch.addmm", rounded_addmm))
        stack.enter_context(
            patch("walkerlab.agents.kit.choose_hidden_type", lambda *_: hidden_type)
        )
        stack.enter_context(patch.object(PPO, "update", compared_update))
        run = walkerlab.train(SETTINGS, runs_dir=stack.enter_context(tempfile.TemporaryDirectory()))
        return {
            "last 100 episodes": round(run.log()["reward"].tail(100).mean(), 1),
            "last check": round(run.checkpoint.evaluations[-1].score, 1),
            "median KL": round(run.log("progress")["kl"].median(), 4),
            "cosines between the two gradients": cosines,
        }


if __name__ == "__main__":
    found = {name: measure(kind) for name, kind in TYPES.items()}
    print(found)
    results.update("precision", {"is imitated": not device.has_bfloat16()} | found)
