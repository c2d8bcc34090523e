"""Where the app and the shipped results are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent

# A wheel carries the checkout's top-level files inside the package.
HOME = _PACKAGE / "home" if (_PACKAGE / "home").is_dir() else _PACKAGE.parent
APP = HOME / "app.py"
EXAMPLES = HOME / "checkpoints" / "examples"
SHIPPED_STUDIES = HOME / "checkpoints" / "studies"
ASSIGNMENTS = HOME / "checkpoints" / "assignments"
SEED_TABLES = HOME / "checkpoints" / "tables"
