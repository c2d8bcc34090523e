"""Release 0.3.0, which holds the peers. Its source is taken from this repository's history."""

import atexit
import io
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache
from pathlib import Path

from walkerlab.paths import HOME
from walkerlab.runs.store import BOX2D

COMMIT = "2ed3b47"


@cache
def released() -> str:
    """A folder that holds it. Python started there, or with it as PYTHONPATH, imports it."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    source = subprocess.check_output(["git", "archive", COMMIT], cwd=HOME)
    with tarfile.open(fileobj=io.BytesIO(source)) as archive:
        archive.extractall(folder, filter="data")
    # It records the version of Box2D, whose package has another name after Python 3.13.
    store = Path(folder, "walkerlab", "runs", "store.py")
    store.write_text(store.read_text().replace('"box2d"', repr(BOX2D)))
    return folder
