"""The pages without a browser: what they offer, and what they make of it."""

import shutil
import tomllib
from itertools import product

import pytest
import streamlit as st
from helpers import EVERY_PRESET, tiny
from streamlit.testing.v1 import AppTest
from streamlit.util import calc_hash
from torch import nn

import walkerlab
from walkerlab import Settings
from walkerlab.bundles.unpacking import import_bytes
from walkerlab.coursework.assignment import parse_assignment
from walkerlab.paths import HOME
from walkerlab.runs.store import Store
from walkerlab.settings import ABOUT, BUDGETS
from walkerlab.studies.sweep import parse_sweep
from walkerlab.ui import cached
from walkerlab.ui.layout import PAGES


def opened(title, advanced=False, **link):
    app = AppTest.from_file("app_script.py", default_timeout=60)
    app.session_state["advanced"] = advanced
    app._page_hash = calc_hash(title.lower())
    app.query_params.update(
        {key: value if isinstance(value, list) else str(value) for key, value in link.items()}
    )
    app.run()
    assert not app.exception and app.title[0].value.startswith(title)
    return app


def labelled(widgets, label):
    (widget,) = (widget for widget in widgets if widget.label == label)
    return widget


@pytest.mark.parametrize("title", PAGES)
def test_every_page_opens_on_the_examples_beside_a_run_that_never_started(title, store):
    store.create(Settings(), "cancelled").close()
    app = opened(title)
    assert app.title and not app.error


@pytest.mark.parametrize(("task", "preset", "algo"), EVERY_PRESET)
def test_the_form_offers_just_the_settings_that_the_algorithm_uses(task, preset, algo):
    key = f"{task}-{algo}-preset".removeprefix("walker-")
    app = opened("Train", advanced=True, **{"task": task, "algo": algo, key: preset})
    widgets = (
        app.number_input,
        app.selectbox,
        app.toggle,
        app.slider,
        app.segmented_control,
        app.text_input,
    )
    labels = {widget.label for kind in widgets for widget in kind}
    offered = {name for name in ABOUT if ABOUT[name].label in labels}
    used = Settings(task=task, algo=algo, preset=preset).used().keys()
    off_until_set = {"stop_at_score"} | (set() if task == "cheetah" else {"paid_speed"})
    assert offered == used - {"code"} | off_until_set and "Your own code" in labels
    assert offered & set(BUDGETS) and not app.error
    marks = " ".join(caption.value for caption in app.caption)
    assert "[changed]" not in marks and ("[ours]" in marks) == (preset == "paper")
    assert any("tunes its own noise" in info.value for info in app.info) == (algo == "sac")


def test_a_changed_setting_is_marked_and_a_conflict_is_explained():
    app = opened("Train", advanced=True, **{"ppo-quick-envs": 2})
    assert sum("[changed]" in caption.value for caption in app.caption) == 1
    # Beside each field that it names, and where the button was.
    assert len(app.error) == 4 and all(box.value.startswith("Robots × Roll") for box in app.error)
    assert not [button for button in app.button if button.label.startswith("Train")]


def test_a_folded_setting_counts_as_an_open_one_does():
    link = {"ppo-quick-mirror": "off", "ppo-quick-fall_penalty": 50, "world-gravity": 4}
    for advanced in (False, True):
        app = opened("Train", advanced, **link)
        text = " ".join(part.value for part in [*app.caption, *app.markdown]).replace("\\", "")
        assert "0.5 × fall" in text and "gravity 4" in text and "mirrored legs" not in text
        assert not app.toast and (len(app.number_input) > 10) == advanced


def test_the_app_listens_on_loopback_and_sends_nothing():
    config = tomllib.loads((HOME / ".streamlit" / "config.toml").read_text("utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False


STUDY_TABS = {
    "paper": (
        "The paper",
        [
            "Scores",
            "Curves",
            "Figures 3 and 4",
            "The 500-step cap",
            "Both sizes",
            "Its noise order",
        ],
    ),
    "cheetah": ("The cheetah", ["Claims", "Curves", "Gaits", "Runs"]),
    "sweep": ("Sweeps", ["Scores", "Gaits"]),
}


@pytest.mark.parametrize(
    ("key", "kind", "view"), [(k, kind, v) for k, (kind, vs) in STUDY_TABS.items() for v in vs]
)
def test_the_shipped_studies_show_their_findings(key, kind, view):
    app = opened("Studies", **{"kind": kind, f"{key}-view": view})
    assert not app.error and not app.info
    assert app.get("vega_lite_chart") or app.table or app.dataframe


@pytest.mark.parametrize("view", ["Episode", "Replay", "Gait", "Side by side", "Inside", "Disturb"])
@pytest.mark.parametrize("name", ["cheetah-champion", "hardcore-champion"])
def test_the_other_tasks_open_in_every_view(view, name):
    app = opened("Watch", run=name, view=view)
    assert not app.error and labelled(app.selectbox, "Run").value == Store().find(name).id


def test_only_hardcores_score_comes_with_a_table_of_obstacles():
    (table,) = opened("Compare", runs=["hardcore-champion", "walker-champion"]).table
    assert "Pit" in table.value["Place"].tolist()


def test_a_parent_brings_the_defaults_that_its_actor_needs():
    app = opened("Train", advanced=True, task="cheetah", parent="cheetah-champion")
    assert "hardcore-champion" not in labelled(app.selectbox, "Start from").options
    (width,) = (box for box in app.number_input if box.label == "Actor width")
    assert width.value == 128 and not app.error
    width.set_value(64).run()
    assert "at least 128" in app.error[0].value


def test_the_builder_offers_noise_by_seeds_and_explains_a_bad_value():
    app = opened("Studies", kind="New sweep")
    study = parse_sweep(app.code[0].value.encode(), "built")
    assert [group.settings["noise_std"] for group in study.groups] == [0.25, 0.5, 0.75]
    assert study.groups[0].seeds == [1, 2, 3]
    assert study.groups[0].settings["noise_schedule"] == "fixed"
    app.text_input[0].set_value("0.1, loud").run()
    assert "must be a number" in app.error[0].value


def test_each_visitor_gets_a_seed_of_their_own():
    assert len({opened("Train").number_input[0].value for _ in range(3)}) > 1


def test_next_leads_through_every_step_and_each_slider_works_at_both_ends():
    app, seen = opened("Learn"), 1
    while any(button.key == "next" for button in app.button):
        for index, end in product(range(len(app.slider)), ("min", "max")):
            app.slider[index].set_value(getattr(app.slider[index], end)).run()
            assert not app.error and not app.exception
        app.button("next").click().run()
        seen += 1
    assert seen == 10 and app.radio


def test_the_large_actors_figures_come_from_its_recorded_episode():
    app = opened("Studies", paper="shipped-paper-large", **{"paper-view": "Figures 3 and 4"})
    assert len(app.get("vega_lite_chart")) == 2 and not app.error
    assert "Gaits" not in [tab.label for tab in app.tabs]
    assert "Export" not in [button.label for button in app.button]


def test_the_studies_page_leads_with_a_conclusion_that_follows_from_the_verdicts():
    text = opened("Studies").main.markdown[0].value
    assert "ours is 0.25" in text and "confirm 1 and cannot decide 5" in text and "Bingol" in text
    assert len(opened("Studies", kind="Our additions").get("vega_lite_chart")) == 2


@pytest.mark.parametrize("damage", ["episodes.csv", "checkpoint.json", "actors"])
def test_a_damaged_run_is_explained_and_hides_no_other(damage, runs_dir):
    path = shutil.copytree(HOME / "tests/fixtures/format-1-run", runs_dir / "broken")
    for file in [*path.glob(f"{damage}/*"), *path.glob(damage)]:
        if file.is_file():
            file.write_bytes(b'"\x00\xff' * 99)
    st.cache_resource.clear()  # or an earlier test's recording of this actor would be shown
    shown = [opened(title) for title in ("Train", "Watch", "Compare", "Runs")]
    assert any("damaged" in box.value for app in shown for box in [*app.error, *app.warning])
    assert "walker-ppo" in labelled(shown[1].selectbox, "Run").options


def test_a_link_may_be_in_any_case_and_what_it_gets_wrong_is_said():
    app = opened("Train", algo="ddpg", task="hardcore")
    assert [box.value for box in app.segmented_control[:2]] == [
        "hardcore",
        "ddpg",
    ] and not app.toast
    for link in ({"algo": "dqn"}, {"seed": "x"}, {"ppo-quick-noise_std": 9}, {"colour": "red"}):
        assert "link" in opened("Train", **link).toast[0].value


@pytest.mark.parametrize("name", ["algo", "task", "preset", "episodes", "mirror", "weight_decay"])
def test_the_builders_own_values_make_a_study(name):
    app = opened("Studies", kind="New sweep", vary=name)
    assert not app.error and parse_sweep(app.code[0].value.encode(), "built").groups


def test_a_score_belongs_to_an_actor_on_one_task(store):
    settings = tiny(task="hardcore", actor_width=64, test_repeat=2, selection_terrains=4)
    child = walkerlab.train(settings, parent="walker-ppo")
    assert child.actor_digest(0) == store.find("walker-ppo").actor_digest()
    assert cached.key_of(child, 0) != cached.key_of(store.find("walker-ppo"), "best")


def test_side_by_side_plays_the_actor_in_the_box(store):
    run = store.find("walker-ppo")
    app = opened("Watch", run=run.name, view="Side by side", **{f"actor-{run.id}": 0})
    assert "finished" not in app.dataframe[0].value.loc["Reward", "walker-ppo, after 0 steps"]


def test_a_walker_whose_motors_barely_move_is_not_said_to_set_its_torques(store):
    app = opened(
        "Watch", run="walker-ppo", view="Replay", **{f"actor-{store.find('walker-ppo').id}": 0}
    )
    assert any("the most torque that it may use" in caption.value for caption in app.caption)


def test_the_cheetah_runs_its_time_under_a_disturbance_too():
    app = opened("Watch", run="cheetah-champion", view="Disturb")
    assert any("ran its time" in text.value for text in app.markdown)


def test_train_more_says_how_long_and_asks_if_that_is_long():
    run = walkerlab.train(tiny())
    app = opened("Runs", run=run.id, **{f"more-{run.id}-steps": 10**9})
    next(button for button in app.button if "Train more · about" in button.label).click().run()
    assert labelled(app.button, "Start anyway") and run.reopened().status == "finished"


@pytest.mark.parametrize("view", ["Replay", "Gait", "Side by side", "Inside", "Disturb"])
def test_a_run_with_a_goal_opens_in_every_view(view):
    app = opened("Watch", run="walker-backwards", view=view)
    assert not app.error and any("Altered" in text.value for text in app.markdown)


def test_the_froude_study_opens_on_its_gaits():
    app = opened("Studies", kind="Sweeps", sweep="shipped-froude", measure="stride_length")
    assert not app.error and len(app.get("vega_lite_chart")) == 3


def test_a_log_without_a_policy_and_an_adopted_policy_break_no_page(store):
    import_bytes(b"r,l,t\n1,2,3\n4,5,6", "log.csv", store)
    walkerlab.adopt(nn.Sequential(nn.Linear(24, 4)))
    for title in ("Train", "Build", "Compare", "Runs"):
        assert not opened(title).error
    assert not opened("Watch", view="Inside").error


def test_the_app_writes_an_assignment_that_reads_back():
    app = opened(
        "Runs", part="Assignments", role="write", lock=["gravity", "algo"], **{"lock-gravity": 4}
    )
    written = parse_assignment(app.code[0].value.encode(), "written")
    assert (written.world, written.locked) == ({"gravity": 4}, {"algo": "ppo"})


@pytest.mark.parametrize(
    ("title", "link"),
    [
        ("Train", {}),
        ("Compare", {}),
        *(("Watch", {"view": view}) for view in ("Episode", "Replay", "Gait")),
        *(("Studies", {"paper-view": view}) for view in ("Curves", "Scores", "Claims")),
        ("Studies", {"kind": "Sweeps", "sweep": "shipped-froude"}),
        *(("Learn", {"topic": topic}) for topic in ("Value", "On- and off-policy", "Algorithms")),
    ],
)
def test_every_kind_of_figure_can_be_presented(title, link):
    app = opened(title, **link)
    app.session_state["health"] = True
    app.toggle("presenting").set_value(True).run()
    assert app.get("vega_lite_chart") and not app.exception and not app.error
