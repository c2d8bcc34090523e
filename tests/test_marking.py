"""Assignments, and marking a class's hand-ins."""

import zipfile

import pandas as pd
import pytest
from helpers import tiny

import walkerlab
from walkerlab import LabError
from walkerlab.bundles.packing import pack_run
from walkerlab.cli import main
from walkerlab.coursework import marking
from walkerlab.coursework.assignment import parse_assignment, shipped_assignments
from walkerlab.coursework.criteria import FIRST_TERRAIN, measure
from walkerlab.coursework.hand_ins import in_path
from walkerlab.paths import ASSIGNMENTS

TEXT = """name = "Moon"
max_steps = 600
terrains = 1
[world]
gravity = 9
[locked]
clip = 0.3
[[criteria]]
measure = "score"
max = 0
"""
ASSIGNMENT = parse_assignment(TEXT.encode(), "moon.toml")


def test_an_assignment_reads_the_same_from_windows_and_from_its_own_text():
    for text in ("\ufeff" + TEXT.replace("\n", "\r\n"), ASSIGNMENT.as_toml()):
        assert parse_assignment(text.encode(), "moon.toml") == ASSIGNMENT
    assert (
        ASSIGNMENT.seed_for(" ÉVA  K")
        == ASSIGNMENT.seed_for("e\u0301va k")
        != ASSIGNMENT.seed_for("b")
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("max_steps", "max_step", "Did you mean max_steps"),
        ('"score"', '"sped"', "did you mean speed"),
        ("max = 0", "", "needs a min"),
        ("max = 0", 'max = 0\ndisturbance = "push"', "go together"),
        ("clip = 0.3", 'code = "x.py"', "cannot be under"),
        ("gravity = 9", 'code = "x.py"', "no setting of the world"),
        ("clip = 0.3", "clip = 7", "clip must be"),
        ('"Moon"', "“Moon”", "not valid TOML"),
    ],
)
def test_a_mistake_in_an_assignment_is_named(old, new, message):
    with pytest.raises(LabError, match=message):
        parse_assignment(TEXT.replace(old, new).encode(), "moon.toml")


def test_criteria_equal_what_the_python_calls_measure():
    more = '[[criteria]]\nmeasure = "speed"\nmin = 1\n[[criteria]]\nmeasure = "score"\nmin = 1\n'
    assignment = parse_assignment(f'{TEXT}{more}disturbance = "push"\nstrength = 200'.encode(), "x")
    policy, push = walkerlab.load_policy("walker-ppo"), walkerlab.Disturbance("push", 200)
    plain, pushed = (
        walkerlab.record(policy, None, FIRST_TERRAIN, d, gravity=9) for d in (None, push)
    )
    expected = [plain.total_reward, walkerlab.measure_gait(plain).speed, pushed.total_reward]
    assert measure(None, policy, assignment) == pytest.approx(expected, abs=1e-3)


def test_a_course_sites_zip_gets_a_row_for_each_student_with_what_is_wrong(store, tmp_path):
    def trained(student, **changes):
        settings = tiny(**ASSIGNMENT.given_to(student, {}) | changes)
        return walkerlab.train(
            settings, parent=changes.get("actor_width") and first, runs_dir=tmp_path / "own"
        )

    first, other = trained("学生一"), trained("=طالب", steps=900, clip=0.2)
    bundles = {
        "one_1_assignsubmission_file/run.zip": pack_run(first, "学生一", "falls", "it fell", False),
        "one again.zip": pack_run(first, "学生一", report=False),
        "two.zip": pack_run(other, "=طالب", report=False),
        "three.zip": pack_run(other, "Студент", report=False),
        "four.zip": pack_run(store.find("walker-champion"), "Four", report=False),
        "five.zip": pack_run(trained("Five", actor_width=16), "Five", report=False),
        "six.zip": pack_run(first, report=False)[:999],
        "__MACOSX/._six.zip": b"",
    }
    with zipfile.ZipFile(site := tmp_path / "site.zip", "w") as zipped:
        for name, data in bundles.items():
            zipped.writestr(name, data)
    (file := tmp_path / "moon.toml").write_text(TEXT)
    assert main(["mark", str(file), str(site), "--out", str(tmp_path / "marks.csv")]) == 0
    table = pd.read_csv(tmp_path / "marks.csv", index_col="Student", keep_default_na=False)
    flags = table["Flags"]
    assert len(table) == 6 and table["Met"]["学生一"] == 1 and table["Met"]["Four"] == 0
    assert flags["学生一"].startswith("a repeat") and ";" not in flags["学生一"]
    assert "same policy as Студент" in flags["'=طالب"] and "of 600 allowed" in flags["'=طالب"]
    assert "clip is 0.2" in flags["Студент"] and "this name's is" in flags["Студент"]
    assert "the example walker-champion" in flags["Four"] and "gravity is 10" in flags["Four"]
    assert "parent is the policy of 学生一" in flags["Five"] and "unreadable" in flags["six.zip"]
    assert store.find(table["Gait"]["Five"].partition("run=")[2][:12]).identity.author == "Five"


def test_an_unzipped_bundle_in_a_folder_is_one_hand_in(tmp_path):
    zipfile.ZipFile(ASSIGNMENTS / "fix-gae" / "sample-a.zip").extractall(tmp_path / "all" / "a")
    (tmp_path / "all" / "essay.pdf").write_text("x")
    assert list(in_path(tmp_path / "all")) == ["a", "essay.pdf"]


@pytest.mark.parametrize(("name", "met"), [("make-it-walk", [4, 1, 4]), ("fix-gae", [1, 0])])
def test_the_sample_hand_ins_show_a_pass_and_a_failure(name, met, store):
    assignment = shipped_assignments()[name]
    hand_ins = marking.mark(assignment, in_path(ASSIGNMENTS / name), store, id)
    assert marking.marks_table(assignment, hand_ins, "")["Met"].tolist() == met
    assert not hand_ins[0].flags
