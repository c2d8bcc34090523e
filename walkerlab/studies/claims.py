"""The sources' claims, and the rules that judge them.

A claim is a list of comparisons. It holds if every one is won, with its whole interval above zero.
It does not hold if any is lost, with its whole interval below. Otherwise it is inconclusive.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from walkerlab.studies import sources as s
from walkerlab.studies.statistics import Estimate, lead
from walkerlab.studies.study import Source

Verdict = Literal["holds", "does not hold", "inconclusive"]
Measures = Mapping[str, Mapping[str, Sequence[float]]]  # by group, then measure: one value a seed

PAPER_TEST_REWARD = 274.334
PAPER_FINAL_REWARDS = {s.MIDDLE: 150, s.DDPG: -100}  # roughly, over its last 100 episodes
PAPER_MINUTES = {s.LOW: 238, s.MIDDLE: 222, s.HIGH: 214}  # on a Tesla P100


class Above(NamedTuple):
    """The comparison that `first` is above `second`, a group or a fixed number, in a measure."""

    measure: str
    first: str | float
    second: str | float

    def lead(self, measures: Measures) -> Estimate:
        def values(side: str | float) -> Sequence[float] | float:
            return measures.get(side, {}).get(self.measure, []) if isinstance(side, str) else side

        return lead(values(self.first), values(self.second))


@dataclass(frozen=True)
class Claim:
    name: str
    text: str
    reported: str
    comparisons: tuple[Above, ...]

    def verdict(self, measures: Measures) -> Verdict:
        leads = [comparison.lead(measures) for comparison in self.comparisons]
        if any(found.high < 0 for found in leads):
            return "does not hold"
        return "holds" if all(found.low > 0 for found in leads) else "inconclusive"

    def is_seen(self, measures: Measures) -> bool:
        """Whether the means lie as it says, which is all that the sources' single runs showed."""
        return all(comparison.lead(measures).value > 0 for comparison in self.comparisons)


def _claim(name: str, text: str, reported: str, *comparisons: Above) -> Claim:
    return Claim(name, text, reported, comparisons)


_SHORT_OF_ALL_THREE = (s.EXPLORING, s.LESS_NOISE, s.FEWER_STEPS, s.REGULARISED)

# fmt: off
CLAIMS: dict[Source, list[Claim]] = {
    "paper": [
        _claim("P1", "PPO ends above DDPG", "about 150 against about -100",
               Above("final_at_equal", s.MIDDLE, s.DDPG)),
        _claim("P2", "Noise 0.50 ends highest", "0.50 at about 150, above the others",
               Above("final", s.MIDDLE, s.LOW), Above("final", s.MIDDLE, s.HIGH)),
        _claim("P3", "Noise 0.25 leads early", "leads over the first 500 of 5000 episodes",
               Above("early", s.LOW, s.MIDDLE), Above("early", s.LOW, s.HIGH)),
        _claim("P4", "Noise 0.25 ends lowest", "lowest of the three",
               Above("final", s.MIDDLE, s.LOW), Above("final", s.HIGH, s.LOW)),
        _claim("P5", "Noise 0.75 learns more slowly", "no number given",
               Above("learning_time", s.HIGH, s.MIDDLE)),
        _claim("P6", "PPO at 0.50 finishes a test episode, for about 274",
               f"{PAPER_TEST_REWARD} in one episode",
               Above("finished", s.MIDDLE, 0.5),
               Above("typical", s.MIDDLE, round(0.9 * PAPER_TEST_REWARD))),
    ],
    "cheetah": [
        _claim("C1", "With much exploration it moves on its back, for less reward", "one video",
               Above("on_back", s.EXPLORING, 0.5), Above("score", s.LESS_NOISE, s.EXPLORING)),
        _claim("C2", "Fewer roll-out steps give an upright, faster gait", "one video",
               Above("on_back", 0.5, s.FEWER_STEPS), Above("speed", s.FEWER_STEPS, s.EXPLORING)),
        _claim("C3", "Less noise, fewer roll-out steps and regularisation together are best",
               "the best curve, and one video",
               Above("on_back", 0.5, s.TOGETHER),
               *(Above("score", s.TOGETHER, other) for other in _SHORT_OF_ALL_THREE)),
    ],
}
# fmt: on
