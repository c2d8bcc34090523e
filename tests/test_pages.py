"""The pages without a browser: what they offer, and what they make of it."""

import tomllib

import pytest
from streamlit.testing.v1 import AppTest

from walkerlab import Settings
from walkerlab.paths import APP, HOME
from walkerlab.presets import PRESETS
from walkerlab.settings import ABOUT, BUDGETS
from walkerlab.ui.layout import PAGES


def opened(title, **state):
    app = AppTest.from_file(APP, default_timeout=60).switch_page(PAGES[title].file)
    for key, value in state.items():
        app.session_state[key] = value
    app.run()
    assert not app.exception
    return app


@pytest.mark.parametrize("title", PAGES)
def test_every_page_opens_on_the_examples_beside_a_run_that_never_started(title, store):
    store.create(Settings(), "cancelled").close()
    app = opened(title)
    assert app.title and not app.error


@pytest.mark.parametrize(("preset", "algo"), [(p, a) for p in PRESETS for a in PRESETS[p]])
def test_the_form_offers_just_the_settings_that_the_algorithm_uses(preset, algo):
    app = opened("Train", **{"algo": algo, f"{algo}-preset": preset})
    widgets = (app.number_input, app.selectbox, app.toggle, app.slider, app.segmented_control)
    labels = {widget.label for kind in widgets for widget in kind}
    offered = {name for name in ABOUT if ABOUT[name].label in labels}
    assert offered == Settings(algo=algo, preset=preset).used().keys() - {"task"}
    assert offered & set(BUDGETS) and not app.error
    marks = " ".join(caption.value for caption in app.caption)
    assert "[changed]" not in marks and ("[ours]" in marks) == (preset == "paper")
    assert any("tunes its own noise" in info.value for info in app.info) == (algo == "sac")


def test_a_changed_setting_is_marked_and_a_conflict_is_explained():
    app = opened("Train")
    app.number_input("ppo-quick-batch_size").set_value(16_000).run()
    assert sum("[changed]" in caption.value for caption in app.caption) == 1
    assert "must be from batch" in app.error[0].value
    assert not [button for button in app.button if button.label.startswith("Train")]


def test_the_app_listens_on_loopback_and_sends_nothing():
    config = tomllib.loads((HOME / ".streamlit" / "config.toml").read_text("utf-8"))
    assert config["server"]["address"] == "127.0.0.1"
    assert config["browser"]["gatherUsageStats"] is False
