"""EnvPool seeds. Training and selection draw from ranges that do not meet.

Reported scores use neither: they come from Gymnasium, whose generator is a different one.
"""

import numpy as np

FIRST_TRAINING_SEED = 2**20


def selection_seeds(first: int, last: int) -> list[int]:
    return list(range(first, last))


def training_seeds(seed: int, sitting: int, robots: int) -> list[int]:
    """EnvPool cannot save its state, so a resumed run takes new terrains, not its first again."""
    generator = np.random.default_rng([seed, sitting])
    return generator.integers(FIRST_TRAINING_SEED, 2**31, robots).tolist()
