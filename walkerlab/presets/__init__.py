"""Named starting points. A setting that a preset leaves out keeps its plain default."""

from walkerlab.presets import cheetah, hardcore, paper, walker
from walkerlab.presets.common import Values

# By task, then preset, then algorithm. The first algorithm is the one that you get unasked.
PRESETS: dict[str, dict[str, dict[str, Values]]] = {
    "walker": {"quick": walker.QUICK, "best": walker.BEST, "paper": paper.PAPER},
    "hardcore": {"quick": hardcore.QUICK, "best": hardcore.BEST},
    "cheetah": {"quick": cheetah.QUICK, "best": cheetah.BEST},
}


def for_other_worlds(task: str, preset: str, algo: str) -> Values:
    """What a preset changes once the body, the ground or the goal is not the standard one."""
    return walker.IN_OTHER_WORLDS if (task, preset, algo) == ("walker", "quick", "ppo") else {}
