import io
import re
import signal

import pytest
from browser import button, choose, gif, server, settle
from helpers import own_runs, tiny
from PIL import Image
from playwright.sync_api import expect

import walkerlab
from walkerlab.scheduling.machine import usable_cores
from walkerlab.studies.shelf import scan_studies

SLOW_NETWORK = """() => {
  const send = WebSocket.prototype.send;
  window.held = [];
  WebSocket.prototype.send = function (message) { held.push(() => send.call(this, message)); };
  window.release = async () => {
    held.shift()();
    await new Promise((done) => setTimeout(done, 1500));
    WebSocket.prototype.send = send;
    held.forEach((next) => next());
  };
}"""


def cursors(page):
    return page.locator(".player canvas").evaluate_all("all => all.map(c => +c.dataset.cursor)")


def test_train_reload_stop_and_watch_an_animated_gif(lab, page):
    address, store = lab
    page.goto(f"{address}/?ppo-quick-budget-steps=3000000")
    expect(page.get_by_text("an example ·")).to_be_visible()
    button(page, "Train · about").click()
    expect(page.get_by_text(re.compile("[1-9].* steps · about .* left"))).to_be_visible()
    page.reload()
    expect(button(page, "Stop")).to_be_visible()
    for part in (page.locator(".player .scene"), page.get_by_test_id("stVegaLiteChart")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator(".player .scene")).not_to_have_attribute("data-cursor", "0")
    button(page, "Stop").click()
    button(page, "Watch it").click()
    sent = page.request.get(gif(page).evaluate("image => image.src")).body()
    assert Image.open(io.BytesIO(sent)).n_frames > 10
    (run,) = [run for run in store.runs() if not run.is_example]
    assert run.status == "stopped" and run.counters.steps > 0
    for name, start in (("CSV", b"time,reward,torque_hip_1"), ("SVG", b"<svg")):
        with page.expect_download() as download:
            button(page, name).first.click()
        assert download.value.path().read_bytes().startswith(start)


def test_the_papers_experiment_queues_three_runs_and_opens_them_in_compare(lab, page):
    address, store = lab
    page.goto(f"{address}/?ppo-quick-budget-steps=50000000&seed=7")
    settle(page)
    for title, text in (("Compare", "Scores"), ("Train", "Train a walker")):
        page.get_by_role("link", name=title, exact=True).click()
        expect(page.get_by_role("heading", name=text)).to_be_visible()
    button(page, "Three noise levels").click()
    button(page, "Start anyway").click()
    expect(page).to_have_url(re.compile("compare.*runs=.*runs=.*runs="))
    expect(button(page, "Stop")).to_have_count(min(3, usable_cores()))
    expect(page.get_by_text(re.compile("[1-9].* steps · about"))).to_have_count(
        min(3, usable_cores())
    )
    settle(page)
    page.evaluate(SLOW_NETWORK)
    page.wait_for_function("held.length")  # a poll, which the server answers before the click
    with page.expect_download() as download:
        button(page, "SVG").click()
        page.evaluate("release()")
    assert download.value.path().read_bytes().startswith(b"<svg")
    for left in (3, 2, 1):
        expect(button(page, re.compile("Stop|Cancel"))).to_have_count(left)
        button(page, re.compile("Stop|Cancel")).last.click()
    expect(button(page, "Stop")).to_have_count(0)
    trio = [run.settings for run in store.runs() if run.settings.seed == 7]
    assert sorted(s.noise_std for s in trio) == [0.25, 0.5, 0.75]
    assert {(s.noise_schedule, s.steps) for s in trio} == {("fixed", 50_000_000)}


def test_one_cursor_drives_the_replay_without_the_server(lab, page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    page.goto(f"{lab[0]}/watch?run=walker-ppo&view=Replay")
    button(page, "Pause").click()
    settle(page)
    sent.clear()
    page.get_by_role("slider", name="Time").fill("420")
    assert cursors(page) == [420] * 4
    page.keyboard.press("ArrowRight")
    assert cursors(page) == [421] * 4
    plot = page.locator(".plots canvas").first
    plot.click(position={"x": 52 + (plot.bounding_box()["width"] - 52) / 2, "y": 50})
    assert cursors(page) == [500] * 4
    scene = page.locator(".player .scene")
    for overlay in ("Torques", "Lidar", "trails"):
        before = scene.screenshot()
        page.get_by_role("checkbox", name=overlay).check()
        assert scene.screenshot() != before
    page.keyboard.press("ArrowRight")
    assert cursors(page) == [501] * 4
    page.keyboard.press("Space")
    expect(scene).not_to_have_attribute("data-cursor", "501")
    assert not sent


def test_gait_ghosts_and_disturbances(lab, page):
    page.goto(f"{lab[0]}/watch?run=walker-natural&view=Gait")
    expect(page.get_by_text("Cost of transport", exact=True)).to_be_visible()
    page.get_by_role("tab", name="Side by side").click()
    page.get_by_text("This run's snapshots").click()
    expect(page.get_by_text("Snapshots", exact=True)).to_be_visible()
    settle(page)
    with page.expect_download() as download:
        button(page, "GIF").click()
    assert Image.open(download.value.path()).n_frames > 100
    page.get_by_role("tab", name="Disturb").click()
    page.get_by_text("Push", exact=True).click()
    expect(page.get_by_text("With a backward push")).to_be_visible()
    page.get_by_label("Terrains at each strength").fill("1")
    button(page, "Try five strengths").click()
    expect(page.get_by_text("Courses finished", exact=True)).to_be_visible()


def test_an_episode_file_opens_and_a_foreign_file_is_refused(lab, page, tmp_path):
    walkerlab.record(lambda _: [1, 1, 1, 1]).save(tmp_path / "mine.safetensors")
    (tmp_path / "notes.txt").write_text("hello")
    page.goto(f"{lab[0]}/watch?view=Replay")
    button(page, "Open a file").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "notes.txt")
    expect(page.get_by_text("not a walkerlab episode")).to_be_visible()
    page.locator("input[type=file]").set_input_files(tmp_path / "mine.safetensors")
    expect(button(page, "Go to the fall")).to_be_visible()


def test_a_name_stays_text_through_rename_resume_and_delete(lab, page):
    address, store = lab
    run = walkerlab.train(tiny(), "plain", runs_dir=store.folder)
    name = "**a** :smile: <b>$x$</b> [y](z) www.a.org 歩"
    page.goto(f"{address}/runs?run=plain")
    page.get_by_label("Name", exact=True).fill(name)
    button(page, "Save").click()
    expect(page.get_by_role("combobox", name="Run")).to_have_value(name)
    button(page, "Train more").click()
    expect(page.get_by_text("Queue", exact=True)).to_be_visible()
    expect(page.get_by_text("Queue", exact=True)).to_be_hidden()
    assert store.find(name).counters.steps >= 2 * run.settings.steps
    button(page, "Delete").click()
    expect(page.get_by_text("has been deleted")).to_be_visible()
    page.get_by_role("tab", name="Bin").click()
    shown = page.get_by_role("tabpanel").locator("strong")
    assert shown.inner_text().replace("\u200b", "") == name and not shown.locator("*").count()
    button(page, "Restore").click()
    expect(page.get_by_text("The bin is empty")).to_be_visible()
    assert store.find(name).id == run.id


def test_the_chosen_run_follows_the_visitor_and_watch_it_overrides_it(lab, page):
    page.goto(f"{lab[0]}/watch?view=Gait")
    choose(page, "Run", "walker-ddpg")
    settle(page)
    page.get_by_role("link", name="Runs").click()
    expect(page.get_by_text("Examples are read-only")).to_be_visible()
    expect(page.get_by_role("combobox", name="Run")).to_have_value("walker-ddpg")
    page.get_by_role("link", name="Train").click()
    featured = page.locator("p", has_text=" steps").locator("strong").first.inner_text()
    button(page, "Watch it").click()
    expect(page.get_by_role("combobox", name="Run")).to_have_value(featured.replace("\u200b", ""))


def test_a_deep_link_is_the_first_request_to_a_server(page, runs_dir):
    with server(runs_dir) as (address, _):
        page.goto(f"{address}/watch?run=walker-ddpg&view=Gait")
        expect(page.get_by_text("Cost of transport", exact=True)).to_be_visible()
        expect(page.get_by_role("combobox", name="Run")).to_have_value("walker-ddpg")
        page.get_by_role("link", name="Compare").click()
        expect(page.get_by_role("heading", name="Scores")).to_be_visible()


def test_ctrl_c_saves_the_run_in_training(page, runs_dir, store):
    with server(runs_dir) as (address, process):
        page.goto(f"{address}/?algo=DDPG&ddpg-quick-budget-steps=1000000")
        button(page, "Train · about").click()
        expect(page.get_by_text(re.compile("[1-9].* steps · about .* left"))).to_be_visible()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert store.runs()[0].status == "stopped" and store.runs()[0].checkpoint.replay


def test_a_link_carries_even_the_choices_that_were_made_for_the_visitor(lab, page):
    page.goto(f"{lab[0]}/compare")
    expect(page).to_have_url(re.compile("runs=.*runs="))
    page.goto(f"{lab[0]}/watch?view=Gait&run=nowhere")
    expect(page.get_by_text("The link names nowhere")).to_be_visible()
    page.goto(f"{lab[0]}/runs")
    expect(page).to_have_url(re.compile("run=."))


def test_the_schematic_follows_the_scrubber(lab, page):
    page.goto(f"{lab[0]}/learn?topic=The+robot")
    page.get_by_role("slider", name="Time").fill("301")
    episode = walkerlab.record(walkerlab.load_policy("walker-ppo"), max_steps=303)
    shown = [float(text) for text in page.locator(".readouts output").all_inner_texts()]
    assert shown == pytest.approx([*episode.observations[301], *episode.actions[302]], abs=0.006)


def test_a_sweep_runs_from_the_app(lab, page):
    address, store = lab
    brief = "hold=steps&hold=evaluations&hold-steps=2000&hold-evaluations=1"
    page.goto(f"{address}/studies?kind=New+sweep&sweep-name=mine&seeds=1&{brief}")
    button(page, "Start · about").click()
    expect(page.get_by_text("Which setting wins")).to_be_visible(timeout=90_000)
    expect(page.get_by_text("Too few seeds")).to_be_visible()
    assert scan_studies(store)[0][0].study.name == "mine"


def test_a_run_is_exported_imported_and_compared(lab, page, tmp_path):
    page.goto(f"{lab[0]}/runs?run=walker-ddpg")
    button(page, "Export").click()
    page.get_by_label("Your name").fill("A student")
    button(page, "Make the zip").click()
    with page.expect_download() as download:
        button(page, "Download the zip").click()
    download.value.save_as(tmp_path / "mine.zip")
    (tmp_path / "essay.zip").write_text("hello")
    page.goto(f"{lab[0]}/runs?part=Import")
    page.locator("input[type=file]").set_input_files(
        [tmp_path / "essay.zip", tmp_path / "mine.zip"]
    )
    settle(page)
    page.get_by_role("tabpanel").get_by_test_id("stBaseButton-primary").click()
    expect(page.get_by_text("is not a zip file")).to_be_visible()
    button(page, "Compare them").click()
    expect(page).to_have_url(re.compile(f"compare.*{lab[1].find('walker-ddpg-2').id}"))


def test_ctrl_c_saves_the_runs_of_a_study(page, store):
    with server(store.folder) as (address, process):
        page.goto(f"{address}/studies?kind=New+sweep&vary-noise_std=0.3&seeds=1")
        button(page, "Start · about").click()
        expect(page.get_by_text("1 running")).to_be_visible()
        process.send_signal(signal.SIGINT)
        assert process.wait(30) == 0
    assert [run.status for run in own_runs(store)] == ["stopped"]


def test_the_only_csv_of_a_table_takes_no_name_for_a_formula(lab, page):
    address, store = lab
    store.create(tiny(), "=1+1").close()
    page.goto(f"{address}/runs")
    page.get_by_test_id("stDataFrame").hover()
    with page.expect_download() as download:
        button(page, "CSV").click()  # which would fail if the table offered its own as well
    assert b"\n'=1+1," in download.value.path().read_bytes()


def test_a_run_is_built_on_and_its_child_names_it(lab, page):
    address, store = lab
    page.goto(f"{address}/runs?run=hardcore-champion")
    button(page, "Train from it").click()
    expect(page.get_by_text("Starts from hardcore-champion")).to_be_visible()
    page.goto(
        f"{page.url}&hardcore-ppo-quick-budget-steps=2000&hardcore-ppo-quick-evaluations=1&hardcore-ppo-quick-selection_terrains=4"
    )
    expect(page.get_by_text("Starts from hardcore-champion")).to_be_visible()
    button(page, "Train · about").click()
    expect(page.get_by_text("s trained hardcore-champion")).to_be_visible(timeout=90_000)
    child = own_runs(store)[0]
    assert child.settings.task == "hardcore" and child.identity.parent.name == "hardcore-champion"
