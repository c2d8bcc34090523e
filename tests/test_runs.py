import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import tiny

import walkerlab
from walkerlab import LabError
from walkerlab.evaluation.scoring import kept_score
from walkerlab.policy import Policy
from walkerlab.runs.files import write_atomically
from walkerlab.runs.run import Run

FORMAT_1_RUN = Path(__file__).parent / "fixtures" / "format-1-run"


def created(store, name=None):
    writer = store.create(tiny(), name)
    writer.close()
    return Run.open(writer.path)


@pytest.mark.parametrize("name", ["歩く 🦿", "../../up", "CON", 'a:b*?"<>|', "[b]x[/b] $x$", ".."])
def test_a_name_is_kept_as_typed_and_its_folder_is_safe(store, name):
    run = created(store, name)
    assert store.find(name).name == name
    assert run.path.parent == store.folder and not set(run.path.name) & set('<>:"/\\|?*')


@pytest.mark.parametrize("name", ["", "  ", "two\nlines", "x" * 81])
def test_an_unusable_name_is_refused(store, name):
    with pytest.raises(LabError, match="name must be"):
        created(store, name)


def test_a_taken_name_never_overwrites(store):
    names = [created(store, name).name for name in ("a", "a", "walker-ppo")]
    assert names == ["a", "a-2", "walker-ppo-2"]
    with pytest.raises(LabError, match="already called"):
        store.rename(store.find("a"), "a-2")


def test_rename_and_delete(store):
    run = created(store, "before")
    store.rename(run, "after")
    assert store.find("after").id == store.find(str(run.path)).id == run.id
    store.delete(run)
    with pytest.raises(LabError, match="No run is called 'after'"):
        store.find("after")
    usurper = created(store, "after")
    restored = store.restore(*store.binned())
    assert (restored.id, restored.name) == (run.id, "after-2") and not store.binned()
    store.delete(restored)
    store.erase(*store.binned())
    assert not run.path.exists() and usurper.path.exists()


def test_examples_are_read_only(store):
    example = store.find("walker-ppo")
    for change in (store.delete, lambda run: store.rename(run, "x"), walkerlab.resume):
        with pytest.raises(LabError, match="cannot"):
            change(example)


def test_each_example_is_solved_and_its_kept_score_is_true(store):
    examples = [run for run in store.runs() if not run.is_in_shipped_study]
    assert {"walker-ppo", "walker-ddpg", "walker-natural"} <= {run.name for run in examples}
    for run in (run for run in examples if "mystery" not in run.name):
        kept = kept_score(run)
        least = 290 if run.name == "hardcore-best" else 300  # which is only a champion's start
        assert kept.survived_share >= 0.95 if run.settings.reward else kept.mean >= least
        assert len(kept.returns) == 100 and len(run.log()) > 100
        # Another processor rounds differently, and a gait amplifies that.
        again = walkerlab.evaluate(run, 3 if run.settings.alterations else 5).returns
        assert np.median(again) == pytest.approx(np.median(kept.returns), rel=0.045)


@pytest.mark.parametrize("text", ["", "{", "[]", '{"format": 1}', '{"format": 99}'])
def test_a_damaged_or_newer_folder_does_not_hide_the_others(store, text):
    good, bad = created(store, "good"), created(store, "bad")
    (bad.path / "run.json").write_text(text)
    runs, problems = store.scan()
    assert [run.id for run in runs if not run.is_example] == [good.id]
    assert len(problems) == 1 and ("newer" if "99" in text else "damaged") in problems[0]


def test_a_pickle_in_place_of_an_actor_is_refused(tmp_path):
    path = shutil.copytree(FORMAT_1_RUN, tmp_path / "run")
    for actor in path.glob("actors/*"):
        actor.write_bytes(pickle.dumps({"weights": 1}))
    with pytest.raises(LabError, match="damaged"):
        walkerlab.load_policy(path)


def test_a_policy_acts_identically_in_a_new_process_without_torch():
    run = walkerlab.train(tiny())
    code = (
        "import sys, walkerlab; print(walkerlab.load_policy(sys.argv[1], 'latest')([0.1] * 24)"
        ".tolist()); assert 'torch' not in sys.modules"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, run.name])
    policy = run.policy("latest")
    assert policy.input_mean.any()
    assert json.loads(printed) == policy(np.full(24, 0.1)).tolist()


def test_a_save_outlasts_a_reader_that_holds_the_file(tmp_path, monkeypatch):
    refusals, replace = [PermissionError(), PermissionError()], Path.replace

    def as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    write_atomically(tmp_path / "file", b"new")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("file", b"new")]


@pytest.mark.parametrize("name", ["walker-champion", "hardcore-best", "cheetah-best"])
def test_todays_best_presets_made_their_examples(name, store):
    run = store.find(name)
    task, seed = run.settings.task, run.settings.seed
    assert run.settings == walkerlab.Settings(task=task, preset="best", seed=seed)
    assert not run.is_extended


@pytest.mark.parametrize("task", ["hardcore", "cheetah"])
def test_a_champion_starts_from_the_shipped_run_of_its_best_preset(task, store):
    parent, best = store.find(f"{task}-champion").identity.parent, store.find(f"{task}-best")
    assert (parent.id, parent.actor) == (best.id, best.actor_digest())


def test_a_policy_may_be_any_stack_of_dense_layers():
    random = np.random.default_rng(0)
    layers = [
        (random.normal(size=shape).astype("f"), np.ones(shape[1], "f"))
        for shape in ((24, 9), (9, 5), (5, 4))
    ]
    policy = Policy(
        np.zeros(24, "f"), np.ones(24, "f"), layers, 1, hidden="tanh", output="clip", input_limit=10
    )
    seen = random.normal(0, 8, (6, 24))
    hidden = np.tanh(np.tanh(seen.clip(-10, 10) @ layers[0][0] + 1) @ layers[1][0] + 1)
    np.testing.assert_allclose(
        Policy.from_bytes(policy.to_bytes())(seen),
        (hidden @ layers[2][0] + 1).clip(-1, 1),
        atol=1e-4,
    )
