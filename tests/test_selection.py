from concurrent.futures import Future
from types import SimpleNamespace

from walkerlab import Settings
from walkerlab.runs.plan import Plan
from walkerlab.runs.records import Checkpoint
from walkerlab.training.checks import Played, play
from walkerlab.training.selection import Selector, evenly_spaced


def select(actors, steps_apart=30_000):
    """Each actor is a list of its returns on the selection terrains."""
    settings = Settings(selection_terrains=64)
    checkpoint = Checkpoint(plan=Plan.of(settings))
    run = SimpleNamespace(stored_actor=lambda digest: int(digest, 16))
    writer = SimpleNamespace(save_actor=lambda index: f"{index:x}", run=run)

    def submit(function, index, *given):
        first, last = given[:2] if function is play else (0, given[-1])
        future = Future()
        future.set_result(Played(actors[index][first:last], 800 * (last - first)))
        return future

    selector = Selector(settings, checkpoint, writer, submit)
    for index in range(len(actors)):
        checkpoint.counters.steps += steps_apart
        selector.evaluate(index, None, is_last=index == len(actors) - 1)
    while selector.pending:
        selector.advance()
    return checkpoint


def test_a_steady_walker_beats_a_faster_one_that_sometimes_falls():
    steady, reckless = [310.0] * 64, ([340.0] * 9 + [-100.0]) * 7
    checkpoint = select([[-90.0] * 64, reckless, steady, reckless, [250.0] * 64])
    assert checkpoint.best == 2
    played = [len(evaluation.returns) for evaluation in checkpoint.evaluations]
    assert played[2] == 64 and max(played[:2] + played[3:]) <= 32


def test_a_better_actor_at_the_end_is_confirmed_and_wins():
    checkpoint = select([[305.0] * 64, [320.0] * 64, [330.0] * 64])
    assert checkpoint.best == 2 and len(checkpoint.evaluations[2].returns) == 64


def test_a_run_that_never_solves_still_confirms_its_best():
    checkpoint = select([[100.0] * 64, [270.0] * 64, [200.0] * 64, [50.0] * 64])
    assert checkpoint.best == 1 and len(checkpoint.evaluations[1].returns) == 64


def test_about_a_dozen_snapshots_span_any_run_and_keep_their_actors():
    for count in range(9, 400):
        indices = evenly_spaced(count)
        assert 9 <= len(indices) <= 17 and (indices[0], indices[-1]) == (0, count - 1)
    checkpoint = select([[float(index % 7)] * 64 for index in range(50)])
    assert all(checkpoint.evaluations[i].actor for i in [*checkpoint.snapshots, checkpoint.best])
    assert sum(evaluation.actor is not None for evaluation in checkpoint.evaluations) < 21
