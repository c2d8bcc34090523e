"""The budget: how long a run trains, how often it is checked, and how finely it is simulated."""

from walkerlab.settings.about import BIPED, Part, setting

BUDGETS = ("steps", "episodes", "minutes")
FULL_ITERATIONS = 180  # Gymnasium's


class Budget(Part):
    # fmt: off
    steps: int | None = setting(
        None, "Budget", "Steps", "Train for this many simulator steps.", 1, 10**10)
    episodes: int | None = setting(
        None, "Budget", "Episodes", "Train until this many episodes have ended.", 1, 10**8)
    minutes: float | None = setting(
        None, "Budget", "Minutes",
        "Train for this long. Schedules keep the preset's length, then hold.", 0.001, 100_000)

    stop_at_score: float | None = setting(
        None, "Checks", "Stop at score",
        "End early, once an actor averages this on all the selection terrains.", -1000, 100_000)
    evaluations: int = setting(
        12, "Checks", "Evaluations", "Noiseless checks of the actor across the budget.", 1, 1000)
    selection_terrains: int = setting(
        64, "Checks", "Selection terrains", "Terrains on which the best actor is confirmed.",
        4, 1024)

    solver_iterations: int = setting(
        FULL_ITERATIONS, "Simulation", "Solver iterations",
        "Box2D's, in training. Fewer are faster; checks and scores always use 180.",
        12, FULL_ITERATIONS, task=BIPED)
    # fmt: on
