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

OLDEST_PYTHON = (3, 13)
HOME = Path(__file__).resolve().parent
VENV = HOME / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def install(*arguments: str) -> None:
    # Box2D's build looks for swig on the PATH.
    path = os.pathsep.join([str(PYTHON.parent), *os.get_exec_path()])
    command = [str(PYTHON), "-m", "pip", "install", *arguments]
    subprocess.check_call(command, cwd=HOME, env=dict(os.environ, PATH=path))


def compile_box2d() -> None:
    """It has no wheel after Python 3.13, and pip's isolated build would hide swig from it."""
    install("swig", "setuptools")
    try:
        install("--no-build-isolation", "box2d-py==2.3.8")
    except subprocess.CalledProcessError:
        print(
            "Box2D could not be compiled. Install a C++ compiler, or use Python 3.13, which "
            "needs none: `make run PYTHON=python3.13` or `py -3.13 run.py`."
        )
        raise


def python_of_venv() -> "tuple[int, ...]":
    said = subprocess.check_output([str(PYTHON), "-c", "import sys; print(*sys.version_info[:2])"])
    return tuple(map(int, said.split()))


def set_up(requirements: str) -> None:
    files = ("pyproject.toml", "requirements.txt", requirements)
    wanted = hashlib.sha256(b"".join((HOME / name).read_bytes() for name in files)).hexdigest()
    mark = VENV / ("installed-" + requirements)
    if mark.exists() and mark.read_text() == wanted:
        return
    is_new = not VENV.exists()
    python = python_of_venv() if PYTHON.exists() else sys.version_info[:2]
    if python < OLDEST_PYTHON:
        sys.exit(
            f"walkerlab needs Python 3.13 or later, and this is {python[0]}.{python[1]}. "
            + ("" if is_new else "Delete the folder .venv. ")
            + "Name a newer one, as in `make run PYTHON=python3.15` or `py -3.15 run.py`."
        )
    try:
        if not PYTHON.exists():
            subprocess.check_call([sys.executable, "-m", "venv", str(VENV)])
        if python >= (3, 14):
            compile_box2d()
        install("-r", requirements)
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
