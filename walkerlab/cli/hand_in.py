"""The commands that export, import and rank bundles."""

from pathlib import Path
from typing import Any

from walkerlab.cli.output import print_table, progress_bar
from walkerlab.errors import LabError, explained
from walkerlab.runs.files import write_atomically
from walkerlab.runs.store import Folder, Store


def export(run: str, out: Path, is_study: bool, runs_dir: Folder = None, **told: Any) -> None:
    """Write a run or a study as one zip with a report, or a run's policy as ONNX."""
    from walkerlab.bundles.packing import pack_run, pack_study
    from walkerlab.exchange.onnx_export import onnx_bytes
    from walkerlab.studies.shelf import find_study

    store = Store(runs_dir)
    if out.is_dir():
        raise LabError(f"--out must name a file, and {out} is a folder.")
    study = find_study(store, run)
    if is_study and not study:
        raise LabError(f"No study is called {run!r} in {store.folder}.")
    if out.suffix.lower() == ".onnx":
        data = onnx_bytes(store.find(run).policy())
    elif study and (is_study or run not in {other.name for other in store.runs()}):
        if told.pop("predicted"):
            raise LabError("--predicted is for a run. A study keeps the prediction made before it.")
        data = pack_study(study, store, **told)
    else:
        data = pack_run(store.find(run), **told)
    out.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(out, data)
    print(f"Wrote {out} ({len(data) / 2**20:.1f} MB).")


def import_bundles(files: list[Path], runs_dir: Folder = None) -> None:
    """Add the runs and studies in zip files to yours. A refused file does not stop the rest."""
    from walkerlab.bundles.unpacking import import_file

    refusals = []
    for file in (file for given in files for file in _zips_in(given)):
        try:
            print(import_file(file, Store(runs_dir)))
        except (LabError, OSError) as error:
            refusals.append(explained(error))
    if refusals:
        raise LabError("\n".join(refusals))


def _zips_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if zips := sorted(path.glob("*.[zZ][iI][pP]")):
        return zips
    raise LabError(f"{path} holds no zip file. If it is an unzipped bundle, zip it again.")


def leaderboard(task: str, everyone: bool, out: Path | None, runs_dir: Folder = None) -> None:
    """Score the imported policies on the same terrains, and rank them."""
    from walkerlab.bundles import leaderboard as board
    from walkerlab.views.tables import spreadsheet

    store = Store(runs_dir)
    if not (runs := board.entrants(store.runs(), task, imported_only=not everyone)):
        raise LabError(f"No {task} run has been imported. --all ranks your own runs too.")
    with progress_bar() as show:
        problems = board.rescore(runs, store, show)
    print_table(table := board.ranking(runs, store))
    if out:
        write_atomically(out, spreadsheet(table))
    if problems:
        raise LabError("\n".join(problems))
