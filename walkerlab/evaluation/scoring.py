"""Many test episodes at once, on every core."""

import threading
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from contextlib import suppress
from dataclasses import replace
from itertools import product
from pathlib import Path
from statistics import fmean, pstdev
from typing import Any, NamedTuple

import numpy as np
from pydantic import Field, ValidationError, computed_field

from walkerlab.display import Displayed
from walkerlab.episode import ObstacleKind, Outcome
from walkerlab.errors import LabError, SettingsError
from walkerlab.evaluation.callables import AnyPolicy, unused
from walkerlab.evaluation.obstacles import Place, encounters
from walkerlab.evaluation.playing import Playthrough, world_for
from walkerlab.policy import Policy
from walkerlab.runs import records
from walkerlab.runs.files import write_record
from walkerlab.runs.plan import Stored
from walkerlab.runs.run import Run
from walkerlab.runs.store import Folder, RunLike, Store
from walkerlab.scheduling.scheduler import SCHEDULER, Job
from walkerlab.settings import World
from walkerlab.tasks import get_task
from walkerlab.tasks.disturbance import KINDS, Disturbance

STANDARD_TERRAINS = 100
MAX_TERRAINS = 100_000
BATCH = 4  # episodes that a worker plays before it is given to whoever's turn it is

Progress = Callable[[float], object]
Trial = tuple[int, Disturbance | None]


class Played(NamedTuple):
    """One episode's part in each of a Score's fields."""

    returns: float
    outcomes: Outcome
    speeds: float
    on_back: float
    ended_at: Place | None
    met: list[ObstacleKind]
    seconds: float


class Score(Displayed, Stored):
    task: str | None = None  # format 1 has none
    alterations: str = ""  # of its world. With any, this is not a standard score
    first_seed: int
    returns: list[float] = Field(min_length=1)
    outcomes: list[Outcome] = Field(min_length=1)
    seconds: list[float] = []
    speeds: list[float] = []  # metres a second, over the whole episode
    on_back: list[float] = []  # the share of the episode spent upside down
    ended_at: list[Place | None] = []  # on a course with obstacles, where the episode failed
    met: dict[Place, int] = {}  # the obstacles reached in all the episodes, by kind

    @computed_field  # type: ignore[prop-decorator]
    @property
    def mean(self) -> float:
        return fmean(self.returns)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def std(self) -> float:
        return pstdev(self.returns)

    def __repr__(self) -> str:
        terrains = f"terrains {self.first_seed} to {self.first_seed + len(self.returns) - 1}"
        text = f"{self.mean:.1f} ± {self.std:.1f} on {terrains}: {self.tally}"
        if self.alterations:
            text += f". Not a standard score: it has {self.alterations}."
        return text

    @property
    def finished_share(self) -> float:
        return self.outcomes.count("finished") / len(self.outcomes)

    @property
    def survived_share(self) -> float:
        return 1 - self.outcomes.count("fell") / len(self.outcomes)

    @property
    def has_obstacles(self) -> bool:
        return bool(self.met) or any(self.ended_at)

    @property
    def tally(self) -> str:
        counts = Counter(self.outcomes).most_common()
        return ", ".join(f"{count} {outcome}" for outcome, count in counts)


def evaluate(
    run: RunLike | AnyPolicy,
    episodes: int = STANDARD_TERRAINS,
    seed: int = 0,
    actor: str | int = "best",
    *,
    task: str | None = None,
    runs_dir: Folder = None,
    progress: Progress | None = None,
    **world: Any,
) -> Score:
    """Score a run's actor, or any policy, on terrains `seed` onward. A run keeps its own score."""
    if not isinstance(run, RunLike):
        return score(run, episodes, seed, progress, world_for(run, task, world))
    run = Store(runs_dir).find(run)
    if task or world:
        return evaluate(run.policy(actor), episodes, seed, task=task, progress=progress, **world)
    result = score(run.policy(actor), episodes, seed, progress)
    if (episodes, seed) == (STANDARD_TERRAINS, 0) and not run.is_example:
        with suppress(OSError):  # a folder that cannot keep the score must not cost us it
            write_record(score_file(run, actor), result)
    return result


def keep_score_here(run: Run, episodes: int, stop: threading.Event) -> None:
    """Score the best actor in this process, for callers that are workers themselves."""
    policy, played = run.policy(), []
    for terrain in range(episodes):
        if stop.is_set():
            return
        played.append(play_trial(policy, policy.world, (terrain, None)))
    write_record(score_file(run, "best", episodes), as_score(policy.world, 0, played))


def kept_score(
    run: Run, actor: str | int = "best", episodes: int = STANDARD_TERRAINS
) -> Score | None:
    """A score that was measured on this machine, or shipped."""
    score = read_score(score_file(run, actor, episodes))
    if score is None or score.task:
        return score
    if run.identity.origin and episodes != STANDARD_TERRAINS:
        return None  # format 1 copied a study's scores out of its bundle
    return of_task(score, run.settings.task)


def of_task(score: Score, task: str) -> Score:
    """A score of format 1, which names no task and calls every time limit a time-out."""
    limit = get_task(task).at_time_limit
    outcomes = [limit if outcome == "timed out" else outcome for outcome in score.outcomes]
    return score.model_copy(update={"task": task, "outcomes": outcomes})


def read_score(file: Path) -> Score | None:
    try:
        return Score.model_validate_json(file.read_bytes())
    except (OSError, ValidationError):
        return None


def score_file(run: Run, actor: str | int = "best", episodes: int = STANDARD_TERRAINS) -> Path:
    count = "" if episodes == STANDARD_TERRAINS else f"-{episodes}"
    return run.path / records.SCORES / f"{run.actor_digest(actor)}{count}.json"


def score(
    policy: AnyPolicy,
    episodes: int = STANDARD_TERRAINS,
    seed: int = 0,
    progress: Progress | None = None,
    world: World | None = None,
) -> Score:
    world = world or policy.world
    if not 1 <= episodes <= MAX_TERRAINS:
        raise SettingsError(f"episodes must be from 1 to {MAX_TERRAINS:,}, not {episodes}.")
    trials = [(terrain, None) for terrain in range(seed, seed + episodes)]
    if isinstance(policy, Policy):
        return as_score(world, seed, _play_all(replace(policy, world=world), trials, progress))
    played = []
    for trial in trials:  # in this process, as any other policy may not survive the way to a worker
        played.append(play_trial(unused(policy), world, trial))
        if progress:
            progress(len(played) / episodes)
    return as_score(world, seed, played)


def robustness(
    policy: Policy,
    disturbance: Disturbance,
    terrains: int = 10,
    progress: Progress | None = None,
) -> dict[float, Score]:
    """Scores under each of five strengths of one kind of disturbance, on the same terrains.

    An episode that ends before a push says nothing of the push, and is left out.
    """
    strengths = KINDS[disturbance.kind].tried
    trials = [
        (terrain, replace(disturbance, strength=strength))
        for strength, terrain in product(strengths, range(terrains))
    ]
    results = _play_all(policy, trials, progress)
    scores = {}
    for index, strength in enumerate(strengths):
        played = results[index * terrains : (index + 1) * terrains]
        if not (disturbed := [one for one in played if disturbance.comes_within(one.seconds)]):
            raise LabError(
                f"Every episode ended before the push at {disturbance.at:g} s. The longest lasted "
                f"{max(one.seconds for one in played):.1f} s, so push sooner."
            )
        scores[strength] = as_score(policy.world, 0, disturbed)
    return scores


def as_score(world: World, first_seed: int, results: list[Played]) -> Score:
    lists = dict(zip(Played._fields, zip(*results, strict=True), strict=True))
    met = Counter(kind for played in results for kind in played.met)
    where = {"task": world.task, "alterations": world.alterations}
    return Score.model_validate(lists | where | {"first_seed": first_seed, "met": met})


def play_trial(policy: AnyPolicy, world: World, trial: Trial) -> Played:
    playthrough = Playthrough(policy, world, *trial)
    rules, start = playthrough.task, playthrough.task.hull_x(playthrough.sim)
    rows = list(playthrough)
    seconds = round(len(rows) * rules.dt, 6)
    speed = round((rules.hull_x(playthrough.sim) - start) / seconds, 4)
    on_back = rules.on_back(np.array([row["observations"] for row in rows])).mean()
    total = sum(row["rewards"] for row in rows)
    feet = rules.foot_positions(playthrough.sim)[:, 0].mean()
    has_failed = playthrough.outcome in ("fell", "timed out")
    met, place = encounters(rules.scenery(trial[0])[1], feet, finished=not has_failed)
    return Played(total, playthrough.outcome, speed, round(float(on_back), 4), place, met, seconds)


def _play_batch(stop: threading.Event, policy: Policy, trials: Sequence[Trial]) -> list[Played]:
    return [play_trial(policy, policy.world, trial) for trial in trials]


def _play_all(policy: Policy, trials: Sequence[Trial], progress: Progress | None) -> list[Played]:
    job, starts = Job(), range(0, len(trials), BATCH)
    futures = [SCHEDULER.test(job, _play_batch, policy, trials[i : i + BATCH]) for i in starts]
    try:
        for done, future in enumerate(as_completed(futures), start=1):
            future.result()
            if progress:
                progress(done / len(futures))
    finally:
        SCHEDULER.stop(job)
    return [played for future in futures for played in future.result()]
