import inspect
import json
import re
import textwrap

import numpy as np
import pytest
from torch import nn

import walkerlab
from walkerlab.agents.assembly import OFF_POLICY, PPO
from walkerlab.lessons import concepts, listings
from walkerlab.lessons.equations import MATHEMATICS, SHARED_SYMBOLS
from walkerlab.lessons.exercise import SHIPPED_SEEDS
from walkerlab.lessons.exercises import EXERCISES
from walkerlab.lessons.glossary import ON_PAGE, defined
from walkerlab.runs.store import Store
from walkerlab.studies.additions import additions_study
from walkerlab.studies.results import Result
from walkerlab.studies.seed_tables import read_table
from walkerlab.tasks.cheetah import Cheetah
from walkerlab.tasks.walker import Walker
from walkerlab.ui.layout import PAGES
from walkerlab.views.replay import schematic

AGENTS = {"ppo": PPO} | OFF_POLICY


@pytest.mark.parametrize("algo", AGENTS)
def test_the_listing_is_the_update_that_runs(algo):
    assert textwrap.dedent(inspect.getsource(AGENTS[algo].update)).strip() in listings.code(algo)
    steps = listings.pseudocode(algo)
    assert steps.startswith("repeat:") and ("TD3" in steps) == (algo == "td3")


def test_the_schematic_shows_24_inputs_and_the_outputs_that_answer_them(example_episode):
    *inputs, outputs = json.loads(schematic(example_episode, Walker.input_names))[
        "readouts"
    ].values()
    seen = np.transpose([values for group in inputs for values in group.values()])
    np.testing.assert_allclose(seen, example_episode.observations, atol=1e-3)
    policy, decision = Store().find("walker-ppo").policy(), 99
    answer = [values[decision] for values in outputs.values()]
    np.testing.assert_allclose(answer, policy(example_episode.observations[decision]), atol=1e-3)


def test_the_reward_is_the_formula_on_the_page(example_episode):
    x, _, tilt = example_episode.poses[:, 0].T
    effort = np.abs(example_episode.actions[1:]).sum(1)
    formula = 13 / 3 * np.diff(x) - 5 * np.diff(np.abs(tilt)) - 0.028 * effort
    np.testing.assert_allclose(formula, example_episode.rewards[1:], atol=1e-4)


def test_the_reward_calculator_gives_a_real_episodes_reward(example_episode):
    size = np.abs(example_episode.actions).mean()
    parts = concepts.course_reward(concepts.COURSE_METRES / example_episode.duration, size)
    assert sum(parts) == pytest.approx(example_episode.total_reward, abs=3)


def test_the_cheetahs_inputs_are_named_in_their_order():
    episode = walkerlab.record(walkerlab.load_policy("cheetah-champion"), max_steps=40)
    shown = json.loads(schematic(episode, Cheetah.input_names))["readouts"]
    np.testing.assert_allclose(shown["Joint angles"]["foot front"], episode.angles[:, 5], atol=1e-3)
    np.testing.assert_allclose(shown["Hull speed"]["x"], episode.hull_velocity[:, 0], atol=1e-3)


def test_bellman_targets_reach_the_return_one_state_a_round():
    returns = [sum(r * 0.9**t for t, r in enumerate(concepts.CHAIN_REWARDS[s:])) for s in range(8)]
    for rounds in range(9):
        assert np.isclose(concepts.chain_values(rounds), returns).sum() == rounds


def test_weights_are_counted_as_torch_counts_them():
    network = nn.Sequential(nn.Linear(24, 64), nn.Linear(64, 64), nn.Linear(64, 4))
    assert concepts.weights_of([24, 64, 64, 4]) == sum(p.numel() for p in network.parameters())


@pytest.mark.parametrize("algo", AGENTS)
def test_every_greek_letter_of_an_algorithm_is_defined(algo):
    _, equations, symbols = MATHEMATICS[algo]
    used = re.findall("[α-ω]", listings.pseudocode(algo) + "".join(equations))
    assert {*used} <= {*SHARED_SYMBOLS, *"".join([*symbols, *symbols.values()])}


def test_every_page_has_its_terms():
    assert ON_PAGE.keys() == PAGES.keys()
    assert all(defined(terms).count("- **") == len(terms) for terms in ON_PAGE.values())


@pytest.mark.parametrize("title", EXERCISES)
def test_each_exercise_ships_ten_seeds_of_its_own_settings(title):
    exercise = EXERCISES[title]
    assert {*exercise.shipped()["study"]} == {exercise.study(SHIPPED_SEEDS).id}
    assert len(exercise.shipped_outcomes()) == 10 and exercise.shipped()["value"].notna().all()


def test_the_additions_table_has_every_run_of_its_study():
    study, table = additions_study(), read_table("additions")
    assert {*table["study"]} == {study.id} and len(table) == len(study.slots)


@pytest.mark.parametrize(
    ("title", "results"),
    [
        ("Noise level", [(9, 1, 1), (1, 9, 1), (1, 1, 9)]),
        ("DDPG against PPO", [(50, 20), (20, 50), (20, 49)]),
        ("Our additions", [(300, -9), (-9, 300), (300, 280)]),
        ("Diagnosis", [(0.9, 0.5), (0.1, 0.9)]),
        ("Reward and gait", [(0.6, 0.9), (0.4, 0.9), (0.9, 0.4)]),
        ("Reward hacking", [(0, 1.1), (4, -1.1), (4, -0.9)]),
        ("The Moon", [(4, 3), (3, 4), (4, 3.6)]),
        ("Robustness", [(0, 0.5, 0, 0, 0), (0, 0.4, 0.5, 1, 1), (0, 0.4, 0.4, 0, 0)]),
    ],
)
def test_each_way_that_a_seed_can_go_gets_its_own_explanation(title, results):
    exercise = EXERCISES[title]
    assert tuple(exercise.outcome(dict(enumerate(r))) for r in results) == exercise.outcomes


def test_the_robustness_exercise_pushes_the_students_own_walker(store):
    found = {"Quick PPO": Result("Quick PPO", [store.find("walker-ppo")], [])}
    falls = EXERCISES["Robustness"].measured(found)
    assert falls["0 N"] <= 0.1 and falls["400 N"] >= 0.8
