"""Pseudocode and code, read from the agents' source so that they cannot go stale."""

import ast
import textwrap
from pathlib import Path

AGENTS = Path(__file__).parent.parent / "agents"

_CRITICS = [f"critics.{name}" for name in ("td_target", "lowest_target", "loss")]
_DETERMINISTIC = [
    *("td3.update", "td3.critic_loss", "td3.next_value", *_CRITICS, "td3.actor_loss", "td3.act")
]

# Each algorithm's functions as file.name, the update first. Its file opens with the pseudocode.
FUNCTIONS = {
    "ppo": [
        *("ppo.update", "ppo.actor_loss", "ppo.clipped_objective", "ppo.critic_loss"),
        *("ppo.gae", "ppo.act"),
    ],
    "ddpg": _DETERMINISTIC,
    "td3": _DETERMINISTIC,
    "sac": [
        *("sac.update", "sac.critic_loss", "sac.next_value", *_CRITICS),
        *("sac.actor_loss", "sac.temperature_loss"),
    ],
}


def pseudocode(algo: str) -> str:
    source = _source(FUNCTIONS[algo][0].partition(".")[0])
    steps = str(ast.get_docstring(ast.parse(source))).partition("\n\n")[2]
    if algo == "ddpg":
        steps = "\n".join(line for line in steps.splitlines() if "TD3:" not in line)
    return steps


def code(algo: str) -> str:
    return "\n\n".join(_function(*place.split(".")) for place in FUNCTIONS[algo])


def _function(file: str, name: str) -> str:
    source = _source(file)
    functions = (node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef))
    node = next(node for node in functions if node.name == name)
    return textwrap.dedent(str(ast.get_source_segment(source, node, padded=True)))


def _source(file: str) -> str:
    # Read and not imported, which would load torch just to show text.
    return (AGENTS / f"{file}.py").read_text("utf-8")
