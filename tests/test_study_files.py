import contextlib
import json

import pytest
from hypothesis import given, settings, strategies

from walkerlab import LabError, Settings
from walkerlab.presets.paper import STATED_IN_PAPER
from walkerlab.settings import ABOUT
from walkerlab.studies.shelf import find_study, parse_study, place_of
from walkerlab.studies.sources import source_study
from walkerlab.studies.sweep import as_toml, parse_sweep
from walkerlab.views.study_tables import shrunk

FILE = """name = "noise"
seeds = [1, 2, 3]
[base]
algo = "ppo"
steps = 500_000
[vary]
noise_std = [0.25, 0.5, 0.75]
"""


def parsed(text):
    return parse_sweep(text.encode(), "mine.toml")


def test_a_file_gives_every_combination_with_first_seeds_first():
    study = parsed(FILE)
    expected = [
        Settings(steps=500_000, noise_std=noise, seed=seed)
        for seed in (1, 2, 3)
        for noise in (0.25, 0.5, 0.75)
    ]
    assert [slot.settings for slot in study.slots] == expected
    assert parse_study(study.model_dump_json().encode(), "here").id == study.id


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + FILE,
        FILE.replace("\n", "\r\n"),
        FILE.replace('"ppo"', '" PPO"'),
        FILE.replace("500_000", "5e5"),
        FILE.replace("0.75]", "0.75, 0.50,]").replace("3]", "3, 1]"),
        FILE.replace("seeds = [1, 2, 3]\n", "") + "seed = [1, 2, 3]",
    ],
)
def test_a_file_as_people_type_it_is_the_same_study(text):
    assert parsed(text).id == parsed(FILE).id


def test_a_single_value_stands_for_a_list_and_the_preset_can_vary():
    study = parsed('seeds = 7\n[vary]\nalgo = "DDPG"\npreset = ["quick", "paper"]')
    assert [(slot.label, slot.settings.seed) for slot in study.slots] == [
        ("DDPG, quick", 7),
        ("DDPG, paper", 7),
    ]
    assert study.name == "mine" and study.slots[1].settings.actor_width == 1024


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (FILE.replace("noise_std", "noise"), "did you mean noise_std"),
        (FILE.replace("seeds", "sedes"), "did you mean seeds"),
        (FILE.replace("[vary]", "[very]"), "did you mean vary"),
        (FILE + "seeds = [4]", "belongs at the top"),
        (FILE + "steps = [5]", "under both"),
        (FILE + "seed = [5]", "seeds once"),
        (FILE.replace("[vary]\n", ""), r"belongs under \[vary\]"),
        (FILE.replace("[base]\n", ""), r"algo is a setting"),
        (FILE.replace('"ppo"', "ppo"), "not valid TOML.*line 4"),
        (FILE.replace('"ppo"', '"sac"'), "noise_std has no effect"),
        (FILE.replace("[0.25, 0.5, 0.75]", "[]"), "at least one value"),
        (
            FILE + "".join(f"{name} = {[*range(999)]}\n" for name in ("envs", "epochs")),
            "1,000 runs",
        ),
        ("# " + "x" * 200_000, "over 100 KB"),
        ("", "is empty"),
    ],
    ids=range(14),
)
def test_a_mistake_is_named(text, message):
    with pytest.raises(LabError, match=message):
        parsed(text)


VALUES = strategies.recursive(
    strategies.integers(-1, 3) | strategies.floats() | strategies.text(max_size=3)
    | strategies.sampled_from(["ppo", "sac", "paper", "cheetah", True]),
    lambda inner: strategies.lists(inner, max_size=3),
    max_leaves=4,
)  # fmt: skip
TABLES = strategies.dictionaries(strategies.sampled_from([*ABOUT, "x", "name"]), VALUES, max_size=2)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(strategies.text(max_size=4), strategies.lists(VALUES, max_size=2), TABLES, TABLES)
def test_any_tables_give_a_study_or_a_clear_error(name, seeds, base, vary):
    with contextlib.suppress(LabError):
        assert parsed(as_toml(name, seeds, base, vary)).slots


@settings(derandomize=True, deadline=None, max_examples=200)
@given(strategies.integers(0, len(FILE)), strategies.binary(max_size=4), strategies.integers(0, 9))
def test_any_slip_of_the_keyboard_gives_a_study_or_a_clear_error(place, typed, lost):
    with contextlib.suppress(LabError):
        data = FILE.encode()
        assert parse_sweep(data[:place] + typed + data[place + lost :], "f").slots


def test_the_full_scale_is_the_papers_protocol_and_the_others_say_what_they_change():
    full = source_study("paper", "full")
    for group in full.groups[:4]:
        stated = STATED_IN_PAPER[group.settings["algo"]].keys() - {"noise_std"}
        assert all(group.settings[n] == STATED_IN_PAPER[group.settings["algo"]][n] for n in stated)
    assert not shrunk(full)
    reduced, classroom = (
        " ".join(shrunk(source_study("paper", s))) for s in ("reduced", "classroom")
    )
    assert "actor width 64 (paper: 1,024)" in reduced and "episodes" not in reduced
    assert "(paper: 5,000)" in classroom


def test_a_study_stored_before_a_setting_existed_is_still_the_same_study(store):
    study = parsed(FILE)
    stored = study.model_dump()
    for group in stored["groups"]:
        del group["settings"]["test_repeat"]
    folder = place_of(store, study).path
    (folder := folder.with_name(folder.name[:-4] + "0000")).mkdir(parents=True)
    (folder / "study.json").write_text(json.dumps(stored))
    assert place_of(store, study).path == folder


@pytest.mark.parametrize(("source", "scale"), [("paper", "reduced"), ("cheetah", "classroom")])
def test_the_shipped_studies_are_what_their_command_runs(source, scale, store):
    assert find_study(store, source).study.id == source_study(source, scale).id
