"""The exercises, the presentation view, small screens, and use without a mouse."""

import io
import re
import sys
import zipfile

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from browser import button, downloaded, server, settle
from PIL import Image
from playwright.sync_api import expect

from walkerlab.bundles.unpacking import import_bytes


def tab_to(page, target):
    target.wait_for()
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element.matches(':focus')"):
            return
    pytest.fail(f"Tab never reaches {target}")


BRIEF_EXERCISE = """
from walkerlab.cli import main
from walkerlab.lessons.exercises import EXERCISES
for values in EXERCISES["Diagnosis"].settings.values():
    values.update(steps=8000, evaluations=2, selection_terrains=4)
main()
"""


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab") / "runs"
    with server(folder, sys.executable, "-c", BRIEF_EXERCISE) as (address, _):
        yield address, folder


def test_train_and_watch_by_keyboard(lab, page):
    page.goto(f"{lab[0]}/?ppo-quick-budget-steps=1000000")
    tab_to(page, page.get_by_role("slider", name="Noise standard deviation"))
    page.keyboard.press("ArrowRight")
    expect(page.get_by_text("0.46 → 0.18")).to_be_visible()
    for name, then in (
        ("Train · about", "[1-9].* left"),
        ("Stop", "stopped"),
        ("Watch it", "Outcome"),
    ):
        tab_to(page, button(page, name))
        page.keyboard.press("Enter")
        expect(page.get_by_text(re.compile(then)).first).to_be_visible()
    tab_to(page, page.get_by_role("tab", name="Episode"))
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    tab_to(page, page.get_by_role("group", name="Replay"))
    for key in ("Home", "ArrowRight", "ArrowRight"):
        page.keyboard.press(key)
    expect(page.locator(".player .scene")).to_have_attribute("data-cursor", "2")


def test_an_exercise_by_keyboard_keeps_its_prediction_through_reloads_to_the_hand_in(
    lab, page, store
):
    page.goto(f"{lab[0]}/learn?topic=Exercises&exercise=Diagnosis")
    expect(button(page, "Train · about")).to_be_disabled()
    wrong = page.get_by_role("radio", name="Many stay between the limits")
    tab_to(page, wrong)
    page.keyboard.press("Space")
    expect(page).to_have_url(re.compile("predict-"))
    page.reload()
    expect(wrong).to_be_checked()
    tab_to(page, button(page, "Train · about"))
    page.keyboard.press("Enter")
    expect(button(page, re.compile("Stop|Cancel"))).to_be_visible()
    page.goto(f"{lab[0]}/learn?topic=Exercises&exercise=Diagnosis")
    expect(page.get_by_text("Your prediction: Many stay")).to_be_visible()
    expect(page.get_by_text(re.compile("[Aa]s you predicted"))).to_be_visible(timeout=120_000)
    tab_to(page, button(page, "Hand in"))
    page.keyboard.press("Enter")
    page.get_by_label("Your name").fill("A student")
    button(page, "Make the zip").press("Enter")
    data = downloaded(page, "Download the zip")
    assert b"Predicted: Many stay" in zipfile.ZipFile(io.BytesIO(data)).read("report.html")
    for run in import_bytes(data, "mine.zip", store).runs:
        assert (run.identity.author, run.identity.predicted[:9]) == ("A student", "Many stay")
    page.keyboard.press("Escape")
    button(page, "Try another seed").click()
    expect(wrong).not_to_be_checked()


def test_the_presented_robot_fills_a_third_of_the_screen(lab, page):
    page.goto(f"{lab[0]}/watch?run=walker-ppo&view=Replay")
    settle(page, 1000)
    page.get_by_text("Present", exact=True).click()
    scene = page.locator(".large .scene")
    expect(scene).to_be_in_viewport(ratio=0.95)
    page.wait_for_function("!!document.fullscreenElement")
    for frame in ("100", "305", "510"):
        page.get_by_role("slider", name="Time").fill(frame)
        pixels = np.asarray(Image.open(io.BytesIO(scene.screenshot())).convert("RGB"))
        fills = [(pixels == list(bytes.fromhex(c))).all(2) for c in ("4a5468", "1f83c7", "e69f00")]
        assert np.ptp(np.flatnonzero(np.any(fills, 0).sum(1) > 3)) >= 720 / 3


@pytest.mark.parametrize(
    "address", ["watch?view=Replay", "learn?topic=The+robot", "build?change=Ground&course=stump+30"]
)
def test_our_components_pass_axe_and_fit_a_phone(lab, page, address):
    page.goto(f"{lab[0]}/{address}")
    page.locator(".player .scene").wait_for()
    settle(page)
    found = Axe().run(page, context="[data-testid=stBidiComponentIsolated]").response
    assert found["passes"]
    assert not [v["id"] for v in found["violations"] if v["impact"] in ("serious", "critical")]
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("(m = document.querySelector('.stMain')).scrollWidth <= m.clientWidth")
