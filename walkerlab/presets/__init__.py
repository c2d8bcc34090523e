"""Named starting points. A setting that a preset leaves out keeps its plain default."""

from walkerlab.presets import cheetah, hardcore, paper, walker
from walkerlab.presets.common import Values
from walkerlab.presets.textbook import textbook

# By task, then preset, then algorithm. The first algorithm is the one that you get unasked.
PRESETS: dict[str, dict[str, dict[str, Values]]] = {
    "walker": {
        "quick": walker.QUICK,
        "best": walker.BEST,
        "paper": paper.PAPER,
        "textbook": textbook("walker"),
    },
    "hardcore": {"quick": hardcore.QUICK, "best": hardcore.BEST, "textbook": textbook("hardcore")},
    "cheetah": {"quick": cheetah.QUICK, "best": cheetah.BEST, "textbook": textbook("cheetah")},
}


def for_other_worlds(task: str, preset: str, algo: str) -> Values:
    """What a preset changes once the body, the ground or the goal is not the standard one."""
    return walker.IN_OTHER_WORLDS if (task, preset, algo) == ("walker", "quick", "ppo") else {}
