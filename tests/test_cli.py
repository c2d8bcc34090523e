import json
import os
import subprocess
import sys

import pandas as pd
import pytest
from helpers import own_runs, tiny
from PIL import Image

from walkerlab.cli import main


@pytest.fixture
def printed(capsys):
    def run(*arguments):
        assert main([str(argument) for argument in arguments]) == 0
        return capsys.readouterr().out

    return run


def test_train_resume_list_and_evaluate(printed, tmp_path):
    name, elsewhere = "[red]a :smile:", ("--runs-dir", tmp_path / "elsewhere")
    flags = ("--algo", "DDPG", "--noise-std", 0.3, "--steps", 800, "--evaluations", 1)
    assert name in printed("train", *flags, "--no-layer-norm", "--name", name, *elsewhere)
    printed(*elsewhere, "resume", name, "--steps", 400)
    assert name in printed("list", *elsewhere) and name not in printed("list")
    mine, *examples = json.loads(printed("list", "--json", *elsewhere))
    assert [mine[key] for key in ("name", "task", "algo")] == [name, "walker", "ddpg"]
    assert mine["status"] == "finished" and mine["steps"] >= 1200
    assert "walker-ppo" in [run["name"] for run in examples]
    score = json.loads(printed("evaluate", mine["path"], "--episodes", 2, "--json"))
    assert score["mean"] == pytest.approx(sum(score["returns"]) / 2)
    assert score["std"] >= 0 and len(score["outcomes"]) == 2


def test_test_writes_the_episode_that_gait_measures(printed, tmp_path, example_episode):
    printed("test", "walker-ppo", "--seed", 3, "--out", tmp_path / "new" / "folder")
    out = tmp_path / "new" / "folder"
    table = pd.read_csv(out / "episode.csv")
    assert table["reward"].sum() == pytest.approx(example_episode.total_reward)
    assert table["time"].iloc[[0, -1]].tolist() == [0.02, example_episode.duration]
    assert Image.open(out / "episode.gif").n_frames == (len(table) + 1) // 2
    assert len(list(out.glob("figure*.png"))) == 4 and len(list(out.glob("figure*.svg"))) == 3
    gait = json.loads(printed("gait", "walker-ppo", "--seed", 3, "--json"))
    assert gait["speed"] == pytest.approx(table["hull_velocity_x"].mean(), rel=0.1)
    assert len(gait["duty_factor"]) == 2 and gait["cost_of_transport"] > 0
    assert gait["gait"].capitalize() in printed("gait", "walker-ppo", "--seed", 3)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("train --noise-std -1", "noise_std must be a number from 0.01 to 2"),
        ("train --steps many", "steps must be a whole number"),
        ("train --steps 5 --minutes 1", "one budget"),
        ("train --algo sac --noise-std 0.2", "no effect"),
        ("train --colour red", "unrecognized"),
        ("train --gamma 0.9", "did you mean --discount?"),
        ("resume walker-ppo", "cannot resume"),
        ("evaluate walker-pp", "did you mean 'walker-ppo'"),
        ("evaluate walker-ppo --episodes 0", "episodes must be from 1"),
        ("evaluate walker-ppo --seed -1", "seed must be from 0"),
        ("gait walker-ppo --actor worst", "actor must be one of best, latest"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_nothing(command, message, capsys, runs_dir):
    assert main(command.split()) != 0
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not runs_dir.exists()


@pytest.mark.parametrize("encoding", ["cp1252", "cp1251"])
def test_a_console_that_lacks_a_letter_still_works(encoding, store):
    store.create(tiny(), "Łukasz").close()
    for arguments in (["list"], ["gait", "walker-ppo"]):
        command, variables = (
            [sys.executable, "-m", "walkerlab", *arguments],
            {"PYTHONIOENCODING": encoding},
        )
        assert subprocess.check_output(command, env=os.environ | variables)


def test_a_suggested_command_needs_no_quotes_and_a_run_that_cannot_learn_says_so(capsys, store):
    flags = ["--steps", "900", "--rollout-steps", "512", "--evaluations", "1"]
    assert main(["train", "--name", "Ann's run", *flags]) == 0
    out, errors = capsys.readouterr()
    assert "will make no update" in errors and "no update made" in out and "Finished" not in out
    assert f"walkerlab resume {own_runs(store)[0].id} " in out


def test_a_runs_folder_that_is_a_file_is_explained(runs_dir, capsys):
    runs_dir.write_text("")
    assert main(["train", "--runs-dir", str(runs_dir / "below")]) == 1
    assert "is a file. Give WALKERLAB_RUNS" in capsys.readouterr().err
