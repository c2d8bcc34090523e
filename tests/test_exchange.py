"""Other tools' policies and logs, our policies for them, and the notebook's views."""

import runpy

import gymnasium
import numpy as np
import onnxruntime
import pandas as pd
import pytest
import stable_baselines3 as sb3
import torch
from helpers import tiny
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

import walkerlab
from walkerlab import LabError
from walkerlab.bundles.packing import pack_run
from walkerlab.bundles.unpacking import import_bytes
from walkerlab.cli import main
from walkerlab.exchange.monitor import parse_monitor
from walkerlab.exchange.onnx_export import onnx_bytes
from walkerlab.paths import HOME

MONITOR = '#{"t_start": 1.5, "env_id": "BipedalWalkerHardcore-v3"}\n'
MONITOR += "r,l,t\n-99.5,60,0.25\n301.125,1600,3.5\n"
torch.set_num_threads(1)


def onnx_actions(data, seen):
    return onnxruntime.InferenceSession(data).run(["action"], {"observation": seen})[0]


@pytest.mark.parametrize("algo", ["PPO", "A2C", "DDPG", "TD3", "SAC"])
def test_an_adopted_model_and_its_onnx_act_as_the_model_does(algo, example_episode, tmp_path):
    env = make_vec_env(
        "BipedalWalker-v3", monitor_dir=tmp_path, env_kwargs={"max_episode_steps": 30}
    )
    env = VecNormalize(env, clip_obs=2) if algo in ("PPO", "SAC") else env
    small = {"n_steps": 64} if algo in ("PPO", "A2C") else {"buffer_size": 200}
    model = getattr(sb3, algo)(
        "MlpPolicy", env, 3e-3, policy_kwargs={"net_arch": [20, 12]}, **small
    )
    run = walkerlab.adopt(model.learn(128), "theirs", monitor=tmp_path / "0.monitor.csv")
    seen, logged = example_episode.observations, pd.read_csv(tmp_path / "0.monitor.csv", header=1)
    normalised = env.normalize_obs(seen) if isinstance(env, VecNormalize) else seen
    expected = model.predict(normalised, deterministic=True)[0]
    np.testing.assert_allclose(walkerlab.load_policy("theirs")(seen), expected, atol=1e-5)
    np.testing.assert_allclose(onnx_actions(onnx_bytes(run.policy()), seen), expected, atol=1e-5)
    assert run.log()["reward"].tolist() == logged["r"].tolist() and run.condition == "finished"
    direct, adopted = (walkerlab.record(p, max_steps=3) for p in (model, run.policy()))
    np.testing.assert_allclose(direct.actions, adopted.actions, atol=1e-4)


def test_onnx_from_the_command_line_has_the_normaliser_and_the_action_repeat(
    example_episode, tmp_path
):
    file = tmp_path / "walker.onnx"
    assert main(["export", "walker-ppo", "--out", str(file)]) == 0
    seen = example_episode.observations
    np.testing.assert_allclose(
        onnx_actions(file, seen), walkerlab.load_policy("walker-ppo")(seen), atol=1e-5
    )
    assert (
        onnxruntime.InferenceSession(file).get_modelmeta().custom_metadata_map["action_repeat"]
        == "2"
    )


def test_a_torch_network_is_adopted_on_its_task_and_travels_in_a_bundle(store):
    network = nn.Sequential(nn.Linear(17, 9, bias=False), nn.Tanh(), nn.Linear(9, 6))
    (run,) = import_bytes(pack_run(walkerlab.adopt(network), report=False), "x.zip", store).runs
    seen = 20 * torch.randn(5, 17)
    np.testing.assert_allclose(run.policy()(seen), network(seen).detach().clamp(-1, 1), atol=1e-5)
    assert run.settings.task == "cheetah" and "learning_rate" not in run.settings.used()
    assert len(walkerlab.record(network, "cheetah", max_steps=2)) == 2
    with pytest.raises(LabError, match="cannot resume"):
        walkerlab.resume(run, steps=10)


@pytest.mark.parametrize(
    ("network", "message"),
    [
        (nn.Sequential(nn.Linear(24, 9), nn.ELU(), nn.Linear(9, 4)), "This has Linear, ELU"),
        (nn.Sequential(nn.Linear(24, 4), nn.ReLU()), "This has Linear, ReLU"),
        (nn.Sequential(nn.Linear(24, 3)), "24 inputs to 4 outputs"),
        ("model.zip", "Load it first"),
    ],
)
def test_what_cannot_be_adopted_is_refused_with_its_cause(network, message):
    with pytest.raises(LabError, match=message):
        walkerlab.adopt(network)


@pytest.mark.parametrize(
    "text",
    [
        MONITOR,
        "\ufeff" + MONITOR.replace("\n", ",,\r\n") + ",,,\r\n",
        '"#{""t_start"": 1.5";" ""env_id"": ""BipedalWalkerHardcore-v3""}";\n'
        "r;l;t\n301,125;1600;3,5\n-99,5;60;0,25\n",
        MONITOR.replace(",", "\t"),
    ],
)
def test_a_monitor_log_imports_as_a_curve_however_it_was_saved(text, store):
    (run,) = import_bytes(text.encode(), "theirs.monitor.csv", store).runs
    assert (run.name, run.settings.task, run.has_actor) == ("theirs", "hardcore", False)
    rows = run.log()[["reward", "steps", "seconds"]].to_numpy().tolist()
    assert rows == [[-99.5, 60, 0.25], [301.125, 1660, 3.5]]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (MONITOR.replace("1600", '"1,600"').encode(), "line 4: l is '1,600'"),
        (MONITOR.replace("-99.5", "").encode(), "line 3: r is ''"),
        (MONITOR.encode("utf-16"), "UTF-8"),
        (b"a,b\n1,2", "no header"),
    ],
)
def test_a_log_that_could_be_misread_is_refused(data, message):
    with pytest.raises(LabError, match=message):
        parse_monitor(data, "x.csv")


def test_a_stateful_policy_starts_each_episode_afresh():
    class Tiring:
        calls = 0

        def __call__(self, observation):
            self.calls += 1
            return torch.ones(4, requires_grad=True) * (1 if self.calls < 20 else -1)

    class WithReset(Tiring):
        def reset(self):
            self.calls = 0

    alone = [walkerlab.record(Tiring(), seed=seed).total_reward for seed in (0, 1)]
    for policy in (Tiring(), WithReset()):
        assert walkerlab.evaluate(policy, 2).returns == pytest.approx(alone)


def test_every_task_gives_float32_observations():
    kinds = []
    walkerlab.record(lambda seen: kinds.append(seen.dtype) or [0] * 6, "cheetah", max_steps=2)
    assert kinds == [np.float32] * 2 and gymnasium.make("HalfCheetah-v5").reset()[0].dtype == float


def test_the_tensorboard_example_logs_metrics_and_checks(tmp_path):
    example = runpy.run_path(str(HOME / "examples" / "log_to_tensorboard.py"))
    example["train_and_log"](tiny(), str(tmp_path / "logs"))
    events = EventAccumulator(str(tmp_path / "logs")).Reload()
    assert events.Scalars("check")[-1].step >= 1500 and events.Scalars("critic_loss")


def test_things_print_in_a_line_and_keep_users_text_as_text_in_a_notebook(example_episode):
    run = walkerlab.train(tiny(steps=300), "<b>mine")
    things = (
        run,
        walkerlab.evaluate(run, 1),
        example_episode,
        walkerlab.measure_gait(example_episode),
    )
    assert all(len(str(thing)) < 120 for thing in (*things, run.policy()))
    pages = [thing._repr_html_() for thing in things]
    assert "&lt;b&gt;mine" in pages[0] and "<img" in pages[0] and "Stride time" in pages[3]
