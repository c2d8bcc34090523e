import json
import threading
from dataclasses import replace

import pytest

from walkerlab.cli import main
from walkerlab.training.checks import screen
from walkerlab.training.diagnosis import diagnose


def causes(run):
    return [finding.cause for finding in diagnose(run).findings]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("mystery-1", "a saturated actor"),
        ("mystery-2", "standing still"),
        ("mystery-3", "too much noise"),
    ],
)
def test_each_failed_example_gets_its_cause(name, cause, capsys):
    assert main(["diagnose", name, "--json"]) == 0
    assert cause in [found["cause"] for found in json.loads(capsys.readouterr().out)["findings"]]


def test_no_other_example_gets_a_finding_unless_its_checks_were_still_rising(store):
    examples = [r for r in store.runs() if not (r.is_in_shipped_study or "mystery" in r.name)]
    names = ("walker-stroll", "walker-sturdy", "cheetah-best", "cheetah-champion")
    rising = {name: ["a budget that ended too soon"] for name in names}
    assert len(examples) > 10 and {r.name: causes(r) for r in examples if causes(r)} == rising


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([-90, 100, 320, 320, -100, -100], ["a collapse after learning"]),
        ([-90, -90, -50, 20, 90, 200], ["a budget that ended too soon"]),
        ([-90, 150, 150, 140, 150, 145], []),
    ],
)
def test_the_shape_of_the_checks_decides_between_collapse_too_soon_and_no_cause(
    scores, expected, store
):
    run = store.find("walker-ppo")
    run.checkpoint.evaluations = [run.best.model_copy(update={"returns": [s]}) for s in scores]
    run.checkpoint.best = scores.index(max(scores))
    assert causes(run) == expected and (expected or str(diagnose(run)) == "No clear cause.")


def test_a_wild_critic_is_caught_although_it_agrees_with_its_own_last_estimate(store):
    run = store.find("walker-ppo")
    *hidden, (weight, bias) = run.critic().layers
    wild = replace(run.critic(), layers=[*hidden, (0 * weight, bias + 10_000)])
    used = run.settings.used() | {"discount": 0.9999}
    health = screen(threading.Event(), run.policy(), wild, used, 1).health
    run.checkpoint.evaluations = [
        run.best.model_copy(update={"returns": [0], "health": health})
    ] * 3
    run.checkpoint.best = 0
    assert health.estimate > 5 * health.achieved and causes(run) == ["an overestimating critic"]
