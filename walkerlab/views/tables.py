"""Runs and gaits side by side, as tables of text and numbers."""

import difflib
import math
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from walkerlab.episode import Episode
from walkerlab.evaluation.obstacles import PLACES
from walkerlab.evaluation.scoring import Score, kept_score
from walkerlab.gait.measures import MEASURES, measure_gait
from walkerlab.presets.paper import PAPER_NOISE_LEVELS, STATED_IN_PAPER
from walkerlab.runs.run import Run
from walkerlab.settings import ABOUT, Settings
from walkerlab.settings.about import BUILT_IN
from walkerlab.settings.code import code_label
from walkerlab.studies.results import study_score
from walkerlab.studies.statistics import mean_of
from walkerlab.views.learning_charts import MEAN_WINDOW, group_labels, labels_of

NOT_APPLICABLE = "–"
TERRAINS_NAMED = 8


def shown(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.10g}"
    return NOT_APPLICABLE if value is None else str(value)


def as_text(table: pd.DataFrame) -> pd.DataFrame:
    """For a report. A page and a CSV keep numbers as numbers, so that they sort."""
    return table.astype(object).where(table.notna(), None).map(shown)


def overview(runs: Sequence[Run]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Run": run.name,
            "Task": ", ".join(filter(None, [run.settings.task, run.settings.alterations])),
            "Algorithm": run.settings.algo.upper(),
            "Preset": run.settings.preset if run.settings.algo in BUILT_IN else NOT_APPLICABLE,
            "Noise": _noise(run.settings),
            "Seed": run.settings.used().get("seed"),
            "Status": "example" if run.is_example else run.condition,
            "Steps": run.checkpoint.counters.steps,
            "Started": f"{run.identity.created.astimezone():%Y-%m-%d %H:%M}",
            "Parent": parent_of(run),
            "From": source_of(run),
            "Notes": run.identity.notes,
        }
        for run in runs
    )


def source_of(run: Run) -> str:
    origin = run.identity.origin
    return run.identity.author or (origin.file if origin else "")


def parent_of(run: Run) -> str:
    return run.identity.parent.name if run.identity.parent else ""


def _noise(settings: Settings) -> str:
    if not settings.uses("noise_std"):
        return "self-tuned" if settings.algo == "sac" else NOT_APPLICABLE
    return f"{settings.noise_std:g}, {settings.noise_schedule}"


def scores(runs: Sequence[Run]) -> pd.DataFrame:
    rows = []
    for run in runs:
        score = (run.has_actor and kept_score(run)) or study_score(run)
        recent, done = run.log().tail(MEAN_WINDOW), run.counters
        rows.append(
            {
                "Run": run.name,
                "Score": round(score.mean, 1) if score else math.nan,
                "Spread": round(score.std, 1) if score else math.nan,
                "Terrains": len(score.returns) if score else 0,
                "Outcomes": score.tally if score else "not scored",
                "Training, last 100": round(recent["reward"].mean(), 1),
                "Of them cut": int((recent["outcome"] == "cut").sum()),
                "Episodes": done.episodes,
                "Steps": done.steps,
                "Seconds": round(run.total_seconds),
                "Status": run.condition,
            }
        )
    table = pd.DataFrame(rows)
    if any(parents := list(map(parent_of, runs))):
        table["Parent, counted in the seconds"] = parents
    return with_worlds(table, [run.settings for run in runs])


def with_worlds(table: pd.DataFrame, settings: Sequence[Settings]) -> pd.DataFrame:
    """A score in an altered world must never pass for a standard one."""
    if any(s.alterations for s in settings):
        table.insert(
            1,
            "World",
            [f"not standard: {s.alterations}" if s.alterations else "standard" for s in settings],
        )
    return table


def training_episodes(runs: Sequence[Run]) -> pd.DataFrame:
    """The runs' episodes.csv, one below another."""
    return pd.concat([run.log() for run in runs], keys=labels_of(runs), names=["run"]).reset_index(
        0
    )


def checks(runs: Sequence[Run]) -> pd.DataFrame:
    """The points of each run's thick line."""
    rows = [
        (label, c.episodes, c.steps, c.seconds, c.score, len(c.returns), c is run.best)
        for label, run in zip(labels_of(runs), runs, strict=True)
        for c in run.checkpoint.evaluations
    ]
    columns = ["run", "episodes", "steps", "seconds", "reward", "terrains", "best"]
    return pd.DataFrame(rows, columns=columns)


def obstacles(score: Score) -> pd.DataFrame:
    """Where the episodes that did not finish came to their end."""
    endings = list(enumerate(zip(score.ended_at, score.outcomes, strict=False), score.first_seed))
    rows = []
    for place in PLACES:
        here = {terrain: outcome for terrain, (at, outcome) in endings if at == place}
        fell, met = list(here.values()).count("fell"), score.met.get(place)
        terrains = [*map(str, here)][:TERRAINS_NAMED]
        if len(here) > TERRAINS_NAMED:
            terrains.append("…")
        rows.append(
            {
                "Place": place.capitalize(),
                "Met": shown(met),
                "Fell": shown(fell),
                "Timed out": shown(len(here) - fell),
                "Failed": f"{len(here) / met:.1%}" if met else NOT_APPLICABLE,
                "On terrains": ", ".join(terrains),
            }
        )
    return pd.DataFrame(rows)


def group_scores(groups: Sequence[Sequence[Run]]) -> pd.DataFrame:
    """A row for each group of seeds, with 95% intervals."""
    rows = []
    for label, group in zip(group_labels(groups), groups, strict=True):
        recent = [run.log()["reward"].tail(MEAN_WINDOW).mean() for run in group]
        kept = [score.mean for run in group if run.has_actor and (score := kept_score(run))]
        rows.append(
            {
                "Group": label,
                "Score": mean_of(kept).shown() if len(kept) == len(group) else "not all scored",
                "Training, last 100": mean_of(recent).shown(),
            }
        )
    return with_worlds(pd.DataFrame(rows), [group[0].settings for group in groups])


def _used(run: Run) -> dict[str, Any]:
    used = run.settings.used()
    return used | ({"code": code_label(used["code"])} if "code" in used else {})


def code_differences(runs: Sequence[Run]) -> list[tuple[str, str]]:
    """The first source whole, and each other one as its changes to that. Each has a language."""
    sources = {run.settings.code: run.name for run in reversed(runs) if run.settings.code}
    if not sources:
        return []
    (first, name), *others = reversed(sources.items())
    changes = (
        difflib.unified_diff(first.splitlines(True), source.splitlines(True), name, other)
        for source, other in others
    )
    return [(first, "python"), *(("".join(lines), "diff") for lines in changes)]


def settings_of(run: Run) -> pd.DataFrame:
    rows = [(ABOUT[name].label, name, value) for name, value in _used(run).items()]
    return pd.DataFrame(rows, columns=["Setting", "Name", "Value"])


def spreadsheet(table: pd.DataFrame) -> bytes:
    """CSV that a spreadsheet opens in any script, taking no text in it for a formula."""
    safe = table.replace(r"^(\s*[=+\-@＝＋－＠])", r"'\1", regex=True)
    return str(safe.to_csv(index=False)).encode("utf-8-sig")


def differing_settings(runs: Sequence[Run]) -> pd.DataFrame:
    used = {label: _used(run) for label, run in zip(labels_of(runs), runs, strict=True)}
    differing = [name for name in ABOUT if len({values.get(name) for values in used.values()}) > 1]
    table = {run: [shown(values.get(name)) for name in differing] for run, values in used.items()}
    return pd.DataFrame(table, index=[ABOUT[name].label for name in differing])


def departures_from_paper(runs: Sequence[Run]) -> pd.DataFrame:
    """A row for each setting that the paper states and some run does not follow."""
    rows: dict[str, dict[str, str]] = {}
    for run in runs:
        if run.settings.task != "walker":
            rows.setdefault("Task", {})[run.name] = f"{run.settings.task} (not in the paper)"
            continue
        if run.settings.alterations:
            rows.setdefault("World", {})[run.name] = f"{run.settings.alterations} (paper: standard)"
        if run.identity.parent:
            rows.setdefault("Parent", {})[run.name] = f"{parent_of(run)} (paper: none)"
        if run.settings.algo not in STATED_IN_PAPER:
            rows.setdefault("Algorithm", {})[run.name] = f"{run.settings.algo} (not in the paper)"
        for name, stated in STATED_IN_PAPER.get(run.settings.algo, {}).items():
            if not follows_paper(run.settings, name):
                ours = shown(getattr(run.settings, name))
                rows.setdefault(ABOUT[name].label, {})[run.name] = (
                    f"{ours} (paper: {shown(stated)})"
                )
    return pd.DataFrame.from_dict(rows, orient="index").fillna("")


def follows_paper(settings: Settings, name: str) -> bool:
    value = getattr(settings, name)
    if name == "noise_std":
        return value in PAPER_NOISE_LEVELS
    return bool(value == STATED_IN_PAPER[settings.algo][name])


def outcome_of(episode: Episode) -> str:
    if episode.outcome == "ran its time":
        return f"ran its full {episode.duration:g} s"
    return f"{episode.outcome} at {episode.duration:.1f} s"


def gaits(episodes: Mapping[str, Episode]) -> pd.DataFrame:
    columns = {}
    for label, episode in episodes.items():
        gait = measure_gait(episode)
        columns[label] = {
            "Reward": f"{episode.total_reward:.1f}, {episode.outcome}",
            "Gait": gait.summary,
        } | {field.title: gait.shown(name) for name, field in MEASURES.items()}
        columns[label]["Notes"] = " ".join(gait.notes)
        if any(other.setup.differences for other in episodes.values()):
            columns[label] = {"World": episode.setup.differences or "standard"} | columns[label]
    return pd.DataFrame(columns)
