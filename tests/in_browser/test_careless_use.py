"""Two tabs, double clicks, Back and reload: a page acts on what it shows."""

import re
import urllib.request

import pytest
from browser import button, choose, downloaded, gif, settle
from helpers import own_runs, tiny, wait_for
from playwright.sync_api import expect

import walkerlab

ENDLESS = "ppo-quick-budget-unit=minutes&ppo-quick-budget-minutes=1"


@pytest.fixture
def made(lab):
    return lambda name, **changes: walkerlab.train(tiny(**changes), name, runs_dir=lab[1].folder)


def opened(page, address):
    page.goto(address)
    settle(page)
    return page


def box(page, name):
    return page.get_by_role("combobox", name=name)


def test_a_rename_in_one_tab_loses_nothing_in_the_others(lab, page, made):
    address, store = lab
    run, tabs = made("before"), page.context
    train = opened(tabs.new_page(), f"{address}/?parent=before&ppo-quick-budget-steps=2000")
    compare = opened(tabs.new_page(), f"{address}/compare?runs=before&runs=walker-ppo")
    notes = opened(tabs.new_page(), f"{address}/runs?run=before")
    notes.get_by_role("textbox", name="Notes").fill("my notes")
    opened(page, f"{address}/runs?run=before").get_by_label("Name", exact=True).fill("after")
    button(page, "Save").click()
    expect(box(page, "Run")).to_have_value("after")

    button(notes, "Save").click()
    expect(box(notes, "Run")).to_have_value("after")
    assert (store.find(run).name, store.find(run).identity.notes) == ("after", "my notes")
    compare.get_by_text("Steps", exact=True).first.click()
    expect(compare.get_by_test_id("stMultiSelect")).to_contain_text(["after"])
    button(train, "Train · about").click()
    expect(train.get_by_text("s trained after")).to_be_visible()
    assert own_runs(store)[0].identity.parent.id == run.id


def test_a_run_deleted_in_one_tab_is_not_replaced_by_another_in_the_next(lab, page, made):
    address, store = lab
    run = made("doomed")
    train = opened(page.context.new_page(), f"{address}/?parent=doomed")
    opened(page, f"{address}/runs?run=doomed").get_by_role("textbox", name="Notes").fill("keep me")
    store.delete(run)
    before = len(own_runs(store))
    button(train, "Train · about").click()
    expect(train.get_by_text("Nothing was done")).to_be_visible()
    button(page, "Save").click()
    expect(page.get_by_text("doomed has been deleted.", exact=True)).to_be_visible()
    assert len(own_runs(store)) == before and not button(page, "Train from it").count()
    button(page, "Restore").click()
    expect(button(page, "Train from it")).to_be_visible()
    button(page, "Save").click()
    wait_for(lambda: store.find(run).identity.notes == "keep me")


@pytest.mark.parametrize(("label", "count"), [("Train · about", 1), ("Three noise levels", 3)])
def test_a_double_click_starts_it_once(lab, page, label, count):
    address, store = lab
    before = len(own_runs(store))
    opened(page, f"{address}/?{ENDLESS}")
    button(page, label).first.dblclick(delay=120)
    expect(button(page, re.compile("Stop|Cancel"))).to_have_count(count)
    assert len(own_runs(store)) == before + count
    for left in range(count, 0, -1):
        expect(button(page, re.compile("Stop|Cancel"))).to_have_count(left)
        button(page, re.compile("Stop|Cancel")).last.click()
    wait_for(lambda: not any(run.is_active for run in store.runs()))


def test_clicking_delete_twice_bins_one_run(lab, page, made):
    address, store = lab
    made("bystander"), made("unwanted")
    before = len(store.binned())
    place = button(opened(page, f"{address}/runs?run=unwanted"), "Delete").bounding_box()
    for _ in range(2):
        page.mouse.click(place["x"] + 9, place["y"] + 9)
        settle(page, 700)
    expect(page.get_by_text("unwanted has been deleted")).to_be_visible()
    assert len(store.binned()) == before + 1


def test_back_and_reload_restore_each_page(lab, page):
    opened(page, lab[0]).get_by_text("DDPG", exact=True).click()
    expect(page).to_have_url(re.compile("algo=ddpg"))
    seed = page.get_by_label("Seed", exact=True).input_value()
    page.get_by_role("link", name="Compare").click()
    page.get_by_text("Steps", exact=True).first.click()
    expect(page).to_have_url(re.compile("runs=.*axis=steps"))
    compared = page.get_by_test_id("stMultiSelect").inner_text()
    page.get_by_role("link", name="Watch").click()
    choose(page, "Run", "walker-lopsided")
    page.get_by_role("tab", name="Gait").click()
    expect(page).to_have_url(re.compile("view=Gait"))
    page.get_by_role("link", name="Learn").click()
    expect(page.get_by_role("tab", name="The robot")).to_be_visible()

    page.go_back()
    expect(box(page, "Run")).to_have_value("walker-lopsided")
    expect(page.get_by_text("legs do not alternate")).to_be_visible()
    page.go_back()
    expect(page.get_by_test_id("stMultiSelect")).to_have_text(compared, use_inner_text=True)
    page.go_back()
    for _ in range(2):
        expect(page.get_by_role("radio", name="DDPG")).to_be_checked()
        expect(page.get_by_label("Seed", exact=True)).to_have_value(seed)
        settle(page)
        page.reload()
    page.go_forward()
    expect(page.get_by_test_id("stMultiSelect")).to_have_text(compared, use_inner_text=True)


def test_a_value_out_of_range_stops_the_click_that_follows_it(lab, page):
    address, store = lab
    before = len(own_runs(store))
    opened(page, address).get_by_text("Advanced").click()
    page.get_by_label("Discount").fill("1")
    button(page, "Train · about").click()
    expect(page.get_by_text("Discount γ must be a number from 0 to 0.9999")).to_have_count(2)
    assert len(own_runs(store)) == before


def test_open_pages_follow_a_job_and_an_export_outlasts_it(lab, page):
    address, _ = lab
    button(opened(page, f"{address}/runs?run=walker-ddpg"), "Export").click()
    button(page, "Make the zip").click()
    expect(button(page, "Download the zip")).to_be_visible()
    other = opened(page.context.new_page(), f"{address}/?{ENDLESS}&seed=5")
    button(other, "Train · about").click()
    expect(page.get_by_text("Queue", exact=True)).to_be_attached()
    opened(other, f"{address}/compare?runs=ppo-decaying0.45-seed5")
    expect(other.get_by_text(re.compile("[1-9].* steps · about"))).to_be_visible()
    table = other.locator("[data-testid=stDataFrame] table").first
    expect(table).to_contain_text("running")
    expect(table).not_to_have_text(table.text_content())
    button(other, "Stop").click()
    expect(page.get_by_text("Queue", exact=True)).not_to_be_attached()
    assert downloaded(page, "Download the zip").startswith(b"PK")


def test_downloads_work_while_other_tabs_poll(lab, page):
    address, _ = lab
    for _ in range(2):
        opened(page.context.new_page(), f"{address}/runs?part=Bin")
    gif(opened(page, f"{address}/watch?run=walker-ppo"))
    for name, start in [("CSV", b"time"), ("GIF", b"GIF"), ("SVG", b"<svg")]:
        with page.expect_download() as download:
            button(page, name).first.click()
        assert download.value.path().read_bytes().startswith(start)
    page.wait_for_timeout(3500)  # a slow network, during which each tab polls twice
    with urllib.request.urlopen(download.value.url) as answer:
        assert answer.read().startswith(b"<svg")


def test_figure_4_is_downloaded_with_the_window_that_was_dragged(lab, page):
    gif(opened(page, f"{lab[0]}/watch?run=walker-ppo"))
    chart = page.get_by_test_id("stVegaLiteChart").first
    chart.evaluate("chart => chart.scrollIntoView({block: 'center'})")
    area = chart.bounding_box()
    x, y = area["x"] + 0.7 * area["width"], area["y"] + 60
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 0.2 * area["width"], y, steps=4)
    page.mouse.up()
    settle(page, 1000)
    first = re.search(
        r"Time \(s\)' for a linear scale with values from ([\d.]+)",
        downloaded(page, "SVG").decode(),
    )
    assert 8 < float(first[1]) < 11
