"""The commands of a course: starter files, checking code, and marking."""

import textwrap
from pathlib import Path

from walkerlab.cli.output import console, print_table, progress_bar
from walkerlab.errors import LabError
from walkerlab.runs.files import write_atomically
from walkerlab.runs.store import Folder, Store

LOCAL_APP = "http://localhost:8501/"


def homework(folder: Path, runs_dir: Folder = None) -> None:
    """Write starter files, in which you write the algorithm yourself."""
    from walkerlab.coursework.homework import write_starters

    for file, is_new in write_starters(folder).items():
        print(f"Wrote {file}" if is_new else f"Kept {file}, which was already there")
    print("Fill in the first, and test it with: walkerlab check FILE.py")


def check(file: Path, runs_dir: Folder = None) -> None:
    """Test the functions, or the agent, that your file defines. This runs the file."""
    from walkerlab.coursework.check import check_file

    faults = check_file(file)
    for name, fault in faults.items():
        print(f"{name}: wrong\n{textwrap.indent(fault, '  ')}" if fault else f"{name}: passes")
    if wrong := [name for name, fault in faults.items() if fault]:
        raise LabError(f"Not right yet: {', '.join(wrong)}.")


def mark(assignment: Path, hand_ins: Path, out: Path | None, runs_dir: Folder = None) -> None:
    """Measure an assignment's criteria for a folder or a zip of hand-ins, or for one bundle."""
    from walkerlab.coursework import marking
    from walkerlab.coursework.assignment import read_assignment
    from walkerlab.coursework.hand_ins import in_path
    from walkerlab.views.tables import as_text, spreadsheet

    task, files = read_assignment(assignment), in_path(hand_ins)
    if out and (out.is_dir() or not out.parent.is_dir()):
        raise LabError(f"--out must name a file in a folder that exists, not {out}.")
    with progress_bar() as show:
        table = marking.marks_table(
            task, marking.mark(task, files, Store(runs_dir), show), LOCAL_APP
        )
    if out:
        write_atomically(out, spreadsheet(table))
    print_table(as_text(table.iloc[:, : 4 if out else 4 + len(task.criteria)]))
    console().print(marking.ON_TRUST)
