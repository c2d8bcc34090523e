"""What is drawn, tabled, exported and logged agrees."""

import io
import re
import zipfile
from dataclasses import replace

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from helpers import tiny

import walkerlab
from walkerlab.bundles.packing import pack_run
from walkerlab.evaluation.scoring import Score, robustness
from walkerlab.settings import World
from walkerlab.studies.results import results
from walkerlab.studies.shelf import find_study
from walkerlab.tasks.disturbance import KINDS
from walkerlab.views import episode_charts, gait_charts, learning_charts, study_charts, tables
from walkerlab.views.figure import Figure
from walkerlab.views.learning_charts import reward_curves
from walkerlab.views.presentation import presented
from walkerlab.views.sweep_charts import against


def texts(figure, role):
    """Each group of text marks with this role, as Vega draws them."""

    def search(node):
        if node.get("role") == role:
            yield node["items"]
        for child in node.get("items", []):
            yield from search(child)

    return list(search(vl_convert.vegalite_to_scenegraph(figure.standalone())["scenegraph"]))


def number(label):
    digits, suffix = re.fullmatch(
        r"(.*?)([kM%]?)", label.replace("−", "-").replace(",", "")
    ).groups()
    return float(digits) * {"": 1, "k": 1e3, "M": 1e6, "%": 0.01}[suffix]


def shipped(store, name):
    stored = find_study(store, name)
    return stored.study, results(stored.study, stored.runs(store.runs()))


@pytest.mark.parametrize("kind", KINDS)
def test_a_robustness_curves_ticks_are_its_strengths(kind):
    score = Score(first_seed=0, returns=[1], outcomes=["fell"])
    scores = dict.fromkeys(KINDS[kind].tried, score)
    figure = gait_charts.robustness_curve(scores, kind, "x", "red", World())
    ticks = [number(item["text"]) for item in texts(figure, "axis-label")[0]]
    assert ticks == figure.datasets["robustness"]["strength"].tolist()


def test_a_sweeps_ticks_are_its_values(store):
    _, found = shipped(store, "noise")
    for values in ([0.25, 0.5, 0.75], [0.9, 0.99, 0.999], [0.0003, 0.001, 0.0025]):
        changed = {
            label: replace(
                result,
                runs=[
                    replace(run, settings=run.settings.changed(discount=value))
                    for run in result.runs
                ],
            )
            for value, (label, result) in zip(values, found.items(), strict=True)
        }
        figure = against(changed, "discount", {k: r.means for k, r in changed.items()}, "Score")
        assert [number(item["text"]) for item in texts(figure, "axis-label")[0]] == values


def test_every_tick_label_is_where_its_number_belongs(store, example_episode):
    figures = [
        *study_charts.score_figures(*shipped(store, "paper")).values(),
        *study_charts.score_figures(*shipped(store, "cheetah")).values(),
        *(
            learning_charts.reward_curves([store.find("walker-ppo")], a)
            for a in learning_charts.AXES
        ),
        episode_charts.joint_traces(example_episode, "angle"),
    ]
    checked = 0
    for items in (items for figure in figures for items in texts(figure, "axis-label")):
        if len(items) > 2 and re.match("[−0-9]", str(items[0]["text"])):
            values = [number(item["text"]) for item in items]
            places = max(([item[axis] for item in items] for axis in "xy"), key=np.ptp)
            assert np.polyval(np.polyfit(values, places, 1), values) == pytest.approx(
                places, abs=1.5
            )
            checked += 1
    assert checked > 10


def test_the_curve_and_the_table_are_what_the_exported_log_gives(store):
    run = store.find("walker-ppo")
    with zipfile.ZipFile(io.BytesIO(pack_run(run))) as bundle:
        log, checks = (pd.read_csv(bundle.open(n)) for n in ("runs/1/episodes.csv", "checks.csv"))
        assert run.name in bundle.read("figure4a-torques.svg").decode()
    table = pd.read_csv(io.BytesIO(tables.spreadsheet(tables.scores([run]))))
    assert table["Training, last 100"][0] == round(log["reward"].tail(100).mean(), 1)
    data = learning_charts.reward_curves([run]).datasets
    assert len(data["episodes"]) <= 600 and data["episodes"]["x"].iloc[-1] == len(log)
    expected = [log["reward"][:x].tail(100).mean() for x in data["episodes"]["x"]]
    np.testing.assert_allclose(data["episodes"]["mean"], expected)
    np.testing.assert_allclose(data["evaluations"]["mean"], checks["reward"])


def test_a_short_run_has_a_curve_and_a_number():
    run = walkerlab.train(walkerlab.Settings(steps=6000, evaluations=1))
    assert len(learning_charts.reward_curves([run]).datasets["episodes"]) == len(run.log()) > 0
    assert tables.scores([run])["Training, last 100"].notna().all()


def test_cut_episodes_are_named_and_the_thickest_line_puts_a_frozen_robot_last(store):
    frozen = walkerlab.train(
        walkerlab.Settings(algo="ddpg", tau=1, learning_rate=0.03, steps=20_000, evaluations=2)
    )
    assert "cut" in set(frozen.log()["outcome"]) and "timed out" not in set(frozen.log()["outcome"])
    figure = learning_charts.reward_curves([frozen, store.find("walker-ddpg")], "steps")
    lines = [layer for layer in figure.spec["layer"] if layer["mark"]["type"] == "line"]
    thickest = max(lines, key=lambda layer: layer["mark"]["size"])
    drawn = figure.datasets[thickest["data"]["name"]].groupby("run")["mean"].last()
    assert drawn[frozen.name] < -80 and drawn["walker-ddpg"] > 250
    assert figure.datasets["episodes"].query("run == @frozen.name")["cut"].any()
    study, found = shipped(store, "seeds")
    assert "without noise" in str(
        study_charts.curves(found, study_charts.colours_of(study, found), "steps").spec
    )


def test_numbers_stay_numbers_in_tables(store):
    runs = [store.find("walker-ppo"), store.find("shipped-noise-noise-0.1-seed1")]
    assert tables.overview(runs)["Steps"].dtype.kind == "i"
    sac = walkerlab.train(tiny("sac"))  # whose target entropy is negative
    for table in (tables.scores(runs), tables.settings_of(sac)):
        assert b",-" in tables.spreadsheet(table) and b"'-" not in tables.spreadsheet(table)


def test_long_names_that_differ_at_the_end_are_told_apart(store):
    run, names = store.find("walker-ppo"), ["a long name " * 6 + end for end in "123"]
    runs = [replace(run, identity=run.identity.model_copy(update={"name": n})) for n in names]
    drawing = learning_charts.reward_curves(runs).svg().decode()
    assert all(f">{name}</text>" in drawing for name in names)


def test_an_exported_figure_4_has_the_window_a_key_the_name_and_the_altered_mark():
    push = walkerlab.Disturbance("push", 50, at=1)
    episode = walkerlab.record(walkerlab.load_policy("walker-ppo"), disturbance=push)
    figure = episode_charts.traces_file(episode, "torque", "mine", (10, 12))
    drawing = figure.svg().decode()
    assert all(word in drawing for word in ("mine", "Shaded", "Altered")) and "Drag" not in drawing
    assert "Time (s)' for a linear scale with values from 10.0 to 12.0" in drawing


def test_a_push_that_comes_after_the_end_is_no_test():
    policy, late = walkerlab.load_policy("walker-ppo"), walkerlab.Disturbance("push", 500, at=25)
    assert "ended before the push" in walkerlab.record(policy, disturbance=late).setup.altered
    with pytest.raises(walkerlab.LabError, match="ended before the push at 25 s"):
        robustness(policy, late, 1)


def test_a_loaded_policy_plays_its_own_task():
    for task in ("hardcore", "cheetah"):
        policy = walkerlab.load_policy(f"{task}-champion")
        assert walkerlab.record(policy, max_steps=1).setup.task == task


def test_the_cheetah_never_times_out(store):
    run = store.find("cheetah-champion")
    said = [
        walkerlab.record(run.policy()).outcome,
        *run.log()["outcome"],
        *walkerlab.evaluate(run, 1).outcomes,
    ]
    assert (
        set(said) == {"ran its time"} and "100 ran its time" in tables.scores([run])["Outcomes"][0]
    )
    trained = walkerlab.train(tiny(task="cheetah", steps=8000))
    assert set(trained.log()["outcome"]) == {"ran its time"}


def test_a_presented_figure_labels_its_lines_apart_and_leaves_the_original_alone(store):
    figure = reward_curves([store.find(f"walker-{name}") for name in ("ppo", "ddpg", "natural")])
    before, large = figure.svg(), presented(figure)
    alt.Chart.from_dict(large.standalone())
    labels = large.datasets["line_ends"]
    assert len(labels) == 3 and (np.diff(labels["y"]) < -25).all()
    assert b"role-legend" in before and b"role-legend" not in large.svg()
    assert Figure(figure.spec, figure.datasets).svg().count(b"role-legend") == before.count(
        b"role-legend"
    )
