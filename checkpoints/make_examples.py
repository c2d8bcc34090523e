"""Train, score and ship the examples: `python checkpoints/make_examples.py [NAME ...]`."""

import shutil
import sys
import tempfile

import walkerlab
from walkerlab import Settings
from walkerlab.paths import EXAMPLES
from walkerlab.runs import records
from walkerlab.runs.files import write_record

RECIPES = {
    "walker-ppo": Settings(algo="ppo"),
    "walker-ddpg": Settings(algo="ddpg"),
    # A pair that differs only in the reward. Mirroring is off, as it alone makes legs alternate.
    "walker-natural": Settings(algo="ppo", mirror=False, alternation_weight=1.0),
    "walker-lopsided": Settings(algo="ppo", mirror=False),
}


def ship(name: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = walkerlab.train(RECIPES[name], f"new-{name}", runs_dir=folder)
        score = walkerlab.evaluate(run)
        target = EXAMPLES / name
        shutil.rmtree(target, ignore_errors=True)
        left_out = shutil.ignore_patterns(records.STATES, records.REPLAY, records.LOCK_FILE)
        shutil.copytree(run.path, target, ignore=left_out)
    identity = run.identity.model_copy(update={"name": name, "colour": list(RECIPES).index(name)})
    checkpoint = run.checkpoint.model_copy(update={"state": None, "replay": []})
    write_record(target / records.IDENTITY_FILE, identity)
    write_record(target / records.CHECKPOINT_FILE, checkpoint)
    print(f"{name}: {score.mean:.1f} ± {score.std:.1f} ({score.tally})")


if __name__ == "__main__":
    for name in sys.argv[1:] or RECIPES:
        ship(name)
