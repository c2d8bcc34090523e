"""Check everything before changing anything; and all that a release stored opens."""

import csv
import io
import json
import shutil
from pathlib import Path

import pytest
from helpers import FIXTURES, contents, edit_json, own_runs, tiny
from hypothesis import HealthCheck, given, settings, strategies

import walkerlab
from walkerlab import LabError
from walkerlab.bundles import packing
from walkerlab.bundles.unpacking import import_bytes
from walkerlab.cli import main
from walkerlab.jobs import JobQueue
from walkerlab.paths import EXAMPLES
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.studies.results import results
from walkerlab.studies.shelf import find_study
from walkerlab.views import tables


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """One off-policy child's folder, as it was earlier and as it is now."""
    folder = tmp_path_factory.mktemp("history")
    settings = tiny("td3", episode_cap=60, actor_width=64, selection_terrains=4, training_steps=1)
    parent = walkerlab.train(settings, runs_dir=folder)
    run = walkerlab.train(settings, "mine", parent=parent, runs_dir=folder)
    earlier = shutil.copytree(run.path, folder / "earlier")
    return earlier, walkerlab.resume(run, steps=1500)


@pytest.fixture
def run(history, runs_dir):
    return Run.open(shutil.copytree(history[1].path, runs_dir / history[1].path.name))


def as_excel_saves(data):
    def cell(text):
        try:
            return f"{float(text):.10G}" if text != "nan" else text
        except ValueError:
            return text

    out = io.StringIO()
    csv.writer(out).writerows(map(cell, row) for row in csv.reader(io.StringIO(data.decode())))
    return out.getvalue().encode("utf-8-sig")


def refused_untouched(run, message):
    before = contents(run.path)
    with pytest.raises(LabError, match=message):
        walkerlab.resume(run.path, steps=100)
    assert contents(run.path) == before


def test_an_older_manifest_is_refused_and_the_log_stays_whole(run, history):
    shutil.copy(history[0] / "checkpoint.json", run.path)
    refused_untouched(run, "is missing")


def test_a_short_log_is_reported_and_refused(run, store, capsys):
    file = run.path / "episodes.csv"
    file.write_bytes(file.read_bytes()[:700])
    assert own_runs(store)[0].status == "damaged" and "has only" in store.scan()[1][0]
    assert main(["list"]) == 0 and "damaged" in capsys.readouterr().out
    refused_untouched(run, "episodes.csv has only")
    with pytest.raises(LabError, match="damaged"):
        tables.scores([run.reopened()])


def test_missing_state_and_edited_settings_are_refused_untouched(run):
    stored = run.identity.settings
    for changes in ({"actor_width": 32}, {"critic_width": 32}, {"twin_critics": False}):
        edit_json(run.path / "run.json", settings=stored | changes)
        refused_untouched(run, "not fit the settings")
    edit_json(run.path / "run.json", settings=stored)
    shutil.rmtree(run.path / "state")
    refused_untouched(run, "state/.* is missing")


def test_a_log_that_was_sorted_annotated_and_saved_again_works_and_keeps_the_notes(run):
    before, file = run.log(), run.path / "episodes.csv"
    edited = before.assign(mine="a note").sort_values("reward").to_csv(index=False)
    file.write_bytes(as_excel_saves(edited.encode()))
    after = walkerlab.resume(run, steps=600).log()
    assert after[: len(before)].equals(before) and len(after) > len(before)
    assert file.read_text().count("a note") == len(before)


@settings(derandomize=True, deadline=None, max_examples=70, suppress_health_check=list(HealthCheck))
@given(data=strategies.data())
def test_any_damage_gives_the_right_result_or_a_refusal_that_changes_nothing(
    history, store, monkeypatch, tmp_path_factory, data
):
    monkeypatch.setattr(packing, "run_report", lambda run: {"log": run.log().to_csv().encode()})
    earlier, whole = history
    shutil.rmtree(store.folder, ignore_errors=True)
    path = shutil.copytree(whole.path, store.folder / whole.path.name)
    groups = sorted({file.relative_to(path).parts[0] for file in contents(path)})
    group = path / data.draw(strategies.sampled_from(groups))
    file = data.draw(strategies.sampled_from(sorted(group.glob("*")) or [group]))
    old, text = earlier / file.relative_to(path), file.read_bytes()
    damage = data.draw(strategies.sampled_from(["missing", "cut", "stale", "re-saved"]))
    if damage == "cut":
        file.write_bytes(text[: int(len(text) * data.draw(strategies.floats(0, 0.95)))])
    elif damage == "stale" and old.exists():
        shutil.copy(old, file)
    elif damage == "re-saved" and file.suffix != ".safetensors":
        saved = as_excel_saves(text) if file.suffix == ".csv" else text.replace(b"\n", b"\r\n")
        file.write_bytes(saved)
    elif damage == "missing":
        file.unlink()
    before = contents(path)
    must_work = damage == "re-saved"
    # With an older manifest, and nothing of it missing, the run is truly the older one.
    true = Run.open(earlier) if damage == "stale" and file.name == "checkpoint.json" else whole

    def attempt(action):
        try:
            return action()
        except LabError as error:
            assert not must_work and "\n" not in str(error) and contents(path) == before
            return None

    for listed in own_runs(store):
        assert listed.status == "damaged" or listed.counters == true.counters
    assert own_runs(store) or store.scan()[1] or not (path / "run.json").exists()
    if bundle := attempt(lambda: packing.pack_run(store.find(path))):
        (copy,) = import_bytes(bundle, "x.zip", Store(tmp_path_factory.mktemp("to"))).runs
        assert copy.log().equals(true.log()) and copy.log("progress").equals(true.log("progress"))
        assert copy.policy().digest == true.policy().digest
    assert contents(path) == before
    if resumed := attempt(lambda: walkerlab.resume(path, steps=100)):
        assert resumed.status == "finished" and resumed.log()[: len(whole.log())].equals(
            whole.log()
        )


def test_train_more_then_cancel_leaves_no_trace(run, store):
    queue, before = JobQueue(), contents(run.path)
    queue.pause(True)
    queue.resume(run, steps=1000)
    assert own_runs(store)[0].status == "queued"
    queue.stop(run.path)
    assert contents(run.path) == before and own_runs(store)[0].status == "finished"


def test_copies_of_a_folder_are_runs_of_their_own_even_in_the_bin(run, store):
    for name in ("copy", f"Copy of {run.path.name}"):
        shutil.copytree(run.path, run.path.with_name(name))
    ids = {found.path: found.id for found in own_runs(store)}
    assert len(set(ids.values())) == 3 and ids[run.path] == run.id
    for id_ in ids.values():
        store.delete(store.find(id_))
    assert {found.path: found.id for found in store.binned()} == ids


def test_emptying_the_bin_spares_a_run_that_was_restored_meanwhile(store):
    for name in "ab":
        store.create(tiny(), name).close()
        store.delete(store.find(name))
    first, second = store.binned()
    store.restore(first)
    for run in (first, second):
        store.erase(run)
    assert [run.id for run in own_runs(store)] == [first.id] and not second.path.exists()


def test_a_rename_reaches_the_children(store):
    parent = walkerlab.train(tiny(), "before")
    store.create(tiny(), "child", parent).close()
    store.rename(parent, "after")
    assert store.find("child").identity.parent.name == "after"


def test_rows_wait_while_a_spreadsheet_has_the_log_open(monkeypatch):
    run, real_open = walkerlab.train(tiny(episode_cap=50)), Path.open

    def as_on_windows(path, mode="r", *more, **options):
        if path.suffix == ".csv" and "a" in mode:
            raise PermissionError(13, "Permission denied")
        return real_open(path, mode, *more, **options)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", as_on_windows)
        locked = walkerlab.resume(run, steps=1000)
    assert locked.status == "finished" and len(locked.log()) == locked.counters.episodes > len(
        run.log()
    )
    after = walkerlab.resume(run, steps=500)
    assert (run.path / "episodes.csv").read_text().count("\n") == after.counters.episodes + 1


def test_moving_to_the_bin_outlasts_a_reader(run, store, monkeypatch):
    refusals, replace = [PermissionError()], Path.replace

    def as_on_windows(source, target):
        if refusals:
            raise refusals.pop()
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", as_on_windows)
    store.delete(run)
    assert not refusals and store.binned()


@pytest.mark.parametrize("name", ["run", "off-policy", "child"])
def test_a_format_1_run_opens_whole_and_resumes(name, tmp_path):
    path = shutil.copytree(FIXTURES / f"format-1-{name}", tmp_path / "run")
    stored, run = json.loads((path / "run.json").read_bytes()), Run.open(path)
    rows = (path / "episodes.csv").read_text().splitlines()[1:]
    assert (run.id, run.name) == (stored["id"], stored["name"]) and len(run.log()) == len(rows)
    assert all(run.policy(shot.steps).digest == shot.actor for shot in run.snapshots)
    resumed = walkerlab.resume(run, steps=1500)
    assert resumed.settings == run.settings and resumed.log()[: len(rows)].equals(run.log())
    assert resumed.log()["start"][len(rows) :].notna().all()


def test_a_format_1_run_keeps_its_rules():
    settings = Run.open(FIXTURES / "format-1-off-policy").settings
    assert (
        settings.cautious_actor and settings.replay_size == 1024
    )  # 2048 rows, half of them mirrored
    assert "timed out" not in set(Run.open(FIXTURES / "format-1-off-policy").log()["outcome"])


def test_a_format_1_study_opens_whole_from_its_folder_and_from_its_bundle(store, tmp_path):
    shutil.copytree(FIXTURES / "format-1-study", store.folder)
    teacher = Store(tmp_path / "teacher")
    import_bytes((FIXTURES / "format-1-study.zip").read_bytes(), "old.zip", teacher)
    means = []
    for place in (store, teacher):
        stored = find_study(place, "old")
        means.append(
            [r.means[0] for r in results(stored.study, stored.runs(place.runs())).values()]
        )
    assert len(means[0]) == 2 and means[0] == pytest.approx(means[1], abs=5)


def test_half_of_an_examples_log_is_damage(store):
    path = shutil.copytree(EXAMPLES / "walker-ppo", store.folder / "half")
    rows = (path / "episodes.csv").read_bytes().splitlines(keepends=True)
    (path / "episodes.csv").write_bytes(b"".join(rows[: len(rows) // 2]))
    assert Run.open(path).status == "damaged" and Run.open(path).policy()
