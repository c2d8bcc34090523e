import json
import shutil

import numpy as np
import pytest
from helpers import own_runs, tiny

import walkerlab
from walkerlab.agents import wrappers
from walkerlab.bundles import leaderboard
from walkerlab.bundles.packing import pack_run
from walkerlab.bundles.unpacking import import_bytes
from walkerlab.cli import main
from walkerlab.runs.store import Store
from walkerlab.studies.curves import seed_groups
from walkerlab.studies.shelf import place_of
from walkerlab.studies.study import Group, Study
from walkerlab.training.start import claim_new
from walkerlab.views import learning_charts, tables


@pytest.mark.parametrize("algo", ["ppo", "ddpg", "td3", "sac"])
def test_a_wider_child_starts_with_its_parents_actions_and_holds_them(algo, example_episode):
    settings = tiny(algo, task="hardcore", actor_width=96)
    child = walkerlab.train(settings, parent="walker-ppo")
    seen, parent = example_episode.observations, walkerlab.load_policy("walker-ppo")
    np.testing.assert_allclose(child.policy(0)(seen), parent(seen), atol=1e-5)
    first, last = child.policy(0).layers, child.policy("latest").layers
    np.testing.assert_allclose(first[1][0], last[1][0], atol=1e-6)


def test_every_unit_learns_once_the_critic_has_had_its_head_start(monkeypatch):
    monkeypatch.setattr(wrappers, "CRITIC_HEAD_START", 5)
    child = walkerlab.train(tiny("td3", actor_width=96), parent="walker-ppo")
    first, last = (child.policy(actor).layers[-1][0] for actor in (0, "latest"))
    assert not first[64:].any() and last[64:].any() and (first[:64] != last[:64]).any()


def test_times_include_every_ancestors_even_after_they_are_gone(
    store, tmp_path, capsys, monkeypatch
):
    monkeypatch.setattr(leaderboard, "TERRAINS", 2)
    first = store.find("walker-ddpg")
    second = walkerlab.train(tiny(actor_width=64), "second", parent=first)
    assert (
        main(
            [
                "train",
                "--parent",
                "second",
                "--name",
                "third",
                "--steps",
                "500",
                "--evaluations",
                "1",
                "--selection-terrains",
                "4",
            ]
        )
        == 0
    )
    assert "trained second" in capsys.readouterr().out
    shutil.rmtree(second.path)
    third = store.find("third")
    inherited = first.counters.seconds + second.counters.seconds
    assert third.total_seconds == pytest.approx(inherited + third.counters.seconds)
    assert tables.scores([third])["Seconds"][0] == round(third.total_seconds)
    curve = learning_charts.reward_curves([third], "seconds").datasets["evaluations"]
    assert curve["x"].min() >= inherited
    main(["list", "--json"])
    (row,) = (row for row in json.loads(capsys.readouterr().out) if row["name"] == "third")
    assert (row["parent"], row["seconds"]) == ("second", third.total_seconds)
    (copy,) = import_bytes(pack_run(third), "third.zip", Store(tmp_path / "teacher")).runs
    assert copy.identity.parent == third.identity.parent
    assert not leaderboard.rescore([copy], store, print)
    assert leaderboard.ranking([copy], store)["Parent"].tolist() == ["second"]


def test_a_queued_child_needs_its_parent_no_more(store):
    parent = walkerlab.train(tiny())
    claim_new(store, tiny(seed=1), "child", parent).close()
    wanted = parent.policy()
    shutil.rmtree(parent.path)
    assert walkerlab.resume("child").policy(0).digest == wanted.digest


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"task": "cheetah"}, "whose robot is not"),
        ({"actor_layers": 3}, "actor_layers must be 2"),
        ({"actor_width": 32}, "actor_width must be at least 64"),
    ],
)
def test_a_parent_that_does_not_fit_is_refused_before_anything_is_made(changes, message, store):
    with pytest.raises(walkerlab.LabError, match=message):
        walkerlab.train(walkerlab.Settings(**changes), parent="walker-ppo")
    assert not own_runs(store)


def test_a_child_is_no_seed_of_runs_that_started_from_nothing(store):
    settings = tiny(actor_width=64)
    child = walkerlab.train(settings, parent="walker-ppo")
    study = Study(name="plain", groups=[Group.of("PPO", settings, [0])])
    assert place_of(store, study).runs([child]) == [None]
    assert len(seed_groups([child, walkerlab.train(settings.changed(seed=1))])) == 2
