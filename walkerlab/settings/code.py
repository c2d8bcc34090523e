"""A student's file of code, as a setting. The setting's value is the source itself.

Nothing here runs it. Only a source that was read from a path, by this process, may be run.
"""

import ast
import hashlib
from functools import lru_cache
from pathlib import Path

from walkerlab.errors import SettingsError

MAX_KB = 50
AGENT = "Agent"
FUNCTIONS = {
    "td_target": ("ppo", "ddpg", "td3", "sac"),
    "gae": ("ppo",),
    "clipped_objective": ("ppo",),
}

READ_HERE: dict[str, str] = {}  # each source, and the name of its file


def read_code(path: str | Path) -> str:
    path = Path(path).expanduser()
    if not path.is_file():
        raise SettingsError(f"code must be the path of a Python file, and {path} is not a file.")
    if path.stat().st_size > MAX_KB * 1024:
        raise SettingsError(f"{path.name} is over {MAX_KB} KB, the most for a file of code.")
    try:
        source = path.read_text("utf-8-sig").rstrip() + "\n"
        defined = defined_in(source)
    except UnicodeDecodeError:
        raise SettingsError(f"{path.name} must be text, saved as UTF-8.") from None
    except SyntaxError as error:
        line = (error.text or "").strip()
        raise SettingsError(f"{path.name}, line {error.lineno}: {error.msg}.\n    {line}") from None
    if not defined:
        names = ", ".join(FUNCTIONS)
        raise SettingsError(f"{path.name} defines none of {names}, and no class {AGENT}.")
    READ_HERE[source] = path.name
    return source


@lru_cache(maxsize=64)
def defined_in(source: str) -> frozenset[str]:
    """Which of the names that the lab looks for it has, at its top level."""
    names = set()
    for node in ast.parse(source).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            names |= {target.id for target in node.targets if isinstance(target, ast.Name)}
    return frozenset(names & {AGENT, *FUNCTIONS})


def code_id(source: str) -> str:
    return hashlib.sha256(source.encode(errors="replace")).hexdigest()[:24]


def code_label(source: str) -> str:
    return (
        f"{code_id(source)[:6]} ({len(source.splitlines())} lines)" if source else "the lab's own"
    )
