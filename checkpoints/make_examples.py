"""Train, score and ship the examples: `python checkpoints/make_examples.py [NAME ...]`."""

import argparse
import shutil
import tempfile

from thinning import with_fewer_snapshots, with_thin_progress

import walkerlab
from walkerlab import Settings
from walkerlab.paths import EXAMPLES
from walkerlab.presets import goals
from walkerlab.runs.portable import portable_files, write_copy
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store

RECIPES = {
    "walker-ppo": Settings(algo="ppo"),
    "walker-ddpg": Settings(algo="ddpg"),
    # A pair that differs only in the reward. Mirroring is off, as it alone makes legs alternate;
    # without it, they need more steps.
    "walker-natural": Settings(algo="ppo", steps=700_000, mirror=False, alternation_weight=1.0),
    "walker-lopsided": Settings(algo="ppo", steps=700_000, mirror=False),
    "walker-champion": Settings(preset="best"),
    "hardcore-best": Settings(task="hardcore", preset="best"),
    "hardcore-champion": Settings(
        task="hardcore",
        preset="best",
        steps=26_000_000,
        solver_iterations=180,
        fall_penalty=50,
        envs=384,
        epochs=3,
        noise_std=0.24,
        final_noise_share=0.7,
        learning_rate=3e-4,
        critic_learning_rate=1e-3,
        evaluations=24,
        selection_terrains=1024,
    ),
    "cheetah-best": Settings(task="cheetah", preset="best"),
    "cheetah-champion": Settings(
        task="cheetah",
        preset="best",
        steps=21_000_000,
        noise_std=0.24,
        final_noise_share=0.4,
        learning_rate=5e-4,
        critic_learning_rate=1e-3,
        selection_terrains=128,
    ),
    "walker-stroll": Settings(reward=goals.walk_at(1.5), seed=1),  # seed 0 has over 5% flight
    "walker-backwards": Settings(reward=goals.BACKWARDS),
    "walker-moon": Settings(gravity=1.62),
    # A robot that is pushed back loses pay for as long as it stays up, so a fall must cost much.
    "walker-sturdy": Settings(
        seed=100,  # which the recipe was found with; seed 0 takes the push on only 7 of 10 terrains
        steps=2_400_000,
        random_push=350,
        forward_push_share=0,
        fall_penalty=100,
        effort_weight=1.5,
        patience=200,
        reward_scale=0.05,
        envs=96,
        batch_size=768,
        epochs=8,
        discount=0.985,
        gae_lambda=0.8,
        noise_std=0.5,
        final_noise_share=0.5,
        learning_rate=1.2e-3,
        critic_learning_rate=3e-3,
        actor_width=96,
        critic_width=128,
        averaging=0.9,
        evaluations=2,
    ),
    # Failed runs, for a class to diagnose.
    "mystery-1": Settings(algo="ddpg", steps=30_000, tau=1, learning_rate=0.03, evaluations=8),
    "mystery-2": Settings(steps=120_000, fall_penalty=100, effort_weight=10, evaluations=8),
    "mystery-3": Settings(steps=120_000, noise_std=2, noise_schedule="fixed", evaluations=8),
}
PARENTS = {
    "hardcore-champion": "hardcore-best",
    "cheetah-champion": "cheetah-best",
    "walker-sturdy": "walker-ppo",
}


def trained(name: str, store: Store) -> Run:
    """A `best` preset's run may be there already, from `benchmarks.preset_scores`."""
    for run in store.runs():
        is_whole = run.status == "finished" and not (run.is_example or run.is_extended)
        parent = run.identity.parent and run.identity.parent.name
        if is_whole and (run.settings, parent) == (RECIPES[name], PARENTS.get(name)):
            return run
    return walkerlab.train(
        RECIPES[name], f"new-{name}", parent=PARENTS.get(name), runs_dir=store.folder
    )


def ship(name: str, runs_dir: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        run = trained(name, Store(runs_dir or folder))
        score = walkerlab.evaluate(run)
        files = portable_files(run, snapshots=not name.startswith("mystery"))
    files = with_thin_progress(with_fewer_snapshots(files))
    # Links name an example by its id, so it keeps that when it is made again.
    id_ = Run.open(EXAMPLES / name).id if (EXAMPLES / name).exists() else run.id
    shutil.rmtree(EXAMPLES / name, ignore_errors=True)
    notes = f"Made by: python checkpoints/make_examples.py {name}"
    labels = {"id": id_, "name": name, "colour": list(RECIPES).index(name), "notes": notes}
    write_copy(files, EXAMPLES / name, run.identity.model_copy(update=labels))
    print(f"{name}: {score.mean:.1f} ± {score.std:.1f} ({score.tally})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"of {', '.join(RECIPES)}")
    parser.add_argument("--runs-dir", help="where to train; finished runs in it are reused")
    options = parser.parse_args()
    for name in options.names or RECIPES:
        ship(name, options.runs_dir)
