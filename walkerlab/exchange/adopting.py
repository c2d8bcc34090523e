"""Making a run out of another tool's policy, its log, or both. Only numbers are stored."""

import hashlib
import threading
from contextlib import closing
from pathlib import Path
from typing import Any

from walkerlab.errors import LabError
from walkerlab.exchange.monitor import MAX_MB, MonitorLog, parse_monitor, task_of
from walkerlab.policy import Policy
from walkerlab.runs.actors import check_actor
from walkerlab.runs.names import MAX_NAME_LENGTH, printable
from walkerlab.runs.plan import Counters
from walkerlab.runs.records import Evaluation, Origin
from walkerlab.runs.run import Run
from walkerlab.runs.store import Folder, Store
from walkerlab.settings import Settings, World, world_of
from walkerlab.settings.about import ADOPTED
from walkerlab.tasks import get_task
from walkerlab.training.checks import screen
from walkerlab.training.selection import SCREEN_TERRAINS


def adopt(
    model: Any,
    name: str | None = None,
    *,
    vec_normalize: Any = None,
    monitor: str | Path | None = None,
    task: str | None = None,
    action_repeat: int = 1,
    runs_dir: Folder = None,
    **world: Any,
) -> Run:
    """`model` is a loaded Stable-Baselines3 model, or an nn.Sequential of Linear, ReLU and Tanh."""
    from walkerlab.agents.from_torch import policy_of  # and so torch, which a log does not need
    from walkerlab.exchange import stable_baselines

    if isinstance(model, str | Path):
        raise LabError("adopt takes a loaded model, as the lab unpickles no file. Load it first.")
    log, is_sb3 = read_monitor(Path(monitor)) if monitor else None, hasattr(model, "predict")
    network = stable_baselines.actor_of(model) if is_sb3 else model
    env_id = (is_sb3 and stable_baselines.env_id_of(model)) or (log and log.env_id)
    played_in = world_of(task=task or _likely_task(network, env_id), **world)
    policy = policy_of(network, get_task(played_in), action_repeat)
    if is_sb3 and vec_normalize is None:
        vec_normalize = model.get_vec_normalize_env()
    policy = stable_baselines.normalised(policy, vec_normalize)
    source = f"Stable-Baselines3's {type(model).__name__}" if is_sb3 else "a torch network"
    name = name or (f"sb3-{type(model).__name__.lower()}" if is_sb3 else ADOPTED)
    steps, notes = getattr(model, "num_timesteps", 0), f"Adopted from {source}."
    return _stored(Store(runs_dir), name, played_in, policy, log, steps, notes=notes)


def import_monitor(data: bytes, file_name: str, store: Store, **labels: Any) -> Run:
    """A run with a curve and no policy. A log that names no task is taken for the walker's."""
    log = parse_monitor(data, file_name)
    world = world_of(task=task_of(log.env_id) if log.env_id else "walker")
    name = printable(file_name).removesuffix(".csv").removesuffix(".monitor")[:MAX_NAME_LENGTH]
    labels["origin"] = Origin(
        file=printable(file_name), id=hashlib.sha256(data).hexdigest()[:12], name=name
    )
    return _stored(store, name or "monitor", world, None, log, 0, notes="A Monitor log.", **labels)


def read_monitor(path: Path) -> MonitorLog:
    with path.open("rb") as file:
        return parse_monitor(file.read(MAX_MB * 2**20 + 1), path.name)


def _likely_task(network: Any, env_id: Any) -> str:
    first = next(iter(getattr(network, "parameters", list)()), None)
    if first is not None and first.shape[-1] == get_task("cheetah").observation_size:
        return "cheetah"
    return "hardcore" if "Hardcore" in str(env_id) else "walker"


def _stored(
    store: Store,
    name: str,
    world: World,
    policy: Policy | None,
    log: MonitorLog | None,
    steps: int,
    **labels: Any,
) -> Run:
    rows = _as_our_log(log) if log else []
    done = Counters(**{key: rows[-1][key] for key in Counters.model_fields}) if rows else Counters()
    done.steps = max(done.steps, steps)
    known = {"algo": ADOPTED, "steps": max(1, done.steps)}
    known["action_repeat"] = policy.action_repeat if policy else 1
    settings = Settings.stored(world.departures() | known)
    if policy:
        try:
            check_actor(policy, settings)
        except ValueError:
            raise LabError("The policy has weights that are huge or not finite.") from None
        played = screen(threading.Event(), policy, None, settings.used(), SCREEN_TERRAINS)
    with closing(store.create(settings, name, **labels)) as writer:
        ended = {"status": "finished", "counters": done, "updates": None}
        checkpoint = writer.committed.model_copy(update=ended)
        if policy:
            checkpoint.latest_actor, checkpoint.best = writer.save_actor(policy), 0
            checkpoint.evaluations = [
                Evaluation(
                    **dict(done), returns=played.returns, actor=policy.digest, health=played.health
                )
            ]
        for row in rows:
            writer.log("episodes", row)
        writer.commit(checkpoint)
    return writer.run.reopened()


def _as_our_log(log: MonitorLog) -> list[dict[str, Any]]:
    """A Monitor does not say how an episode ended."""
    table = log.episodes.assign(steps=log.episodes["length"].cumsum(), outcome="unknown")
    return list(table.assign(episodes=table.index + 1).to_dict("records"))
