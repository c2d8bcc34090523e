import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import dask
import pytest
from distributed import Client, LocalCluster
from helpers import edit_json, own_runs, tiny, wait_for

import walkerlab
from walkerlab import LabError
from walkerlab.cli import main
from walkerlab.runs.store import Store
from walkerlab.scheduling.scheduler import Job
from walkerlab.studies.conduct import StudyClaim, lacking_runs
from walkerlab.studies.results import results
from walkerlab.studies.shelf import place_of, scan_studies
from walkerlab.studies.sweep import as_toml, sweep

BASE = {name: value for name, value in tiny().used().items() if name not in ("seed", "noise_std")}


def digests(study, store):
    return [run.actor_digest("latest") for run in place_of(store, study).runs(store.runs())]


def test_a_study_reuses_runs_outlives_a_failure_and_reports(store, tmp_path, capsys):
    earlier = walkerlab.train(tiny(seed=1, noise_std=0.2), "earlier")
    longer = walkerlab.resume(walkerlab.train(tiny(seed=1, noise_std=0.3), "longer"), steps=100)
    broken = store.create(tiny(seed=1, noise_std=0.4), "broken")
    broken.close()
    edit_json(broken.path / "checkpoint.json", status="stopped", state="dead")
    file = tmp_path / "noise.toml"
    file.write_text(as_toml("noise", [1], BASE, {"noise_std": [0.2, 0.3, 0.4]}))
    assert main(["study", str(file), "--workers", "2"]) == 1
    out, errors = capsys.readouterr()
    assert "from 2 of 3 runs. No result yet: noise_std 0.4 (seed 1)." in " ".join(out.split())
    assert "Too few seeds" in out and "0.4-seed1 failed" in errors
    stored = scan_studies(store)[0][0]
    reused, made, failed = stored.runs(store.runs())
    assert reused.id == earlier.id and reused.counters == earlier.counters
    assert made.id != longer.id and made.status == "finished" and failed.id == broken.run.id
    assert list(results(stored.study, [reused, made, failed])) == [
        "noise_std 0.2",
        "noise_std 0.3",
    ]
    assert len(own_runs(store)) == 4


def test_a_stopped_study_saves_its_runs_and_goes_on_with_them(store):
    study, job = sweep("long", BASE | {"steps": 15_000}, {}, [1]), Job()
    claim = StudyClaim(store, study)
    with pytest.raises(LabError, match="already queued or running"):
        StudyClaim(store, study)
    thread = threading.Thread(target=claim.conduct, args=[job])
    thread.start()
    wait_for(lambda: any(run.counters.steps for run in own_runs(store)))
    job.stop.set()
    thread.join()
    (run,) = own_runs(store)
    assert run.status == "stopped" and not claim.stored.is_active
    StudyClaim(store, study).conduct()
    (same,) = own_runs(store)
    assert (same.id, same.status) == (run.id, "finished") and not lacking_runs(study, [same])


def is_training():
    import sys

    frames = sys._current_frames().values()
    return any(frame.f_globals["__name__"].startswith("walkerlab.agents") for frame in frames)


def test_dask_gives_the_same_weights_though_a_worker_is_killed_mid_run(store, tmp_path):
    base = {name: BASE[name] for name in ("envs", "batch_size", "evaluations", "actor_width")}
    study = sweep("far", base | {"steps": 4000}, {"algo": ["ppo", "td3"]}, [1])
    StudyClaim(store, study).conduct()
    remote = Store(tmp_path / "remote")
    workers = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1"}
    with LocalCluster(dashboard_address=None, **workers) as cluster, Client(cluster) as client:
        claim = StudyClaim(remote, study)
        thread = threading.Thread(
            target=claim.conduct, kwargs={"scheduler": cluster.scheduler_address}
        )
        thread.start()
        victim = wait_for(lambda: [w for w, busy in client.run(is_training).items() if busy])[0]
        os.kill(client.run(os.getpid)[victim], signal.SIGKILL)
        thread.join()
        assert victim not in client.nthreads()
    assert not claim.stored.study.problems and digests(study, remote) == digests(study, store)
    assert not any(run.can_resume for run in own_runs(remote))


def test_a_scheduler_that_stops_is_explained_and_the_study_goes_on_later(store):
    study = sweep("far", BASE | {"steps": 6000}, {}, [1])
    cluster = LocalCluster(n_workers=1, dashboard_address=None, host="127.0.0.1")
    impatient = dask.config.set({"distributed.comm.timeouts.connect": "3s"})  # 30 s, otherwise
    with impatient, cluster, ThreadPoolExecutor(1) as thread:
        conducted = thread.submit(
            StudyClaim(store, study).conduct, scheduler=cluster.scheduler_address
        )
        wait_for(lambda: any(worker.processing for worker in cluster.scheduler.workers.values()))
        cluster.sync(cluster.scheduler.close)
        with pytest.raises(LabError, match="scheduler stopped answering"):
            conducted.result()
    StudyClaim(store, study).conduct()
    assert [run.status for run in own_runs(store)] == ["finished"]


def test_two_studies_that_share_a_run_train_it_once(store):
    claims = [StudyClaim(store, sweep(name, BASE | {"steps": 6000}, {}, [1])) for name in "ab"]
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(StudyClaim.conduct, claims))
    (run,) = own_runs(store)
    assert [list(claim.stored.study.runs.values()) for claim in claims] == [[run.id]] * 2


def test_a_setting_may_be_idle_in_some_runs_of_a_sweep_but_not_in_all():
    study = sweep(
        "algos", {"noise_schedule": "fixed"}, {"algo": ["ppo", "sac"], "noise_std": [0.1, 0.2]}
    )
    assert [group.label for group in study.groups] == [
        "PPO, noise_std 0.1",
        "PPO, noise_std 0.2",
        "SAC",
    ]
    with pytest.raises(LabError, match="tau has no effect"):
        sweep("idle", {"tau": 0.1}, {"noise_std": [0.1, 0.2]})
