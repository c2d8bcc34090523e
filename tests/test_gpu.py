import numpy as np
import pytest
import torch
from helpers import tiny

import walkerlab

GPUS = {"cuda": torch.cuda.is_available(), "mps": torch.mps.is_available()}
on_each_gpu = pytest.mark.parametrize(
    "device",
    [
        pytest.param(name, marks=pytest.mark.skipif(not found, reason=f"needs {name}"))
        for name, found in GPUS.items()
    ],
)
for_each_algo = pytest.mark.parametrize("algo", ["ppo", "ddpg", "td3", "sac"])


@on_each_gpu
@for_each_algo
def test_a_gpu_learns_what_the_cpu_does(device, algo, example_episode):
    # One short phase of learning, before the simulator can blow rounding errors up.
    settings = tiny(algo, steps=280)
    there, here = (walkerlab.train(settings.changed(device=name)) for name in (device, "cpu"))
    seen = example_episode.observations
    actions = there.policy("latest")(seen)
    np.testing.assert_allclose(actions, here.policy("latest")(seen), atol=1e-3)
    assert np.abs(actions - there.policy(0)(seen)).max() > 1e-2


@on_each_gpu
@for_each_algo
def test_a_child_trains_and_resumes_on_a_gpu(device, algo):
    more = {} if algo == "ppo" else {"quantiles": 4, "dropped_quantiles": 1}
    settings = tiny(algo, device=device, actor_width=96, mixed_precision=True, **more)
    run = walkerlab.resume(walkerlab.train(settings, parent="walker-ppo"), steps=500)
    assert run.status == "finished" and run.counters.steps >= 2000
