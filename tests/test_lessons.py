import inspect
import json
import textwrap

import numpy as np
import pytest

from walkerlab.agents.assembly import OFF_POLICY, PPO
from walkerlab.lessons import listings
from walkerlab.lessons.exercises import EXERCISES
from walkerlab.runs.store import Store
from walkerlab.studies.shelf import find_study
from walkerlab.tasks.walker import Walker
from walkerlab.views.replay import schematic

AGENTS = {"ppo": PPO} | OFF_POLICY


@pytest.mark.parametrize("algo", AGENTS)
def test_the_listing_is_the_update_that_runs(algo):
    assert textwrap.dedent(inspect.getsource(AGENTS[algo].update)).strip() in listings.code(algo)
    steps = listings.pseudocode(algo)[1]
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


def test_each_exercises_shipped_results_have_its_settings(store):
    for sweep in filter(None, (exercise.sweep for exercise in EXERCISES.values())):
        assert find_study(store, sweep.name).study.id == sweep.shipped().id
