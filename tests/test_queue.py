import pytest
from helpers import own_runs, tiny, wait_for

import walkerlab
from walkerlab import LabError, Settings, jobs
from walkerlab.classroom import Door, Visitor, is_loopback, server_addresses
from walkerlab.jobs import JobQueue
from walkerlab.runs import writer
from walkerlab.scheduling.scheduler import SCHEDULER
from walkerlab.studies.shelf import scan_studies
from walkerlab.studies.sweep import sweep

ANN, BEN = Visitor("Ann", "a", is_host=False), Visitor("Ben", "b", is_host=False)


@pytest.fixture
def queue(monkeypatch):
    monkeypatch.setattr(SCHEDULER, "cores", 1)
    made = JobQueue()
    yield made
    made.shut_down()


@pytest.fixture
def door(monkeypatch):
    for variable in ("WALKERLAB_PASSCODE", "WALKERLAB_HOST_CODE"):
        monkeypatch.setenv(variable, "")
    return Door()


def test_the_queue_runs_in_order_and_cancels(queue, store):
    long, cancelled, short = queue.train(store, [tiny(steps=n) for n in (10**8, 1000, 1001)])
    assert [job.path for job in queue.jobs()] == [long.path, cancelled.path, short.path]
    wait_for(lambda: store.find(long).status == "running")
    assert store.find(short).status == "queued"
    queue.stop(cancelled.path)
    queue.stop(long.path)
    wait_for(lambda: not queue.jobs())
    runs = [store.find(run) for run in (long, cancelled, short)]
    assert [run.status for run in runs] == ["stopped", "stopped", "finished"]
    queue.resume(runs[1])
    wait_for(lambda: store.find(cancelled).status == "finished")


def test_the_host_pauses_the_queue_and_goes_first(queue, store):
    queue.pause(True)
    (anns,), (hosts,) = queue.train(store, [tiny()], ANN), queue.train(store, [tiny()])
    queue.put_first(hosts.path)
    wait_for(lambda: len(queue.jobs()) == 1)
    assert (store.find(hosts).status, store.find(anns).status) == ("finished", "queued")
    queue.pause(False)
    wait_for(lambda: store.find(anns).status == "finished")


def test_runs_train_side_by_side_to_the_weights_that_they_reach_alone(queue, store, monkeypatch):
    monkeypatch.setattr(SCHEDULER, "cores", 2)
    batch = [tiny(seed=seed) for seed in (1, 2)]
    runs = queue.train(store, batch)
    assert not any(entry.waits for entry in queue.jobs())
    wait_for(lambda: not queue.jobs())
    assert [run.reopened().actor_digest("latest") for run in runs] == [
        walkerlab.train(s).actor_digest("latest") for s in batch
    ]


def test_a_visitor_stops_and_resumes_only_their_own(queue, store):
    queue.pause(True)
    (run,) = queue.train(store, [tiny()], ANN)
    queue.stop(run.path, BEN)
    assert store.find(run).status == "queued" and run.identity.author == "Ann"
    queue.stop(run.path, ANN)
    with pytest.raises(LabError, match="Only its owner"):
        queue.resume(store.find(run), BEN)
    assert queue.resume(store.find(run), ANN).status == "queued"


def test_a_visitors_share_is_bounded_and_a_refusal_leaves_nothing(queue, store):
    queue.pause(True)
    queue.train(store, [tiny(), tiny(seed=1)], ANN)
    refused = {
        "3 jobs in the queue": lambda: queue.train(store, [tiny(seed=2), tiny(seed=3)], ANN),
        "15 min in all": lambda: queue.train(store, [tiny(minutes=9)] * 2, BEN),
        "may take 10 min": lambda: queue.train(store, [Settings(preset="paper")], BEN),
        "a visitor may use": lambda: queue.train(
            store, [tiny(actor_layers=8, actor_width=2048)], BEN
        ),
        "a visitor's job": lambda: queue.study(store, sweep("big", {}, {}, range(1000)), BEN),
    }
    for message, attempt in refused.items():
        with pytest.raises(LabError, match=message):
            attempt()
    assert len(own_runs(store)) == 2


def test_the_clock_stops_a_visitors_job_that_outruns_its_estimate(queue, store, monkeypatch):
    queue.pause(True)
    (run,) = queue.train(store, [tiny(minutes=5)], ANN)
    monkeypatch.setattr(jobs, "MAX_JOB_MINUTES", 0.005)
    queue.pause(False)
    wait_for(lambda: store.find(run).status == "stopped")


def test_a_disk_too_full_even_for_the_message_is_still_explained(queue, store, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    queue.pause(True)
    (run,) = queue.train(store, [tiny()])
    monkeypatch.setattr(writer, "write_record", full)
    queue.pause(False)
    wait_for(lambda: not queue.jobs())
    assert "The disk is full" in queue.failures[run.path]
    assert store.find(run).status == "interrupted"


def test_asking_twice_for_a_run_queues_it_once(queue, store):
    queue.pause(True)
    assert queue.train(store, [tiny()]) == queue.train(store, [tiny()]) and len(queue.jobs()) == 1


def test_a_study_that_is_cancelled_before_it_starts_leaves_no_trace(queue, store):
    queue.pause(True)
    queue.stop(queue.study(store, sweep("mine", {"steps": 1000}, {}, [1]), ANN).path, ANN)
    assert all(stored.is_shipped for stored in scan_studies(store)[0])


def test_the_host_goes_on_with_a_visitors_study_in_their_name(queue, store):
    study = sweep("anns", tiny(steps=5000).used() | {"seed": [1, 2, 3]}, {})
    stored = queue.study(store, study, ANN)
    wait_for(lambda: any(run.counters.steps for run in own_runs(store)))
    queue.stop(stored.path, ANN)
    wait_for(lambda: not queue.jobs())
    queue.study(store, study, Visitor("Teacher", "t"))
    wait_for(lambda: not queue.jobs())
    assert [(r.identity.author, r.status) for r in own_runs(store)] == [("Ann", "finished")] * 3
    assert ANN.may_change(scan_studies(store)[0][0].study.owner)


def test_the_door_knows_two_codes_however_they_are_typed(door):
    token = door.admit("", f" {door.class_code.upper().replace('-', ' ')}", " Zoë ")
    guest = door.visitor(token)
    assert (guest.name, guest.is_host) == ("Zoë", False) and token not in guest.key
    assert door.visitor(door.admit("", door.host_code, "Teacher")).is_host
    for code, name in (("", "x"), ("wröng", "x"), (door.class_code, "  ")):
        with pytest.raises(LabError):
            door.admit(token, code, name)
    restarted = Door()
    assert restarted.visitor(restarted.admit(token, door.class_code, "Zoë")) == guest


@pytest.mark.parametrize("signs_out", [True, False])
def test_the_next_visitor_at_a_browser_owns_nothing_of_the_last(door, signs_out):
    token = door.admit("", door.host_code, "Teacher")
    key = door.visitor(token).key
    if signs_out:
        door.leave(token)
    assert door.visitor(door.admit(token, door.class_code, "Ben")).key != key
    assert door.visitor(token) is None


def test_the_printed_address_has_the_scheme_and_the_path():
    assert server_addresses("lab.lan", 443, "/rl/", "cert.pem") == ["https://lab.lan:443/rl"]
    assert server_addresses("::1", 80, "", None) == ["http://[::1]:80"]


def test_only_loopback_goes_without_a_passcode():
    assert all(map(is_loopback, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(is_loopback, [None, "", "0.0.0.0", "::", "192.168.1.7", "localhost.lan"]))
