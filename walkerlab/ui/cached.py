"""What all visitors share: the job queue, and whatever was costly to make."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

import streamlit as st

from walkerlab.episode import Episode
from walkerlab.evaluation.disturbance import Disturbance
from walkerlab.evaluation.rollout import record
from walkerlab.jobs import JobQueue
from walkerlab.runs.run import Run
from walkerlab.views import pictures
from walkerlab.views import replay as replays
from walkerlab.views.scene import Entrant, build_scene

Function = TypeVar("Function", bound=Callable[..., Any])

PREVIEW_STEPS = 300


@dataclass(frozen=True)
class Take:
    """An episode, with a key that names its content."""

    key: str
    episode: Episode


def _kept(entries: int) -> Callable[[Function], Function]:
    by_key: Any = {Take: lambda take: take.key}
    return cast(Any, st.cache_resource(max_entries=entries, show_spinner=False, hash_funcs=by_key))


@st.cache_resource(show_spinner=False)
def queue() -> JobQueue:
    return JobQueue()


def take(
    run: Run,
    actor: str | int,
    seed: int,
    disturbance: Disturbance | None = None,
    max_steps: int | None = None,
) -> Take:
    key = repr((run.actor_digest(actor), run.settings.task, seed, disturbance, max_steps))
    return _recorded(
        key,
        lambda: record(
            run.policy(actor), run.settings.task, seed, disturbance, max_steps=max_steps
        ),
    )


def uploaded(data: bytes) -> Take:
    return _recorded(hashlib.sha256(data).hexdigest(), lambda: Episode.from_bytes(data))


@_kept(48)
def _recorded(key: str, _make: Callable[[], Episode]) -> Take:
    return Take(key, _make())


@_kept(16)
def gif(take: Take) -> bytes:
    return pictures.gif(build_scene([Entrant(take.episode)]))


@_kept(16)
def strip(take: Take, start: float) -> bytes:
    return pictures.strip(build_scene([Entrant(take.episode)]), start)


@_kept(16)
def preview(take: Take) -> str:
    return replays.preview(take.episode)


@_kept(16)
def replay(entrants: list[tuple[Take, str, str | None]]) -> str:
    return replays.replay([Entrant(t.episode, label, colour) for t, label, colour in entrants])
