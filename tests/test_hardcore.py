import io
from collections import Counter
from dataclasses import replace

import gymnasium
import numpy as np
import pytest
from helpers import tiny
from PIL import Image, ImageColor

import walkerlab
from walkerlab.bundles.packing import pack_run
from walkerlab.bundles.unpacking import import_bytes
from walkerlab.episode import OBSTACLES, Obstacle
from walkerlab.evaluation.obstacles import encounters
from walkerlab.evaluation.scoring import Score, score
from walkerlab.runs.store import Store
from walkerlab.settings.course import UNIT
from walkerlab.tasks import get_task
from walkerlab.views import pictures, tables
from walkerlab.views.scene import PAINTS, Entrant, build_scene

HARDCORE = get_task("hardcore")


def block(kind, start, end):
    return Obstacle(kind=kind, blocks=[[(start, 0), (end, 0), (end, 1)]])


COURSE = [block("pit", 10, 12), block("low stump", 15, 15.5), block("stairs up", 22, 28)]


def test_the_obstacles_agree_with_the_lie_of_the_ground():
    seen = Counter()
    for terrain in range(20):
        (ground,), obstacles = HARDCORE.scenery(terrain)
        x, y = np.transpose(ground[:200])
        for found in obstacles:
            start, end = found.span
            if end < x[-1]:
                across = [start, (start + end) / 2, end - UNIT]
                first, middle, last = np.interp(across, x, y) / UNIT
                assert (found.kind == "pit") == (middle < first - 3.9)
                assert (found.kind == "stairs up") == (len(found.blocks) > 2 and last > first + 1)
                assert (found.kind == "stairs down") == (len(found.blocks) > 2 and last < first - 1)
                assert (found.kind == "high stump") == (round((end - start) / UNIT) == 2)
                seen[found.kind] += 1
    assert seen.keys() == set(OBSTACLES)


@pytest.mark.parametrize(
    ("feet", "finished", "met", "place"),
    [
        (3, False, 0, "open ground"),
        (9, False, 1, "pit"),
        (13, False, 1, "pit"),
        (14, False, 2, "low stump"),
        (19, False, 2, "open ground"),
        (25, False, 3, "stairs up"),
        (25, True, 3, None),
    ],
)
def test_a_failure_is_put_down_to_the_obstacle_at_the_feet(feet, finished, met, place):
    assert encounters(COURSE, feet, finished) == ([found.kind for found in COURSE[:met]], place)


def test_a_plain_walker_is_stopped_by_an_obstacle_and_the_score_says_which():
    policy = walkerlab.load_policy("walker-ppo")
    scored = score(replace(policy, world=HARDCORE.world), 4, seed=7)
    for terrain, place in enumerate(scored.ended_at, 7):
        episode = walkerlab.record(policy, "hardcore", terrain)
        feet = episode.foot_positions[-1, :, 0].mean()
        at_feet = [o.kind for o in episode.setup.obstacles if o.span[0] - 2 < feet < o.span[1] + 2]
        assert episode.outcome != "finished" and place in at_feet
    assert not score(policy, 2).has_obstacles


def test_the_table_counts_each_failure_once_and_names_its_terrain():
    scored = Score(
        first_seed=5,
        returns=[0] * 4,
        outcomes=["fell", "finished", "timed out", "fell"],
        ended_at=["pit", None, "pit", "open ground"],
        met={"pit": 8, "low stump": 3},
    )
    rows = tables.obstacles(scored).set_index("Place")
    assert rows.loc["Pit"].tolist() == ["8", "1", "1", "25.0%", "5, 7"]
    assert rows.loc["Open ground"].tolist() == ["–", "1", "0", "–", "8"]
    assert rows["Fell"].astype(int).sum() == 2


def test_the_champions_record_is_gymnasiums_and_is_drawn_with_its_obstacles():
    policy = walkerlab.load_policy("hardcore-champion")
    episode = walkerlab.record(policy, "hardcore", 1, max_steps=300)
    env = gymnasium.make("BipedalWalkerHardcore-v3")
    env.reset(seed=1)
    assert [env.step(action)[1] for action in episode.actions] == episode.rewards.tolist()
    reopened = walkerlab.Episode.from_bytes(episode.to_bytes())
    assert reopened.setup.obstacles == episode.setup.obstacles
    picture = Image.open(io.BytesIO(pictures.strip(build_scene([Entrant(reopened)]), gap=0.8)))
    assert (np.asarray(picture) == ImageColor.getrgb(PAINTS["stone"])).all(-1).mean() > 0.005


def test_the_saved_actor_takes_the_test_repeat_and_travels_with_it(tmp_path):
    run = walkerlab.train(tiny("td3", task="hardcore", action_repeat=3, test_repeat=2))
    (copy,) = import_bytes(pack_run(run), "run.zip", Store(tmp_path / "teacher")).runs
    actions = walkerlab.record(copy.policy(), "hardcore", max_steps=6).actions
    assert (np.diff(actions, axis=0) != 0).any(1).tolist() == [False, True, False, True, False]
