"""An assignment from its student to its teacher, and the notebook's replay."""

import re

from browser import button, downloaded, settle
from helpers import own_runs
from playwright.sync_api import expect

from walkerlab.coursework.assignment import shipped_assignments
from walkerlab.paths import ASSIGNMENTS


def test_a_student_trains_their_own_file_for_an_assignment_and_it_is_marked(lab, page, tmp_path):
    address, store = lab
    page.goto(f"{address}/runs?part=Assignments&assignment=fix-gae")
    page.get_by_label("Your name").fill("Élève")
    page.get_by_label("Your name").press("Enter")
    button(page, "Train for it").click()
    page.get_by_text("Advanced", exact=True).click()
    page.get_by_label("Your own code", exact=True).fill(f'"{ASSIGNMENTS / "fix-gae.py"}"')
    page.get_by_label("Steps", exact=True).fill("1600")
    page.get_by_label("Steps", exact=True).press("Enter")
    expect(page.get_by_text("Your code", exact=True)).to_be_visible()
    settle(page)
    assert "fix-gae" not in page.url
    button(page, "Train · about").click()
    expect(page.get_by_text("Diagnosis:")).to_be_visible(timeout=90_000)
    (run,) = own_runs(store)
    assert (
        run.settings.seed == shipped_assignments()["fix-gae"].seed_for("Élève")
        and run.settings.code
    )
    page.get_by_role("link", name="Runs", exact=True).click()
    button(page, "Check the criteria").click()
    expect(page.get_by_text("not met")).to_be_visible()
    button(page, "Export").click()
    expect(page.get_by_role("dialog").get_by_label("Your name")).to_have_value("Élève")
    page.get_by_label("What did you predict?").fill("It falls")
    button(page, "Make the zip").click()
    (file := tmp_path / "mine.zip").write_bytes(downloaded(page, "Download the zip"))
    page.goto(f"{address}/runs?part=Assignments&assignment=fix-gae&role=mark")
    page.locator("input[type=file]").last.set_input_files(file)
    page.get_by_role("button", name="Mark", exact=True).click()
    row = downloaded(page, "CSV").decode().splitlines()[1]
    assert row.startswith("Élève,0,1,,") and "It falls" in row and f"{address}/watch?run=" in row


def test_the_inside_tab_follows_the_cursor(lab, page):
    page.goto(f"{lab[0]}/watch?run=walker-ppo&view=Inside")
    page.locator(".plots canvas").first.click(position={"x": 600, "y": 50})
    for plots, count in (("Actions and noise", 5), ("Inputs that it responds to", 7)):
        page.get_by_label("What to plot").select_option(plots)
        cursors = page.locator(".player canvas").evaluate_all(
            "all => all.map(c => c.dataset.cursor)"
        )
        assert len(cursors) == 1 + count and len(set(cursors)) == 1


def test_an_episode_replays_in_a_notebook(page, example_episode):
    page.set_content(example_episode._repr_html_())
    scene = page.frame_locator("iframe").locator(".scene")
    expect(scene).to_have_attribute("data-cursor", re.compile("[1-9]"))
