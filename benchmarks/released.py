"""Release 0.3.0, which holds the peers. Its source is taken from this repository's history."""

import atexit
import io
import shutil
import subprocess
import tarfile
import tempfile
from functools import cache

from walkerlab.paths import HOME

COMMIT = "2ed3b47"


@cache
def released() -> str:
    """A folder that holds it. Python started there, or with it as PYTHONPATH, imports it."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    source = subprocess.check_output(["git", "archive", COMMIT], cwd=HOME)
    with tarfile.open(fileobj=io.BytesIO(source)) as archive:
        archive.extractall(folder, filter="data")
    return folder
