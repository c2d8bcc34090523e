"""An Optuna search around a quick preset, on seeds and terrains that are never reported."""

import argparse
import tempfile
from statistics import median

import optuna

import walkerlab
from walkerlab import Settings

FIRST_SEED = 1000
RANGES = {
    "learning_rate": (4e-4, 4e-3),
    "critic_learning_rate": (1e-3, 6e-3),
    "discount": (0.93, 0.99),
    "effort_weight": (0.8, 2.5),
    "fall_penalty": (2.0, 20.0),
    "noise_std": (0.2, 0.7),
    "final_noise_share": (0.2, 1.0),
    "action_repeat": (2, 4),
    "epochs": (4, 14),
    "gae_lambda": (0.6, 0.95),
    "clip": (0.15, 0.4),
    "training_steps": (2, 4),
    "n_step": (2, 5),
    "tau": (0.015, 0.15),
}


def objective(trial: optuna.Trial, base: Settings) -> float:
    """Mostly the typical terrain's score, which a lucky or unlucky fall does not move."""
    changes = {
        name: (trial.suggest_int if isinstance(low, int) else trial.suggest_float)(name, low, high)
        for name, (low, high) in RANGES.items()
        if base.uses(name)
    }
    with tempfile.TemporaryDirectory() as folder:
        settings = base.changed(seed=FIRST_SEED + trial.number, **changes)
        returns = walkerlab.train(settings, runs_dir=folder).best.returns
    return (sum(returns) / len(returns) + 2 * median(returns)) / 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("algo")
    parser.add_argument("--steps", type=int, default=300_000, help="the budget of each trial")
    parser.add_argument("--trials", type=int, default=40)
    options = parser.parse_args()
    base = Settings(algo=options.algo, steps=options.steps)
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=0))
    study.optimize(lambda trial: objective(trial, base), options.trials)
    print(study.best_value, study.best_params)


if __name__ == "__main__":
    main()
