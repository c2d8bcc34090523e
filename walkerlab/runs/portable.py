"""A run as it travels: its logs, actors, best critic and scores. It cannot resume."""

from dataclasses import replace
from pathlib import Path

from walkerlab.runs import logs, records
from walkerlab.runs.actors import check_actor
from walkerlab.runs.files import encoded, write_atomically, write_record
from walkerlab.runs.run import Run, reading

Files = dict[str, bytes]  # by their path inside the run's folder


def portable_files(run: Run, snapshots: bool = True) -> Files:
    """The run as of its last checkpoint. Without snapshots, it has its best and latest actors."""
    run.refuse_if_damaged()
    checkpoint = run.checkpoint.model_copy(deep=True)
    if run.is_active:
        checkpoint.status = "stopped"
    saved = replace(run, checkpoint=checkpoint)
    files = {logs.log_file(name): logs.encode_log(saved.log(name)) for name in records.LOG_COLUMNS}
    checkpoint.state, checkpoint.replay, checkpoint.waiting_rows = None, [], {}
    checkpoint.keep_only_the_best_critic()
    if run.best and (critic := run.critic()):
        files[records.tensor_file(records.CRITICS, critic.digest)] = critic.to_bytes()
    if not snapshots:
        checkpoint.snapshots = []
        for index, evaluation in enumerate(checkpoint.evaluations):
            if index != checkpoint.best:
                evaluation.actor = None
    for name in sorted(checkpoint.actor_files()):
        policy = run.stored_actor(Path(name).stem)
        with reading(run.path):
            check_actor(policy, run.settings)
        files[name] = policy.to_bytes()
    for file in run.path.glob(f"{records.SCORES}/*.json"):
        files[f"{records.SCORES}/{file.name}"] = file.read_bytes()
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
