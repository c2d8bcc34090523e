"""Which code may run: only what this folder's owner has named by its path.

A source can also arrive inside a run, a study or a bundle. That is only ever shown.
"""

from pathlib import Path

from walkerlab.errors import LabError
from walkerlab.runs.files import write_atomically
from walkerlab.settings.code import READ_HERE, code_id


def permit(source: str, runs_folder: Path) -> None:
    """Keep a copy of code that was just read from its path, or refuse any other that has none."""
    if source in READ_HERE and not _copy(source, runs_folder):
        file = (runs_folder / "code" / code_id(source) / READ_HERE[source]).with_suffix(".py")
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, source.encode())
    if source:
        permitted_file(source, runs_folder)


def permitted_file(source: str, runs_folder: Path) -> Path:
    if not (file := _copy(source, runs_folder)):
        raise LabError(
            "This has code that came from elsewhere, which the lab never runs. To run it, read it, "
            "save it as a file, and give that file's path."
        )
    return file


def _copy(source: str, runs_folder: Path) -> Path | None:
    return next((runs_folder / "code" / code_id(source)).glob("*.py"), None)
