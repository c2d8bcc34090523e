"""The starter files."""

from pathlib import Path

STARTERS = Path(__file__).with_name("starters")


def write_starters(folder: Path) -> dict[Path, bool]:
    """Each file, and whether it was written. One that is there may be somebody's work."""
    folder.mkdir(parents=True, exist_ok=True)
    written = {}
    for starter in sorted(STARTERS.glob("*.py.txt")):
        file = folder / starter.stem
        written[file] = not file.exists()
        if written[file]:
            file.write_bytes(starter.read_bytes())
    return written
