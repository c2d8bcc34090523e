"""A student's code: checking it, training with it, and never running it unasked."""

import json
import shutil

import numpy as np
import pytest
from helpers import tiny
from safetensors.numpy import load_file

import walkerlab
from walkerlab import LabError, Settings
from walkerlab.agents.own import OwnLearner
from walkerlab.agents.student_code import StudentCode
from walkerlab.bundles.packing import pack_run
from walkerlab.bundles.unpacking import import_bytes
from walkerlab.classroom import Visitor
from walkerlab.cli import main
from walkerlab.coursework import marking
from walkerlab.coursework.assignment import shipped_assignments
from walkerlab.coursework.check import check_file
from walkerlab.jobs import JobQueue
from walkerlab.paths import HOME
from walkerlab.settings.code import READ_HERE
from walkerlab.studies.conduct import StudyClaim
from walkerlab.studies.sweep import parse_sweep, read_sweep, sweep
from walkerlab.tasks import get_task
from walkerlab.views import tables

TD = "def td_target(reward, terminated, next_value, gamma):\n    return {}"
PPO = """def clipped_objective(ratio, advantage, clip):
    plain, clipped = ratio * advantage, ratio.clamp(1 - clip, 1 + clip) * advantage
    return {}"""
GAE = """def gae(td_error, ended, decay):
    out, later = torch.zeros_like(td_error), 0
    for t in {}:
        out[t] = later = td_error[t] + {} * later
    return out"""
BACKWARD, MASKED = "reversed(range(len(out)))", "decay * (1 - ended[t])"
RIGHT_TD = TD.format("reward + gamma * (1 - terminated) * next_value")
RIGHT = "\n".join(
    [RIGHT_TD, GAE.format(BACKWARD, MASKED), PPO.format("plain.minimum(clipped).mean()")]
)
SMALL = {"envs": 8, "rollout_steps": 8, "steps": 1200, "evaluations": 1, "selection_terrains": 4}


@pytest.fixture
def written(tmp_path):
    def write(source, name="mine.py"):
        (tmp_path / name).write_text(f"import torch\n{source}", "utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("source", "hint"),
    [
        (TD.format("reward + gamma * next_value"), "bootstrap after a fall"),
        (TD.format("reward + gamma * terminated * next_value"), "wrong way round"),
        (TD.format("reward - gamma * (1 - terminated) * next_value"), "sign"),
        (TD.format("reward + gamma * (1 - terminated) * next_value[:, None]"), "broadcasting"),
        (TD.format("reward.add_(gamma * (1 - terminated) * next_value)"), "changes a tensor"),
        (TD.format("reward + gama"), "line 3: NameError"),
        (GAE.format(BACKWARD, "decay"), "no mask"),
        (GAE.format("range(len(out))", MASKED), "wrong way in time"),
        (GAE.format(BACKWARD, "(1 - ended[t])"), "decay is missing"),
        (PPO.format("torch.max(plain, clipped).mean()"), "larger of the two"),
        (PPO.format("-torch.min(plain, clipped).mean()"), "sign"),
        (PPO.format("clipped.mean()"), "Only the clipped"),
        (PPO.format("torch.min(plain, clipped).detach().mean()"), "gradient"),
        (PPO.format("torch.min(plain[:, None], clipped).mean()"), "by hand"),
    ],
)
def test_check_names_a_planted_mistake(source, hint, written):
    (fault,) = check_file(written(source)).values()
    assert hint in fault


@pytest.mark.parametrize(
    "source",
    [
        RIGHT,
        TD.format("torch.where(terminated.bool(), reward, reward + gamma * next_value)"),
        TD.format(
            "torch.tensor([r + (0 if t else gamma * v) "
            "for r, t, v in zip(reward, terminated, next_value)])"
        ),
        PPO.format(
            "torch.where(advantage > 0, ratio.clamp(max=1 + clip), ratio.clamp(min=1 - clip))"
            ".mul(advantage).sum() / len(ratio)"
        ),
    ],
)
def test_right_answers_pass_however_they_are_written(source, written):
    assert main(["check", str(written(source))]) == 0


def test_the_starters_fail_as_unwritten_and_are_never_overwritten(tmp_path, capsys):
    assert main(["homework", str(tmp_path / "work")]) == 0
    for file in (files := sorted(tmp_path.glob("work/*.py"))):
        assert main(["check", str(file)]) == 1 and "not written yet" in capsys.readouterr().out
    files[0].write_text("my work")
    assert main(["homework", str(tmp_path / "work")]) == 0
    assert len(files) == 4 and files[0].read_text() == "my work"


@pytest.mark.parametrize("name", ["reinforce.py", "actor_critic.py"])
def test_an_example_agent_passes_and_fails_with_its_sign_flipped(name, written):
    source = (HOME / "examples" / name).read_text("utf-8")
    assert source.count("\n") < 100 and check_file(written(source)) == {"Agent": ""}
    assert "sign" in check_file(written(source.replace("= -(noisy", "= (noisy")))["Agent"]


@pytest.mark.parametrize("algo", ["ppo", "td3"])
def test_right_functions_train_as_ours_do_and_a_wrong_one_does_not(algo, written):
    def weights(**code):
        return walkerlab.train(tiny(algo, steps=2400, **code)).policy("latest").layers[0][0]

    ours, wrong = weights(), TD.format("reward + gamma * next_value")
    np.testing.assert_allclose(weights(code=written(RIGHT)), ours, atol=1e-4)
    assert not np.allclose(weights(code=written(wrong)), ours, atol=1e-4)


def test_an_own_agent_trains_resumes_and_logs_its_own_metrics(store):
    settings = Settings(code=HOME / "examples" / "reinforce.py", **SMALL)
    run = walkerlab.resume(walkerlab.train(settings), steps=400)
    assert run.settings.algo == "own" and run.log("progress")["mean_return"].notna().any()
    first, second = (
        OwnLearner(
            StudentCode(settings.code, "x.py"), settings.changed(seed=seed), get_task("walker")
        )
        for seed in (1, 2)
    )
    first.restore(saved := load_file(run.path / "state" / f"{run.checkpoint.state}.safetensors"))
    second.restore(first.save())
    np.testing.assert_equal(second.save(), saved)
    assert saved["optimizer/0/step"] == run.checkpoint.updates
    assert second.policy().digest == run.actor_digest("latest")
    assert import_bytes(pack_run(run, report=False), "x.zip", store).runs[0].policy().digest


def test_an_error_shows_the_students_line_and_the_run_keeps_its_checkpoint(written, store):
    with pytest.raises(LabError, match=r"mine.py, line 3: ZeroDivisionError.*\n +return 1 / 0"):
        walkerlab.train(tiny(code=written(TD.format("1 / 0"))), "mine")
    assert store.find("mine").status == "failed" and store.find("mine").policy()


def test_an_edited_file_is_another_setting_and_compare_shows_the_change(written, tmp_path):
    (study_file := tmp_path / "study.toml").write_text('[base]\ncode = "mine.py"')
    runs, ids = [], set()
    for source in (RIGHT_TD, RIGHT_TD + " + 0"):
        runs.append(walkerlab.train(tiny(code=written(source), steps=300)))
        ids.add(read_sweep(study_file).id)
    assert len(ids) == 2 and tables.differing_settings(runs).index.tolist() == ["Code"]
    assert "next_value + 0" in tables.code_differences(runs)[1][0]


def test_code_that_arrives_in_any_way_but_by_its_path_is_never_run(written, tmp_path, store):
    trace = tmp_path / "trace"
    file = written(f"open({str(trace)!r}, 'w').close()\n{RIGHT_TD}")
    run = walkerlab.train(tiny(code=file), runs_dir=tmp_path / "elsewhere")
    trace.unlink(), READ_HERE.clear()
    bundle = pack_run(run, "A")
    (copy,) = import_bytes(bundle, "a.zip", store).runs
    walkerlab.evaluate(copy, 1)
    (row,) = marking.mark(shipped_assignments()["fix-gae"], {"a.zip": lambda: bundle}, store, id)
    assert row.values and row.run.settings.code == run.settings.code
    folder = shutil.copytree(run.path, store.folder / "copied")
    study = f"[base]\ncode = {json.dumps(str(file))}".encode()
    for attempt in (
        lambda: walkerlab.resume(folder, steps=100),
        lambda: walkerlab.train(copy.settings),
        lambda: StudyClaim(store, sweep("x", {"code": copy.settings.code}, {})),
        lambda: parse_sweep(study, "uploaded.toml"),
        lambda: JobQueue().train(store, [tiny(code=file)], Visitor("The host", "key", True)),
    ):
        with pytest.raises(LabError, match="code"):
            attempt()
    assert not trace.exists()
