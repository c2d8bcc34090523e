"""A run as it travels: its logs, actors and scores, without what only resuming needs."""

from pathlib import Path

from walkerlab.runs import records
from walkerlab.runs.files import encoded, write_atomically, write_record
from walkerlab.runs.run import Run, reading

Files = dict[str, bytes]  # by their path inside the run's folder


def portable_files(run: Run, snapshots: bool = True) -> Files:
    """The run as of its last checkpoint. Without snapshots, it has its best and latest actors."""
    checkpoint = run.checkpoint.model_copy(deep=True, update={"state": None, "replay": []})
    if run.is_active:
        checkpoint.status = "stopped"
    if not snapshots:
        checkpoint.snapshots = []
        for index, evaluation in enumerate(checkpoint.evaluations):
            if index != checkpoint.best:
                evaluation.actor = None
    scores = [f"{records.SCORES}/{file.name}" for file in run.path.glob(f"{records.SCORES}/*.json")]
    with reading(run.path):
        files = {
            name: (run.path / name).read_bytes()
            for name in sorted([*checkpoint.actor_files(), *scores])
        }
        for log, length in checkpoint.log_bytes.items():
            files[f"{log}.csv"] = (run.path / f"{log}.csv").read_bytes()[:length]
    return files | {
        records.CHECKPOINT_FILE: encoded(checkpoint),
        records.IDENTITY_FILE: encoded(run.identity.model_copy(update={"owner": None})),
    }


def write_copy(files: Files, path: Path, identity: records.Identity) -> Run:
    path.mkdir(parents=True, exist_ok=True)
    for name in files.keys() - {records.IDENTITY_FILE}:
        write_atomically(path / name, files[name])
    write_record(path / records.IDENTITY_FILE, identity)  # only now is it listed
    return Run.open(path)
