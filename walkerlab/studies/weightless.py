"""Shipped runs whose actors are too large to ship. Each has its logs and its score."""

from walkerlab.episode import Episode
from walkerlab.evaluation.scoring import Score, read_score
from walkerlab.runs.run import Run

SCORE_FILE, EPISODE_FILE = "score.json", "episode.safetensors"


def is_weightless(run: Run) -> bool:
    return run.is_in_shipped_study and not run.has_actor


def shipped_score(run: Run) -> Score | None:
    return read_score(run.path / SCORE_FILE) if is_weightless(run) else None


def shipped_episode(run: Run) -> Episode:
    """Its best actor on terrain 0. Only the run that is shown in Figures 3 and 4 has one."""
    return Episode.load(run.path / EPISODE_FILE)
