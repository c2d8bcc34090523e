"""Our walker is Gymnasium's, until its world is changed."""

import math

import gymnasium
import numpy as np
import pytest
from gymnasium.envs.box2d import bipedal_walker
from gymnasium.utils.env_checker import check_env
from helpers import tiny
from hypothesis import given, settings
from hypothesis import strategies as st

import walkerlab
from walkerlab import LabError, Settings
from walkerlab.bundles import leaderboard
from walkerlab.cli import main
from walkerlab.episode import Episode
from walkerlab.settings import ABOUT, World
from walkerlab.settings.course import SIZES
from walkerlab.simulation.terrain import START_HEIGHT, START_X
from walkerlab.studies.sweep import parse_sweep
from walkerlab.tasks import get_task
from walkerlab.tasks.walker import GYMNASIUM_IDS
from walkerlab.views import tables
from walkerlab.views.scene import Entrant, build_scene

COURSE = "10 0; 20 2; stump 30 2; pit 40; stairs 50 -3"


def largest_gap(ours, theirs, policy, seed):
    """Over a whole episode, between the observations and between the rewards."""
    (seen, _), (true, _) = ours.reset(seed=seed), theirs.reset(seed=seed)
    gaps, ends = [np.abs(seen - true).max()], [False]
    while not any(ends):
        action = policy(true)
        (seen, paid, *our_ends, _), (true, due, *ends, _) = ours.step(action), theirs.step(action)
        gaps += [np.abs(seen - true).max(), abs(paid - due)]
        assert our_ends == ends
    return max(gaps)


@pytest.mark.parametrize(
    ("task", "name"), [("walker", "walker-ppo"), ("hardcore", "hardcore-champion")]
)
def test_whole_episodes_match_gymnasiums_on_20_terrains(task, name):
    trained, ours = walkerlab.load_policy(name), walkerlab.make_env(task)
    for seed in range(20):
        flailing = np.random.default_rng(seed)
        policy = trained if seed % 4 else lambda _: flailing.uniform(-1.5, 1.5, 4)  # noqa: B023
        assert largest_gap(ours, gymnasium.make(GYMNASIUM_IDS[task]), policy, seed) < 1e-4


@pytest.mark.parametrize("task", GYMNASIUM_IDS)
def test_the_scenery_is_gymnasiums_to_its_very_end(task):
    ours, theirs = walkerlab.make_env(task), gymnasium.make(GYMNASIUM_IDS[task]).unwrapped
    for seed in range(60):
        ours.reset(seed=seed), theirs.reset(seed=seed)
        assert ours.np_random.random() == theirs.np_random.random()
        (ground,), obstacles = get_task(task).scenery(seed)
        np.testing.assert_allclose(ground[:200], np.transpose([theirs.terrain_x, theirs.terrain_y]))
        shapes = (body.fixtures[0].shape.vertices for body in reversed(theirs.terrain))
        true = [np.mean(corners, 0) for corners in shapes if len(corners) == 4]
        np.testing.assert_allclose(
            [np.mean(b, 0) for o in obstacles for b in o.blocks], true, atol=1e-4
        )


@pytest.mark.filterwarnings("ignore:.*Not able to test alternative render modes")
@pytest.mark.parametrize("world", [{}, {"task": "hardcore"}, {"gravity": 3.71, "course": COURSE}])
def test_it_passes_gymnasiums_and_stable_baselines_checks(world):
    from stable_baselines3.common import env_checker

    check_env(walkerlab.make_env(**world).unwrapped)
    env_checker.check_env(walkerlab.make_env(**world))
    assert gymnasium.make(walkerlab.make_env(**world).spec).reset(seed=1)[0].shape == (24,)


def test_another_body_and_gravity_match_gymnasiums_with_its_constants_changed(monkeypatch):
    monkeypatch.setattr(bipedal_walker, "MOTORS_TORQUE", 60)
    monkeypatch.setattr(bipedal_walker, "LEG_H", 0.8)
    monkeypatch.setattr(bipedal_walker.HULL_FD, "density", 7.5)
    for part, width in (("LEG_FD", 8 / 30), ("LOWER_FD", 0.8 * 8 / 30)):
        changed = bipedal_walker.fixtureDef(
            shape=bipedal_walker.polygonShape(box=(width / 2, 0.4)),
            density=1,
            categoryBits=0x20,
            maskBits=1,
        )
        monkeypatch.setattr(bipedal_walker, part, changed)
    theirs = gymnasium.make("BipedalWalker-v3")
    theirs.unwrapped.world.gravity = (0, -3.71)
    body = {"thigh_length": 0.8, "shin_length": 0.8, "hull_mass": 1.5 * Settings().hull_mass}
    ours, policy = (
        walkerlab.make_env(gravity=3.71, max_torque=60, **body),
        walkerlab.load_policy("walker-ppo"),
    )
    (seen, _), (true, _) = ours.reset(seed=1), theirs.reset(seed=1)
    for _ in range(100):
        np.testing.assert_allclose(seen, true, atol=1e-4)
        seen, true = ours.step(policy(true))[0], theirs.step(policy(true))[0]


def limp(**world):
    return walkerlab.record(lambda _: [0] * 4, max_steps=30, **world)


def test_slope_roughness_and_a_drawn_course_shape_the_ground():
    def height(episode, metres):
        return (
            np.interp(START_X + np.array(metres), *np.transpose(episode.setup.ground[0][:200]))
            - START_HEIGHT
        )

    assert np.diff(height(limp(slope=-10, roughness=0), [20, 70]))[0] == pytest.approx(
        -50 * math.tan(math.radians(10))
    )
    assert np.std(height(limp(roughness=2), range(80))) == pytest.approx(
        2 * np.std(height(limp(), range(80)))
    )
    drawn = limp(course=COURSE, roughness=0)
    assert height(drawn, [9, 15, 25]) == pytest.approx([0, 1, 2], abs=0.02)
    assert [o.kind for o in drawn.setup.obstacles] == ["high stump", "pit", "stairs down"]
    assert [o.span[0] - START_X for o in drawn.setup.obstacles] == pytest.approx(
        [30, 40, 50], abs=0.25
    )


def test_grip_multiplies_the_friction_that_a_foot_meets():
    def friction(grip):
        env = walkerlab.make_env(grip=grip)
        env.reset(seed=0)
        return next(contact.friction for contact in env.unwrapped.biped.world.contacts)

    assert friction(0.3) == pytest.approx(0.3 * friction(1))


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ({"gravity": 0}, "gravity must be a number from"),
        ({"gravty": 3}, "did you mean gravity"),
        ({"noise_std": 0.1}, "no setting of the world"),
        ({"task": "cheetah", "slope": 3}, "no effect"),
        ({"course": "hill 20"}, "'hill 20' is not like"),
        ({"course": "stump 2"}, "between metres 5 and 88"),
        ({"course": "20 0; 21 9"}, "steeper"),
        ({"course": "20 nan"}, "steeper"),
        ({"course": "pit 20 9"}, "must be one of"),
        ({"course": "pit 20; stump 21"}, "overlaps"),
        ({"course": "10 0;" * 1000}, "1,500 characters"),
    ],
)
def test_a_world_that_cannot_be_built_is_refused_plainly(world, message):
    with pytest.raises(LabError, match=message):
        walkerlab.make_env(**world)


def test_a_run_is_played_in_its_own_world_and_never_ranks_as_standard(store, capsys):
    run = walkerlab.train(tiny(gravity=3.71, thigh_length=0.9, course=COURSE), "mars")
    episode = Episode.from_bytes(walkerlab.record(run.policy(), max_steps=5).to_bytes())
    assert episode.setup.world == run.settings.world and episode.setup.gravity == 3.71
    assert episode.setup.robot.leg_length == pytest.approx(0.9 + 34 / 30)
    assert main(["evaluate", "mars", "--episodes", "1"]) == 0
    assert "Not a standard score" in capsys.readouterr().out
    assert tables.scores([run, store.find("walker-ppo")])["World"][0].startswith("not standard")
    assert not leaderboard.entrants([run], "walker", imported_only=False)


def test_a_study_file_can_vary_the_world():
    study = parse_sweep(f'[vary]\ngravity = [1.62, 10]\ncourse = ["", "{COURSE}"]'.encode(), "x")
    assert [bool(group.resolved().alterations) for group in study.groups] == [
        True,
        True,
        False,
        True,
    ]


def _any(name):
    ends = ABOUT[name].low, ABOUT[name].high
    return st.sampled_from(ends) | st.floats(*ends)


POINTS = st.builds("{} {}".format, st.integers(5, 88), st.integers(-12, 12))
OBSTACLES = st.builds(
    "{} {} {}".format, st.sampled_from(list(SIZES)), st.floats(5, 88), st.sampled_from([2, 3, -4])
)
NUMBERS = [name for name in World.model_fields if ABOUT[name].low is not None]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.fixed_dictionaries({}, optional={name: _any(name) for name in NUMBERS}),
    st.lists(POINTS | OBSTACLES, max_size=3).map("; ".join),
    st.sampled_from(["", "height + speed"]),
)
def test_any_world_gives_a_finite_episode_or_a_clear_refusal(world, course, reward):
    policy = walkerlab.load_policy("walker-ppo")
    try:
        episode = walkerlab.record(policy, **world, course=course, reward=reward, max_steps=400)
    except LabError as error:
        assert str(error).startswith("course cannot be used")
    else:
        assert len(Episode.from_bytes(episode.to_bytes())) == len(episode)  # which checks its range
        assert np.isfinite(build_scene([Entrant(episode)]).camera).all()


def test_a_study_can_vary_the_whole_leg():
    study = parse_sweep(b"[vary]\nleg_length = [1.5, 2.27]", "x")
    short, standard = (group.resolved() for group in study.groups)
    assert (short.thigh_length, short.shin_length, standard.alterations) == (0.75, 0.75, "")
    for text in (b"leg_length = [9]", b"leg_length = [2]\nshin_length = [1]"):
        with pytest.raises(LabError, match="leg_length"):
            parse_sweep(b"[vary]\n" + text, "x")


def test_other_worlds_share_one_recipe_and_a_sweep_gives_it_to_the_standard_world_too():
    moon = Settings(gravity=1.62)
    assert moon.steps != Settings().steps and moon.changed(gravity=10, grip=0.5) == Settings(
        grip=0.5
    )
    study = parse_sweep(b"[base]\nepisodes = 9\n[vary]\ngravity = [1.62, 10]", "x")
    first, second = (group.resolved() for group in study.groups)
    assert first.changed(gravity=10) == second.changed() and first.gae_lambda == moon.gae_lambda
