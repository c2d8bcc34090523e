import contextlib
import io
import json
import pickle
import re
import shutil
import zipfile
from html import escape
from pathlib import Path

import pytest
from helpers import FIXTURES, edit_json, own_runs
from hypothesis import HealthCheck, given, settings, strategies

import walkerlab
from walkerlab import LabError, classroom
from walkerlab.bundles import layout, leaderboard
from walkerlab.bundles.packing import pack_run
from walkerlab.bundles.unpacking import import_bytes, import_file
from walkerlab.classroom import Visitor
from walkerlab.cli import main
from walkerlab.evaluation.scoring import kept_score, score
from walkerlab.runs.store import Store
from walkerlab.studies.results import results
from walkerlab.studies.shelf import find_study
from walkerlab.views import learning_charts, tables

NAME, NOTES = "=歩く <b>&amp; ../नमस्ते", "<script>alert(1)</script>\n{{ 7 * 7 }}"


def unzipped(data):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def edited(name, **changes):
    return {name: json.dumps(json.loads(DATA[name]) | changes)}


def everything_in(folder):
    return sorted(path for path in folder.rglob("*") if path.name != ".names.lock")


FILES = unzipped((FIXTURES / "format-1-bundle.zip").read_bytes())
DATA = {name: data for name, data in FILES.items() if name.startswith(("runs/", "bundle"))}
LOG = "runs/1/episodes.csv"
ACTOR = next(name for name in DATA if "actors/" in name)


def test_a_run_travels_whole_and_its_name_and_notes_stay_text(store, tmp_path):
    elsewhere = Store(tmp_path / "laptop")
    run = elsewhere.find(shutil.copytree(FIXTURES / "format-1-run", elsewhere.folder / "run"))
    elsewhere.rename(run, NAME, NOTES)
    files = unzipped(data := pack_run(run))
    assert {Path(name).suffix for name in files} >= {".svg", ".png", ".gif", ".csv", ".html"}
    assert all(name.isascii() and "state" not in name and "replay" not in name for name in files)
    report = files["report.html"].decode()
    assert escape(NAME) in report and escape(NOTES) in report and "<script" not in report
    assert set(re.findall(r'(?:src|href)="(\w+):', report)) == {"data"}
    assert escape(NAME).encode() in files["figure2-reward.svg"]
    (copy,) = import_bytes(data, "mine.zip", store).runs
    assert (copy.name, copy.identity.notes, copy.settings) == (NAME, NOTES, run.settings)
    assert (
        copy.path.parent == store.folder and "歩く" in copy.path.name and "नमस्ते" in copy.path.name
    )
    assert copy.log().equals(run.log()) and copy.policy().digest == run.policy().digest
    with pytest.raises(LabError, match="cannot resume"):
        walkerlab.resume(copy, steps=10)


def test_a_format_1_bundle_opens_whole(store):
    (run,) = import_file(FIXTURES / "format-1-bundle.zip", store).runs
    assert len(run.log()) == run.counters.episodes > 0 and len(run.log("progress"))
    assert all(run.policy(shot.steps).digest == shot.actor for shot in run.snapshots)


STUDY = unzipped((FIXTURES / "format-1-study.zip").read_bytes())


def study_means(store, name="old"):
    stored = find_study(store, name)
    return {k: r.means for k, r in results(stored.study, stored.runs(store.runs())).items()}


def boasting():
    scores = {
        n: json.loads(d) | {"returns": [320] * 20} for n, d in STUDY.items() if "scores/" in n
    }
    return zipped(STUDY | {name: json.dumps(score) for name, score in scores.items()})


def test_a_study_travels_and_says_what_it_lacks(store, tmp_path):
    laptop, file = (
        Store(shutil.copytree(FIXTURES / "format-1-study", tmp_path / "a")),
        tmp_path / "out" / "old.zip",
    )
    laptop.delete(laptop.find("old-noise_std-0.6-seed1"))
    export = ["export", "old", "--out", str(file), "--runs-dir", str(laptop.folder)]
    assert main([*export, "--predicted", "too late"]) == 1
    assert main([*export, "--author", "A student"]) == 0
    files = unzipped(file.read_bytes())
    assert b"A student" in files["report.html"]
    assert {"results.csv", "report.html", "learning-curves.svg", "final-scores.png"} <= files.keys()
    assert b"from 1 of 2 runs. No result yet: noise_std 0.6" in files["report.html"]
    assert main(["import", str(tmp_path / "missing.zip"), str(file.parent)]) == 1
    assert study_means(store).keys() == {"noise_std 0.2"}


def test_a_studys_imported_scores_are_measured_here(store):
    import_bytes(boasting(), "boast.zip", store)
    assert all(means[0] < 0 for means in study_means(store).values())


def test_scores_that_format_1_took_from_a_bundle_are_not_believed(store):
    shutil.copytree(FIXTURES / "format-1-study", store.folder)
    origin = {"file": "boast.zip", "id": "abc", "name": "x"}
    edit_json(store.find("old-noise_std-0.6-seed1").path / "run.json", origin=origin)
    assert study_means(store).keys() == {"noise_std 0.2"}


def test_no_import_displaces_a_run_of_your_own_study(store):
    shutil.copytree(FIXTURES / "format-1-study", store.folder)
    before, own = study_means(store), {run.id for run in own_runs(store)}
    as_one_run = STUDY | {
        "bundle.json": json.dumps({"format": 1, "made_by": "walkerlab", "kind": "run", "runs": 1})
    }
    for data in (zipped(as_one_run), boasting()):
        import_bytes(data, "theirs.zip", store)
        assert {run.id for run in find_study(store, "old").runs(store.runs())} == own
        assert study_means(store) == before


def test_a_study_finds_its_run_that_was_imported_alone_before(store):
    as_one_run = STUDY | {
        "bundle.json": json.dumps({"format": 1, "made_by": "walkerlab", "kind": "run", "runs": 1})
    }
    import_bytes(zipped(as_one_run), "run.zip", store)
    assert import_bytes(zipped(STUDY), "study.zip", store).repeats == 1
    assert len(study_means(store)) == len(own_runs(store)) == 2


def test_the_host_takes_no_credit_and_a_visitors_imports_are_bounded(store, monkeypatch):
    host, ann = Visitor("Teacher", "t", is_host=True), Visitor("Ann", "a", is_host=False)
    (run,) = import_bytes(zipped(DATA), "ben.zip", store, **host.import_terms).runs
    assert tables.source_of(run) == "ben.zip"
    monkeypatch.setattr(
        classroom, "MAX_IMPORTED_MB", 2.5 * sum(map(len, DATA.values())) / layout.MB
    )
    copies = [zipped(DATA | edited("runs/1/run.json", id=id_)) for id_ in "abc"]
    for data in copies[:2]:
        store.delete(*import_bytes(data, "ann.zip", store, **ann.import_terms).runs)
    with pytest.raises(LabError, match="in all"):
        import_bytes(copies[2], "ann.zip", store, **ann.import_terms)


REZIPPED = {
    "macos": {f"Zoë 歩/{name}": data for name, data in FILES.items()}
    | {f"__MACOSX/Zoë 歩/._{name}": b"junk" for name in FILES}
    | {"Zoë 歩/": b"", "Zoë 歩/.DS_Store": b"junk", "Zoë 歩/runs/1/actors/.DS_Store": b"junk"},
    "windows": {f"run/run/{name}".replace("/", "\\"): data for name, data in FILES.items()}
    | {"run\\Thumbs.db": b"junk", "run\\run\\desktop.ini": b"junk"},
}


@pytest.mark.parametrize("system", REZIPPED)
def test_a_bundle_zipped_again_imports_normally(store, system):
    (run,) = import_bytes(zipped(REZIPPED[system]), "again.zip", store).runs
    assert run.policy() and not [
        p for p in run.path.rglob("*") if p.is_file() and p.read_bytes() == b"junk"
    ]


def test_a_name_clash_keeps_both_and_the_same_bundle_twice_counts_once(store):
    theirs = DATA | edited("runs/1/run.json", id="abc")
    both = {f"a/{name}": data for name, data in DATA.items()} | {
        f"b/{n}": d for n, d in theirs.items()
    }
    first, second = import_bytes(zipped(both), "class.zip", store).runs
    assert second.name == f"{first.name}-2"
    assert import_bytes(zipped(DATA), "again.zip", store).repeats == 1 and len(own_runs(store)) == 2


REFUSED = {
    "is not a zip": b"hello",
    "cut short": zipped(DATA)[:-200],
    "not a walkerlab bundle": zipped({"essay.docx": b"x"}),
    "holds other zip files": zipped({"ann.zip": zipped(DATA)}),
    "made by a newer walkerlab": zipped(DATA | edited("bundle.json", format=2)),
    "upgrade to open": zipped(DATA | edited("runs/1/run.json", format=99)),
    "leaves its folder: '../x'": zipped(DATA | {"../x": b""}),
    "leaves its folder: 'C:/x'": zipped(DATA | {"C:\\x": b""}),
    "latest_actor": zipped(DATA | edited("runs/1/checkpoint.json", latest_actor="../../x")),
    "it lacks runs/2": zipped(DATA | edited("bundle.json", runs=2)),
    "is damaged": zipped(DATA | {ACTOR: pickle.dumps({"weights": 1})}),
    "weights were altered": zipped(DATA | {ACTOR: DATA[ACTOR][:-4] + bytes(4)}),
    "episodes.csv has only 2": zipped(DATA | {LOG: b"\n".join(DATA[LOG].split(b"\n")[:3])}),
}


@pytest.mark.parametrize("message", REFUSED)
def test_a_bad_file_is_refused_and_changes_nothing(store, tmp_path, message):
    with pytest.raises(LabError, match=re.escape(message)):
        import_bytes(REFUSED[message], "bad.zip", store)
    assert not everything_in(tmp_path)


def test_an_archive_that_unpacks_past_the_limit_is_refused_unread(store, monkeypatch):
    monkeypatch.setattr(layout, "MAX_MB", 1)
    bomb = zipped(DATA | {"zeros": bytes(2 * layout.MB)})
    monkeypatch.setattr(zipfile.ZipFile, "open", None)
    with pytest.raises(LabError, match="over 1 MB"):
        import_bytes(bomb, "bomb.zip", store)


def test_a_disk_that_fills_during_an_import_keeps_none_of_it(store, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("walkerlab.runs.portable.write_record", full)
    with pytest.raises(OSError, match="No space"):
        import_bytes(zipped(DATA), "run.zip", store)
    assert not everything_in(store.folder)


def test_the_leaderboard_ignores_the_score_that_a_run_claims(store, monkeypatch):
    monkeypatch.setattr(leaderboard, "TERRAINS", 2)
    boast = json.dumps({"first_seed": 0, "returns": [999], "outcomes": ["finished"]})
    claims = {
        n.replace("actors", "scores").replace("safetensors", "json"): boast
        for n in DATA
        if "actors/" in n
    }
    (run,) = import_bytes(zipped(DATA | claims), "boast.zip", store).runs
    runs = leaderboard.entrants(store.runs(), "walker", imported_only=True)
    assert not leaderboard.rescore(runs, store, lambda _: None) and kept_score(run) is None
    (row,) = leaderboard.ranking(runs, store).itertuples()
    true = score(run.policy(), 2, leaderboard.FIRST_TERRAIN).mean
    assert (row.Rank, row.From, row.Score) == (1, "boast.zip", round(true, 1))


def places(value, path=()):
    yield path
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


FIELDS = [(n, p) for n in DATA if n.endswith(".json") for p in places(json.loads(DATA[n])) if p]
ODD = [
    None,
    -1,
    0,
    10**30,
    1e999,
    "",
    "x\0",
    "\ud800",
    "cheetah",
    "0001-01-01T00:00Z",
    [],
    {},
    [[]],
]


@strategies.composite
def damaged_bundles(draw):
    def spliced(data):
        place = draw(strategies.integers(0, len(data)))
        junk = draw(strategies.binary(min_size=1, max_size=4))
        return data[:place] + junk + data[place + len(junk) :]

    kind, name = draw(strategies.integers(0, 3)), draw(strategies.sampled_from(sorted(DATA)))
    if kind < 2:
        return zipped(DATA | {name: spliced(DATA[name])}) if kind else spliced(zipped(DATA))
    name, path = draw(strategies.sampled_from(FIELDS))
    holder = root = json.loads(DATA[name])
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = draw(strategies.sampled_from(ODD))
    return zipped(DATA | {name: json.dumps(root)})


@settings(
    derandomize=True, deadline=None, max_examples=300, suppress_health_check=list(HealthCheck)
)
@given(data=damaged_bundles())
def test_any_damage_gives_a_usable_run_or_a_clear_error(store, data):
    shutil.rmtree(store.folder, ignore_errors=True)
    runs = []
    with contextlib.suppress(LabError):
        runs = import_bytes(data, "odd.zip", store).runs
    assert [run.id for run in own_runs(store)] == [run.id for run in runs]
    for run in runs:
        assert run.policy() and len(tables.overview(runs)) == len(tables.scores(runs)) == 1
        assert learning_charts.reward_curves(runs).datasets
