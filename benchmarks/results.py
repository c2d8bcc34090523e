"""Where benchmarks keep their raw results."""

import json
import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent / "results"


def load(name: str) -> dict[str, Any]:
    path = FOLDER / f"{name}.json"
    return json.loads(path.read_bytes()) if path.exists() else {}


def update(name: str, entries: dict[str, Any]) -> None:
    machine = {"cores": os.cpu_count(), "system": f"{platform.system()} {platform.machine()}"}
    machine |= {package: version(package) for package in ("torch", "gymnasium")}
    FOLDER.mkdir(exist_ok=True)
    text = json.dumps(load(name) | {"machine": machine} | entries, indent=1)
    (FOLDER / f"{name}.json").write_text(text + "\n", "utf-8")
