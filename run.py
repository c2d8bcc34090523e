"""Set walkerlab up in .venv if that has not been done, and open it: `python run.py`.

It needs only Python itself, and even an old one can run it far enough to be told so.
"""

import hashlib
import os
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

SUPPORTED = ((3, 11), (3, 12), (3, 13))  # the Pythons for which Box2D has a wheel
HOME = Path(__file__).resolve().parent
VENV = HOME / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def set_up(requirements: str) -> None:
    files = ("pyproject.toml", "requirements.txt", requirements)
    wanted = hashlib.sha256(b"".join((HOME / name).read_bytes() for name in files)).hexdigest()
    mark = VENV / ("installed-" + requirements)
    if mark.exists() and mark.read_text() == wanted:
        return
    is_new = not VENV.exists()
    if not PYTHON.exists() and sys.version_info[:2] not in SUPPORTED:
        sys.exit(
            f"walkerlab needs Python 3.11, 3.12 or 3.13, and this is {sys.version.split()[0]}. "
            "Name one of those, as in `make run PYTHON=python3.13` or `py -3.13 run.py`."
        )
    try:
        if not PYTHON.exists():
            subprocess.check_call([sys.executable, "-m", "venv", str(VENV)])
        subprocess.check_call([str(PYTHON), "-m", "pip", "install", "-r", requirements], cwd=HOME)
    except (subprocess.CalledProcessError, KeyboardInterrupt):
        if is_new:
            shutil.rmtree(VENV, ignore_errors=True)
        sys.exit("walkerlab could not be installed. The reason is above.")
    mark.write_text(wanted)


if __name__ == "__main__":
    if sys.argv[1:] == ["--only-set-up-tests"]:
        set_up("requirements-dev.txt")
    else:
        set_up("requirements.txt")
        server = subprocess.Popen([str(PYTHON), "-m", "walkerlab", "app", *sys.argv[1:]], cwd=HOME)
        while server.returncode is None:
            with suppress(KeyboardInterrupt):  # the server has Ctrl+C too, and needs time to save
                server.wait()
        sys.exit(server.returncode)
