import io
import json
import subprocess
import sys
from dataclasses import replace

import altair as alt
import numpy as np
import pandas as pd
import pytest
from PIL import Image, ImageColor, ImageSequence

import walkerlab
from walkerlab.evaluation.scoring import Score
from walkerlab.gait.strides import find_strides
from walkerlab.studies.curves import seed_groups
from walkerlab.views import episode_charts, gait_charts, learning_charts, pictures, replay, tables
from walkerlab.views.health_charts import health_figures
from walkerlab.views.palette import LEG_COLOURS, RUN_COLOURS, distinct
from walkerlab.views.scene import Entrant, build_scene


@pytest.mark.parametrize("steps", [1, 101])
def test_a_gif_plays_at_true_speed(steps):
    episode = walkerlab.record(walkerlab.load_policy("walker-ppo"), max_steps=steps)
    scene = build_scene([Entrant(episode)])
    image = Image.open(io.BytesIO(pictures.gif(scene)))
    delays = [frame.info["duration"] for frame in ImageSequence.Iterator(image)]
    assert sum(delays) == steps * 20 and all(d >= 20 and d % 10 == 0 for d in delays)
    last_frame = {colour for _, colour in image.convert("RGB").getcolors()}
    assert {ImageColor.getrgb(colour) for colour in LEG_COLOURS[:steps]} <= last_frame
    assert Image.open(io.BytesIO(pictures.strip(scene, start=99))).height > 100


def test_the_strip_starts_where_it_is_asked_to(example_episode):
    scene = build_scene([Entrant(example_episode)])
    early, late = (np.array(Image.open(io.BytesIO(pictures.strip(scene, s)))) for s in (2, 2.12))
    width = pictures.STRIP_FRAME_SIZE[0]
    np.testing.assert_array_equal(early[:, width + 6 : 2 * width + 6], late[:, :width])


def test_every_chart_is_valid_vega_lite(example_episode, store):
    bounds = find_strides(example_episode).bounds
    scores = {0.0: Score(first_seed=0, returns=[1, 2], outcomes=["fell", "finished"])}
    figures = [
        learning_charts.reward_curves(store.runs()[:12], "steps", grouped=True),
        *(figure for _, figure in health_figures(store.runs()[:2], "seconds")[::3]),
        episode_charts.joint_traces(example_episode, "torque"),
        episode_charts.reward_so_far(example_episode),
        gait_charts.stride_cycle(example_episode, bounds, "Knee", "angle"),
        gait_charts.phase_portrait(example_episode, bounds, "Hip"),
        gait_charts.robustness_curve(scores, "push", "mine", "red", example_episode.setup.world),
    ]
    for figure in figures:
        alt.Root.validate(figure.spec)
        assert b"mark-line" in figure.svg()


def test_ghosts_share_a_clock_and_the_leader_stays_in_view(example_episode):
    fallen = walkerlab.record(lambda _: np.ones(4), seed=3)
    entrants = [Entrant(fallen, "a", RUN_COLOURS[0]), Entrant(example_episode, "b", RUN_COLOURS[1])]
    scene = build_scene(entrants)
    assert [len(walker.poses) for walker in scene.walkers] == [len(example_episode)] * 2
    assert (abs(example_episode.poses[:, 0, 0] - scene.camera[:, 0]) < scene.camera[:, 2] / 2).all()
    assert len(json.loads(replay.replay(entrants))["footfalls"]) == 4


def test_the_replay_carries_the_recorded_numbers_and_the_moment_of_a_fall():
    fallen = walkerlab.record(lambda _: np.ones(4))
    data = json.loads(replay.replay([Entrant(fallen)]))
    cap, _, applied, _ = data["plots"]["Knees"][0]["lines"]
    np.testing.assert_allclose(applied["values"], fallen.torques[:, 1], atol=1e-3)
    assert set(cap["values"]) == {80} and data["fall"] == max(0, len(fallen) - 50)


def test_two_runs_in_one_chart_never_share_a_colour():
    first, second, third = RUN_COLOURS[:3]
    assert distinct([first, first, second]) == [first, third, second]


def test_the_tables_name_what_differs(store):
    runs = [store.find("walker-ppo"), store.find("walker-ddpg")]
    differing = tables.differing_settings(runs)
    assert differing.loc["Algorithm"].tolist() == ["ppo", "ddpg"] and "Task" not in differing.index
    assert tables.departures_from_paper(runs).loc["Actor layers", "walker-ppo"] == "2 (paper: 4)"
    store.create(walkerlab.Settings(preset="paper", noise_std=0.75), "faithful").close()
    assert tables.departures_from_paper([store.find("faithful")]).empty


def test_a_label_in_another_script_is_painted_and_markup_stays_text():
    blank, greek, markup = (np.array(pictures._label(t, 20)) for t in (" ", "βήμα", "</text><a>"))
    assert not blank.any() and greek.any() and markup.any()
    assert not np.array_equal(greek, np.array(pictures._label("ωωωω", 20)))  # not empty boxes


def test_a_spreadsheet_takes_no_name_for_a_formula():
    names = ["=1+1", " @SUM(A1)", "-x", '歩く, "fast"']
    data = tables.spreadsheet(pd.DataFrame({"name": names, "score": -1.5}))
    back = pd.read_csv(io.BytesIO(data))
    assert data.startswith(b"\xef\xbb\xbf") and (back["score"] == -1.5).all()
    assert back["name"].tolist() == ["'=1+1", "' @SUM(A1)", "'-x", names[3]]


def test_equal_settings_become_one_band_and_a_repeated_seed_counts_once(store):
    seeds = [run for run in store.runs() if run.name.startswith("shipped-paper-ppo-0.50")]
    runs = [*seeds, store.find("walker-ppo"), replace(seeds[0], id="abc")]
    assert [len(group) for group in seed_groups(runs)] == [5, 1, 1]
    band = learning_charts.reward_curves(runs, grouped=True).datasets["bands"].iloc[-1]
    checks = [run.checkpoint.evaluations for run in seeds]
    last = [np.interp(band["x"], *np.transpose([(e.episodes, e.score) for e in c])) for c in checks]
    assert band["mean"] == pytest.approx(np.mean(last))
    assert band["high"] - band["mean"] == pytest.approx(
        2.776 * np.std(last, ddof=1) / 5**0.5, 0.001
    )


def test_drawing_in_a_worker_thread_opens_no_window():
    code = """
import sys, threading, walkerlab
from walkerlab.views.pictures import clip
thread = threading.Thread(target=lambda: print(len(clip(walkerlab.record(lambda _: [1] * 4))) > 0))
thread.start(), thread.join()
import pygame  # which Gymnasium has imported anyway
print(pygame.display.get_init(), {"tkinter", "glfw", "pyglet"} & sys.modules.keys())
"""
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split()[-3:] == ["True", "False", "set()"]
