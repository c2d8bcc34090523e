"""What all visitors share: the job queue, and whatever was costly to make."""

import hashlib
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

import streamlit as st

from walkerlab.critic import Critic
from walkerlab.episode import Episode
from walkerlab.evaluation import values
from walkerlab.evaluation.crowd import noisy_crowd
from walkerlab.evaluation.playing import record
from walkerlab.jobs import JobQueue
from walkerlab.runs.run import Run, stamp_of
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.settings import World
from walkerlab.studies.results import Result, results, study_score
from walkerlab.studies.study import Study
from walkerlab.studies.weightless import shipped_episode
from walkerlab.tasks import get_task
from walkerlab.tasks.disturbance import Disturbance
from walkerlab.views import inside as insides
from walkerlab.views import pictures
from walkerlab.views import replay as replays
from walkerlab.views.scene import Entrant, build_scene

PREVIEW_STEPS, TRIAL_PAUSE_STEPS = 300, 75


@dataclass(frozen=True)
class Recording:
    """An episode, with a key that names its content."""

    key: str
    episode: Episode


Entry = tuple[Recording, str, str | None]  # with its label and its colour


def _kept[Function: Callable[..., Any]](entries: int) -> Callable[[Function], Function]:
    by_key: Any = {Recording: lambda recording: recording.key}
    return cast(Any, st.cache_resource(max_entries=entries, show_spinner=False, hash_funcs=by_key))


@st.cache_resource(show_spinner=False)
def queue() -> JobQueue:
    return JobQueue()


def recording(
    run: Run,
    actor: str | int,
    seed: int,
    disturbance: Disturbance | None = None,
    max_steps: int | None = None,
    world: World | None = None,
) -> Recording:
    """In the run's own world, unless given another."""

    def play() -> Episode:
        policy = replace(run.policy(actor), world=world or run.settings.world)
        return record(policy, None, seed, disturbance, max_steps=max_steps)

    return _recorded(key_of(run, actor, seed, disturbance, max_steps, world=world), play)


def key_of(run: Run, actor: str | int, *conditions: object, world: World | None = None) -> str:
    """The one key for any result of playing an actor. A child may share one with its parent."""
    return repr((run.actor_digest(actor), world or run.settings.world, *conditions))


def of_runs[Made](make: Callable[..., Made], runs: Sequence[Run], *more: Any, **named: Any) -> Made:
    """A chart or a table of some runs, made once for all who look before those runs change."""
    # What was read of a run may be older than its folder, so both count.
    states = [
        (run.id, run.name, run.status, run.checkpoint.latest_actor, stamp_of(run.path))
        for run in runs
    ]
    key = repr((make.__module__, make.__name__, states, more, named))
    return cast(Made, _made(key, lambda: make(runs, *more, **named)))


@_kept(64)
def _made(key: str, _make: Callable[[], object]) -> object:
    return _make()


def shipped_recording(run: Run) -> Recording:
    return _recorded(run.id, lambda: shipped_episode(run))


def uploaded(data: bytes) -> Recording:
    return _recorded(hashlib.sha256(data).hexdigest(), lambda: Episode.from_bytes(data))


@_kept(48)
def _recorded(key: str, _make: Callable[[], Episode]) -> Recording:
    return Recording(key, _make())


@_kept(16)
def gif(recording: Recording, name: str) -> bytes:
    return pictures.gif(build_scene([Entrant(recording.episode, name)]))


@_kept(16)
def clip(recording: Recording) -> bytes:
    return pictures.clip(recording.episode)


@_kept(4)
def schematic(recording: Recording) -> str:
    return replays.schematic(recording.episode, get_task(recording.episode.setup.world).input_names)


def study_results(study: Study, runs: Sequence[Run | None]) -> dict[str, Result]:
    """The same objects for as long as the same runs have ended, so their logs are read once."""
    ended = [(run.id, run.name, run.checkpoint.best) for run in runs if run and study_score(run)]
    return cast(dict[str, Result], _made(repr((study.id, ended)), lambda: results(study, runs)))


@_kept(16)
def strip(recording: Recording, name: str, start: float) -> bytes:
    return pictures.strip(build_scene([Entrant(recording.episode, name)]), start)


def preview(run: Run, actor: str | int, noise: float | Critic | None) -> tuple[str, int]:
    """JSON for the actor's first seconds among noisy robots, and how many of those fell."""

    def make() -> tuple[str, int]:
        if noise is None:
            return replays.preview(
                [Entrant(recording(run, actor, 0, None, PREVIEW_STEPS).episode)]
            ), 0
        theta, iterations = s.ou_theta if s.noise_type == "ou" else 1, s.solver_iterations
        given = run.policy(actor), noise, PREVIEW_STEPS, theta, iterations
        # In a worker while the run trains here, as Box2D would hold Python's lock against it.
        if run.is_active:
            crowd = SCHEDULER.test(Job(), noisy_crowd, *given).result()
        else:
            crowd = noisy_crowd(threading.Event(), *given)
        episode = recording(run, actor, 0, None, PREVIEW_STEPS).episode
        return replays.among_crowd(episode, crowd), crowd.falls

    s, size = run.settings, noise.digest if isinstance(noise, Critic) else noise
    return cast(tuple[str, int], _made(key_of(run, actor, "preview", run.id, size), make))


def inside(recording: Recording, run: Run, actor: str | int, critic: Critic | None) -> str:
    def make() -> str:
        episode, policy = recording.episode, run.policy(actor)
        found = values.of_episode(run.settings, policy, critic, episode) if critic else None
        return replays.replay([Entrant(episode)], insides.plots(episode, policy, critic, found))

    return cast(str, _made(repr((recording.key, "inside", run.id, critic and critic.digest)), make))


@_kept(16)
def scene(entrants: list[Entry]) -> str:
    return replays.preview(_entrants(entrants))


@_kept(16)
def trial(entrants: list[Entry]) -> str:
    """It starts again soon after the first entrant's episode ends."""
    return replays.preview(_entrants(entrants), len(entrants[0][0].episode) + TRIAL_PAUSE_STEPS)


@_kept(16)
def replay(entrants: list[Entry]) -> str:
    return replays.replay(_entrants(entrants))


def _entrants(entrants: list[Entry]) -> list[Entrant]:
    return [Entrant(recording.episode, label, colour) for recording, label, colour in entrants]
