import itertools
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import own_runs, tiny, wait_for

import walkerlab
from walkerlab import LabError
from walkerlab.agents import critics
from walkerlab.agents.ppo import PPO
from walkerlab.runs import writer as writer_module
from walkerlab.runs.plan import RESTART_RATE_SHARE, Counters, Plan
from walkerlab.runs.run import Run
from walkerlab.scheduling import machine
from walkerlab.simulation.walkers import Walkers
from walkerlab.training import helpers, loop
from walkerlab.training.start import claim_again, train_claimed


@pytest.mark.parametrize("algo", ["ppo", "ddpg", "td3", "sac"])
def test_a_seed_fixes_the_weights_alone_or_beside_another_run(algo):
    alone = walkerlab.train(tiny(algo, seed=1))
    with ThreadPoolExecutor(2) as threads:
        again, other = threads.map(walkerlab.train, [tiny(algo, seed=1), tiny(algo, seed=2)])
    assert alone.status == "finished"
    assert alone.actor_digest("latest") == again.actor_digest("latest")
    assert alone.actor_digest("latest") not in (other.actor_digest("latest"), alone.actor_digest(0))
    assert alone.log()["reward"].tolist() == again.log()["reward"].tolist()


def test_each_kind_of_budget_ends_a_run():
    by_steps = walkerlab.train(tiny(steps=1000, action_repeat=2)).counters
    by_episodes = walkerlab.train(tiny(episodes=5, episode_cap=50))
    by_clock = walkerlab.train(tiny(minutes=0.01))
    assert 1000 <= by_steps.steps < 1000 + 8 * 2
    assert len(by_episodes.log()) == by_episodes.counters.episodes == 5
    assert by_clock.status == "finished" and by_clock.counters.seconds >= 0.6


def test_schedules_end_where_the_settings_say():
    settings = tiny("ddpg", noise_std=0.4, noise_schedule="decaying", final_noise_share=0.25)
    last = walkerlab.train(settings).log("progress").iloc[-1]
    assert last["noise_std"] == pytest.approx(0.1, abs=0.01)
    assert last["learning_rate"] == pytest.approx(
        settings.learning_rate * settings.final_rate_share,
        rel=0.15,  # that of the last decision
    )


def test_an_extension_restarts_its_rate_and_keeps_its_noise():
    settings = tiny(noise_schedule="decaying", final_noise_share=0.25, final_rate_share=0.1)
    end = Counters(steps=1500, episodes=12)
    plan = Plan.of(settings).extended(settings, end, settings.changed(episodes=10))
    assert (plan.unit, plan.end, plan.progress(end)) == ("episodes", 22, 0)
    assert plan.rate_share(settings, end) == RESTART_RATE_SHARE
    assert plan.noise_share(settings, end) == 0.25


def test_a_stopped_run_resumes_whole_toward_its_budget(store, monkeypatch):
    monkeypatch.setattr(loop, "LOG_SECONDS", 0)
    monkeypatch.setattr(loop, "SAVE_SECONDS", 0.1)
    stop = threading.Event()
    writer = store.create(tiny("td3", steps=6000, replay_size=1024, action_repeat=2, mirror=True))
    first = loop.Trainer(
        writer,
        stop,
        lambda now: now.steps > 4000 and stop.set(),
        helpers.Helpers(writer.run.settings, 1, 1, 0),
    )
    first.train()
    writer.close()
    stopped = Run.open(writer.path)
    assert stopped.status == "stopped" and first.learner.replay.added > 2048

    writer = claim_again(stopped)
    second = loop.Trainer(
        writer, threading.Event(), None, helpers.Helpers(stopped.settings, 2, 1, 0)
    )
    np.testing.assert_equal(second.learner.save(), first.learner.save())
    np.testing.assert_equal(second.learner.replay.rows, first.learner.replay.rows)
    finished = train_claimed(writer)
    assert finished.status == "finished" and 6000 <= finished.counters.steps < 6020
    assert finished.log()["episodes"].tolist() == list(range(1, finished.counters.episodes + 1))
    on_disk = {f"{f.parent.name}/{f.name}" for f in finished.path.glob("[rs]*/*")}
    assert on_disk == finished.checkpoint.resume_files()


def test_a_finished_run_resumes_only_for_a_stated_amount():
    run = walkerlab.train(tiny())
    with pytest.raises(LabError, match="has finished"):
        walkerlab.resume(run)
    assert walkerlab.resume(run, steps=500).counters.steps >= run.counters.steps + 500


def test_stop_is_heeded_between_gradient_steps(store, monkeypatch):
    stop, updates = threading.Event(), []

    def endless(_):
        while True:
            updates.append(stop.set())
            yield {}

    monkeypatch.setattr(PPO, "learn", endless)
    assert train_claimed(store.create(tiny()), stop).status == "stopped"
    assert len(updates) == 1


def test_divergence_ends_plainly_and_keeps_the_last_good_checkpoint(monkeypatch):
    update, calls = PPO.update, itertools.count()

    def doomed(agent, batch):
        if next(calls) == 32:
            agent.critic.parameters[0].data.fill_(np.inf)
        return update(agent, batch)

    monkeypatch.setattr(PPO, "update", doomed)
    run = walkerlab.train(tiny(steps=3000, evaluations=6, action_repeat=2))
    assert run.status == "diverged" and "last good checkpoint" in run.checkpoint.message
    assert 0 < run.counters.steps < 3000
    assert walkerlab.resume(run).status == "finished"


@pytest.mark.parametrize(("saves", "status"), [(0, "finished"), (1, "failed")])
def test_a_full_disk_leaves_the_last_checkpoint_whole(monkeypatch, saves, status):
    run, save, left = walkerlab.train(tiny()), writer_module.RunWriter.save_state, [None] * saves

    def filling(*arguments):
        if not left:
            raise OSError(28, "No space left on device")
        left.pop()
        return save(*arguments)

    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space"):
        patch.setattr(writer_module.RunWriter, "save_state", filling)
        walkerlab.resume(run, steps=500)
    after = run.reopened()
    assert after.status == status and ("The disk is full" in after.checkpoint.message) == saves
    assert walkerlab.resume(after, steps=500).counters.steps >= run.counters.steps + 500


@pytest.mark.parametrize(("name", "status"), [("SIGINT", "stopped"), ("SIGKILL", "interrupted")])
@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_signalled_run_resumes(store, name, status):
    command = [sys.executable, "-m", "walkerlab", "train", "--algo", "ddpg", "--name", "x"]
    with subprocess.Popen([*command, "--steps", "9000000", "--evaluations", "1000"]) as process:
        try:
            run = wait_for(lambda: next((r for r in store.runs() if r.name == "x"), None))
            wait_for(lambda: Run.open(run.path).checkpoint.counters.steps)
            for refused in (lambda: walkerlab.resume(run), lambda: store.delete(run)):
                with pytest.raises(LabError, match="stop it first"):
                    refused()
        finally:
            process.send_signal(getattr(signal, name))
    assert store.find("x").status == status
    resumed = walkerlab.resume("x", steps=300)
    assert resumed.log()["episodes"].tolist() == list(range(1, resumed.counters.episodes + 1))


def test_a_long_update_does_not_hold_back_the_next_save(monkeypatch, store):
    saved = []

    def slow(_):
        for _ in range(2):
            yield {}
            saved.append(own_runs(store)[0].checkpoint.state)

    monkeypatch.setattr(PPO, "learn", slow)
    monkeypatch.setattr(loop, "SAVE_SECONDS", -1)
    train_claimed(store.create(tiny(steps=1)))
    assert len(set(saved)) == 2


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"algo": "ddpg", "replay_size": 5_000_000}, "replay_size"),
        ({"actor_layers": 8, "actor_width": 2048}, "layers and widths"),
        ({"envs": 1024, "rollout_steps": 1024}, "rollout_steps"),
    ],
)
def test_what_cannot_fit_in_memory_is_refused_before_it_starts(
    settings, cause, monkeypatch, store, tmp_path
):
    monkeypatch.setattr(machine, "CGROUPS", tmp_path)
    (tmp_path / "memory.max").write_text(f"{3 * 2**29}\n")  # a container with 1.5 GB
    with pytest.raises(LabError, match=f"GB of memory.*{cause}"):
        walkerlab.train(walkerlab.Settings(steps=10**7, **settings))
    assert not own_runs(store)


def test_each_episodes_start_is_logged():
    log = walkerlab.train(tiny(envs=1, batch_size=16, action_repeat=3, episode_cap=200)).log()
    assert log["start"].tolist() == (log["steps"] - log["length"]).tolist()
    log = walkerlab.train(tiny(steps=5000, episode_cap=200)).log()
    assert (log["start"] == 0).sum() == 8 and set(log["start"]) <= {0, *log["steps"]}


@pytest.mark.parametrize(
    "given", [{"rollout_steps": 8192}, {"algo": "ddpg", "warmup_steps": 10_000}]
)
def test_a_run_too_short_to_learn_is_told_so_before_and_after(given):
    with pytest.warns(UserWarning, match="will make no update"):
        run = walkerlab.train(walkerlab.Settings(steps=2000, evaluations=1, **given))
    assert (run.status, run.condition) == ("finished", "no update made")
    assert walkerlab.resume(run, steps=100).counters.steps > run.counters.steps


def test_a_run_whose_first_actor_stays_best_never_improved():
    # A child's actor holds still at first, and without a normaliser it then cannot change.
    settings = tiny(actor_width=64, normalise_observations=False, selection_terrains=4)
    run = walkerlab.train(settings, parent="walker-ppo")
    assert run.checkpoint.updates > 0 and run.condition == "never improved"


def test_a_long_extension_spreads_its_own_evaluations():
    settings = tiny(steps=2000, evaluations=20)
    plan = Plan.of(settings).extended(
        settings, Counters(steps=2000), settings.changed(steps=18_000)
    )
    assert plan.evaluations_due(Counters(steps=20_000)) == 20


def test_a_short_run_is_not_checked_again_before_it_has_learned():
    run = walkerlab.train(
        tiny(envs=4, rollout_steps=32, action_repeat=1, steps=300, evaluations=30)
    )
    assert [check.steps for check in run.checkpoint.evaluations] == [0, 128, 256, 300]


def test_the_default_preset_learns_to_walk():
    assert walkerlab.evaluate(walkerlab.train()).mean >= 300


@pytest.mark.parametrize(
    ("envs", "rollout_steps", "batch_size"), [(3, 1, 2), (1, 2, 2), (5, 13, 64)]
)
def test_a_roll_out_one_past_a_whole_batch_trains_finitely(envs, rollout_steps, batch_size):
    settings = tiny(envs=envs, rollout_steps=rollout_steps, batch_size=batch_size, steps=300)
    assert walkerlab.train(settings).status == "finished"


@pytest.mark.parametrize("algo", ["ppo", "td3", "sac"])
def test_no_action_beyond_its_bounds_reaches_a_motor_or_a_critic(algo, monkeypatch):
    largest, hold, q = [], Walkers.hold, critics.q_values

    def holding(self, robots, action, steps):
        largest.append(np.abs(action).max())
        return hold(self, robots, action, steps)

    def valuing(critic, observation, action):
        largest.append(action.abs().max().item())
        return q(critic, observation, action)

    monkeypatch.setattr(Walkers, "hold", holding)
    monkeypatch.setattr(critics, "q_values", valuing)
    loud = {"ppo": {"noise_std": 2}, "td3": {"noise_std": 2, "target_noise": 1}, "sac": {}}
    walkerlab.train(tiny(algo, steps=400, **loud[algo]))
    assert 0.9 < max(largest) <= 1


@pytest.mark.parametrize("algo", ["ppo", "td3"])
def test_a_second_core_changes_neither_the_weights_nor_the_best(algo, store, monkeypatch):
    monkeypatch.setattr(helpers, "STEPS_WORTH_A_PROCESS", 0)
    one, two = (train_claimed(store.create(tiny(algo, evaluations=3)), cores=n) for n in (1, 2))
    assert one.checkpoint.latest_actor == two.checkpoint.latest_actor
    assert [e.returns for e in one.checkpoint.evaluations] == [
        e.returns for e in two.checkpoint.evaluations
    ]


def test_stop_at_score_ends_a_run_early_and_it_can_still_go_on():
    run = walkerlab.train(tiny(steps=10**6, stop_at_score=-500))
    assert run.status == "finished" and run.counters.steps < 1000 and not run.is_extended
    assert walkerlab.resume(run, steps=500).counters.steps >= 500


def test_an_agents_own_metric_gets_a_column_of_the_log():
    run = walkerlab.resume(walkerlab.train(tiny("sac", steps=500)), steps=200)
    assert run.log("progress")["temperature"].dropna().iloc[-1] == pytest.approx(0.03, rel=0.5)
