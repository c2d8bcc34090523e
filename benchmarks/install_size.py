"""The installed size of all that walkerlab depends on."""

import tomllib
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks import results
from walkerlab.paths import HOME


def megabytes() -> int:
    project = tomllib.loads((HOME / "pyproject.toml").read_text("utf-8"))["project"]
    waiting, sizes = [Requirement(line) for line in project["dependencies"]], {}
    while waiting:
        wanted = waiting.pop()
        if (name := canonicalize_name(wanted.name)) not in sizes:
            package = distribution(name)
            sizes[name] = sum(Path(file.locate()).stat().st_size for file in package.files)
            for needed in map(Requirement, package.requires or []):
                extras = [{"extra": extra} for extra in ("", *wanted.extras)]
                if not needed.marker or any(map(needed.marker.evaluate, extras)):
                    waiting.append(needed)
    return round(sum(sizes.values()) / 1e6)


if __name__ == "__main__":
    print(found := {"megabytes": megabytes()})
    results.update("install_size", found)
