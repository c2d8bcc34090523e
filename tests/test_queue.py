import pytest
from conftest import own_runs, tiny, wait_for

from walkerlab import LabError, Settings, jobs
from walkerlab.classroom import Door, Visitor, is_loopback
from walkerlab.jobs import JobQueue
from walkerlab.runs import writer
from walkerlab.studies.sweep import sweep

ANN, BEN = Visitor("Ann", "a", is_host=False), Visitor("Ben", "b", is_host=False)


@pytest.fixture
def queue():
    made = JobQueue()
    yield made
    made.shut_down()


@pytest.fixture
def door(monkeypatch):
    for variable in ("WALKERLAB_PASSCODE", "WALKERLAB_HOST_CODE"):
        monkeypatch.setenv(variable, "")
    return Door()


def test_the_queue_runs_in_order_and_cancels(queue, store):
    long, cancelled, short = queue.train(store, [tiny(steps=n) for n in (10**8, 1000, 1000)])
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
    queue.train(store, [tiny(), tiny()], ANN)
    refused = {
        "3 jobs in the queue": lambda: queue.train(store, [tiny(), tiny()], ANN),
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


def test_the_door_knows_two_codes_however_they_are_typed(door):
    guest = door.admit("t1", f" {door.class_code.upper().replace('-', ' ')}", " Zoë ")
    assert (guest.name, guest.is_host) == ("Zoë", False) and "t1" not in guest.key
    assert door.admit("t2", door.host_code, "Teacher").is_host
    for code, name in (("", "x"), ("wröng", "x"), (door.class_code, "  ")):
        with pytest.raises(LabError):
            door.admit("t3", code, name)
    assert door.visitor("t1") == guest and door.visitor("t3") is None
    assert Door().admit("t1", door.class_code, "Zoë").key == guest.key  # after a restart


def test_only_loopback_goes_without_a_passcode():
    assert all(map(is_loopback, ["127.0.0.1", "::1", "localhost"]))
    assert not any(map(is_loopback, [None, "", "0.0.0.0", "::", "192.168.1.7", "localhost.lan"]))
