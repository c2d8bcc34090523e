"""Making a run smaller to ship, as checkpoints/ must stay under 40 MB."""

import io
import math

from walkerlab.runs.files import encoded
from walkerlab.runs.portable import Files
from walkerlab.runs.records import ACTORS, CHECKPOINT_FILE, CRITICS, Checkpoint

PROGRESS_ROWS = 300
SNAPSHOT_BYTES = 2e6


def with_thin_progress(files: Files) -> Files:
    header, *rows = io.BytesIO(files["progress.csv"]).readlines()
    kept = rows[:: math.ceil(len(rows) / PROGRESS_ROWS)]
    return files | {"progress.csv": b"".join([header, *kept])}


def without_critic(files: Files) -> Files:
    checkpoint = Checkpoint.model_validate_json(files[CHECKPOINT_FILE])
    for evaluation in checkpoint.evaluations:
        evaluation.critic = None
    kept = {name: data for name, data in files.items() if not name.startswith(CRITICS)}
    return kept | {CHECKPOINT_FILE: encoded(checkpoint)}


def with_fewer_snapshots(files: Files) -> Files:
    """Evenly spaced ones, where the actor is large. The best and the latest always stay."""
    checkpoint = Checkpoint.model_validate_json(files[CHECKPOINT_FILE])
    actors = {name for name in files if name.startswith(ACTORS)}
    stride = math.ceil(sum(len(files[name]) for name in actors) / SNAPSHOT_BYTES)
    checkpoint.snapshots = checkpoint.snapshots[:-1:stride] + checkpoint.snapshots[-1:]
    for index, evaluation in enumerate(checkpoint.evaluations):
        if index not in (checkpoint.best, *checkpoint.snapshots):
            evaluation.actor = None
    unused = actors - checkpoint.actor_files()
    kept = {name: data for name, data in files.items() if name not in unused}
    return kept | {CHECKPOINT_FILE: encoded(checkpoint)}
