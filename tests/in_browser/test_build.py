"""The Build page, by mouse, touch and keyboard."""

import json
import re
from urllib.parse import parse_qs, urlparse

from browser import button, settle
from helpers import own_runs
from playwright.sync_api import expect

from walkerlab.presets import goals


def in_link(page, key, pattern):
    """Waits for the address, which is the last thing that a page writes."""
    for _ in range(300):
        found = parse_qs(urlparse(page.url).query).get(key, [""])[0]
        if re.fullmatch(pattern, found):
            return found
        page.wait_for_timeout(100)
    raise AssertionError(f"{key} is {found!r}")


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_the_body_follows_a_held_slider_and_its_world_trains(lab, page):
    address, store = lab
    page.goto(f"{address}/build")
    drawing = page.locator(".body canvas")
    for part in (drawing, page.locator(".player .scene")):
        expect(part).to_be_in_viewport(ratio=0.9)
    x, y = centre(page.get_by_role("slider", name="Thigh length"))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y, steps=3)
    expect(drawing).to_have_attribute("data-painted", re.compile('"thigh_length":1.[3-9]'))
    page.mouse.up()
    thigh = float(in_link(page, "thigh_length", r"1\.\d+"))
    assert json.loads(drawing.get_attribute("data-painted"))[0]["thigh_length"] == thigh
    button(page, "The Moon").click()
    in_link(page, "gravity", "1.62")
    page.get_by_role("tab", name="Goal").click()
    page.get_by_role("radio", name="Backwards").click()
    in_link(page, "goal", "backwards")
    page.reload()
    button(page, "Train here from this policy").dblclick()
    expect(page.get_by_text(f"thigh_length {thigh:g}, gravity 1.62, the goal")).to_be_visible()
    button(page, re.compile("Stop|Cancel")).click()
    (run,) = own_runs(store)
    assert (run.settings.gravity, run.settings.reward) == (1.62, goals.BACKWARDS)
    assert (run.settings.thigh_length, run.identity.parent.name) == (thigh, "walker-ppo")


def test_a_course_is_drawn_by_mouse_keyboard_and_touch(lab, page):
    page.goto(f"{lab[0]}/build?change=Ground&policy=walker-ppo")
    page.locator(".course canvas").click(position={"x": 400, "y": 80})
    in_link(page, "course", r"[\d.]+ [\d.]+")
    point = page.locator(".handles .point")
    x, y = centre(point)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 240, y + 60, steps=4)
    page.mouse.up()
    in_link(page, "course", r"[45]\d\S* -\S+")
    button(page, "Add a pit").press("Enter")
    for key in ("ArrowRight", "ArrowRight", "ArrowUp"):
        page.keyboard.press(key)
    in_link(page, "course", ".*; pit 18 4")
    button(page, "Add a stump").click()
    in_link(page, "course", ".*; stump 28 1")
    touch = page.context.new_cdp_session(page)
    stump, pit = (centre(page.locator(f".handles .{kind}")) for kind in ("stump", "pit"))
    for kind, places in (("Start", [stump]), ("Move", [pit]), ("End", [])):
        points = [{"x": x, "y": y} for x, y in places]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    expect(page.get_by_text("overlaps the").last).to_be_visible()
    expect(button(page, "Train here")).to_have_count(0)
    button(page, "Remove").click()
    in_link(page, "course", ".*; pit 18 4")
    page.reload()
    expect(page.locator(".handles button")).to_have_count(2)
    button(page, "Reset").click()
    expect(page.locator(".handles button")).to_have_count(0)


def test_a_mistake_in_a_formula_is_marked_and_nothing_trains_until_it_is_right(lab, page):
    page.goto(f"{lab[0]}/build?change=Goal&policy=walker-ppo")
    box = page.get_by_role("textbox", name="Reward formula")
    box.fill("1 - abs(sped - 1.5)")
    box.press("Enter")
    expect(page.get_by_role("alert").locator("strong")).to_have_text("sped")
    expect(button(page, "Train here")).to_have_count(0)
    page.get_by_role("radio", name="Walk").click()
    expect(box).to_have_value(goals.walk_at(1.5))
    settle(page)
    expect(button(page, "Train here")).to_have_count(2)
