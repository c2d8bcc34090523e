"""What our presets add to the published algorithms, each with the values that take it out."""

from walkerlab.presets.common import Values

ADDITIONS: dict[str, Values] = {
    "held actions": {"action_repeat": 1},
    "mirrored legs": {"mirror": False},
    "an averaged actor": {"averaging": 0.0},
    "cutting stuck episodes": {"patience": 0},
    "normalised inputs": {"normalise_observations": False},
    "layer norm": {"layer_norm": False},
    "decaying noise": {"final_noise_share": 1.0},
    "decaying rates": {"final_rate_share": 1.0},
    "n-step returns": {"n_step": 1},
    "quantile critics": {"quantiles": 1, "dropped_quantiles": 0},
    "weight decay": {"weight_decay": 0.0},
    "a cautious actor": {"cautious_actor": False},
    "fewer solver iterations": {"solver_iterations": 180},
}
CHANGES_OF_PAY: dict[str, Values] = {
    "a cheaper fall": {"fall_penalty": 100.0},
    "a higher effort cost": {"effort_weight": 1.0},
    "a scaled reward": {"reward_scale": 1.0},
}


def among(additions: dict[str, Values], used: Values) -> dict[str, Values]:
    """Those that a run with these settings has."""
    return {
        name: without
        for name, without in additions.items()
        if any(used.get(setting, value) != value for setting, value in without.items())
    }
