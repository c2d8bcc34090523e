"""Where terrains come from.

A reported score uses Gymnasium's seeds, which are single numbers. Training and selection each add a
spawn key to theirs, so no two of the three ever share a stream of random numbers.
"""

from numpy.random import Generator, SeedSequence, default_rng

TRAINING, SELECTION = 1, 2


def selection_generators(first: int, last: int) -> list[Generator]:
    """The same for every run."""
    return [default_rng(SeedSequence(n, spawn_key=[SELECTION])) for n in range(first, last)]


def training_generators(seed: int, sitting: int, robots: int) -> list[Generator]:
    """Box2D cannot save its state, so a resumed run takes new terrains, not its first again."""
    return default_rng(SeedSequence(seed, spawn_key=[TRAINING, sitting])).spawn(robots)
