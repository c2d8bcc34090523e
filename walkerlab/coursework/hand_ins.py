"""Finding the hand-ins in a folder or a zip, as a course site delivers them."""

import io
import zipfile
from collections.abc import Callable, Iterator, Mapping
from functools import partial
from pathlib import Path, PurePosixPath
from typing import BinaryIO

from walkerlab.bundles import layout
from walkerlab.bundles.archive import Archive
from walkerlab.errors import LabError

MAX_MB, MAX_HAND_INS = 2000, 500
CLUTTER = ("__MACOSX", "Thumbs.db", "desktop.ini", "index.html")  # which sites and systems add

Readers = Mapping[str, Callable[[], bytes]]  # by each file's path


def in_path(path: Path) -> Readers:
    if not path.is_dir():
        return in_zip(io.BytesIO(_read(path, MAX_MB)), path.name)
    files = (file for file in sorted(path.rglob("*")) if file.is_file())
    readers = {f.relative_to(path).as_posix(): partial(_read, f, layout.MAX_MB) for f in files}
    return _gathered(readers, path.name)


def in_zip(file: BinaryIO, name: str) -> Readers:
    archive = Archive(file, name, MAX_MB)
    paths = (path for path in sorted(archive.entries) if not path.endswith("/"))
    return _gathered({path: partial(archive.read, path) for path in paths}, name)


def _read(path: Path, max_mb: int) -> bytes:
    if path.stat().st_size > max_mb * layout.MB:
        raise LabError(f"{path.name} is over {max_mb} MB.")
    return path.read_bytes()


def _gathered(readers: Readers, name: str) -> Readers:
    """Each file is a hand-in, except that an unzipped bundle's files are one together."""
    files = {
        path: read for path, read in readers.items() if not any(map(_is_clutter, path.split("/")))
    }
    found: dict[str, Callable[[], bytes]] = {}
    for root in _bundle_roots(files):
        inside = {path: files.pop(path) for path in list(files) if path.startswith(root)}
        found[root.rstrip("/") or name] = partial(_zipped, inside)
    if not 0 < len(found := found | files) <= MAX_HAND_INS:
        raise LabError(f"{name} must hold from 1 to {MAX_HAND_INS} hand-ins, not {len(found)}.")
    return found


def _is_clutter(name: str) -> bool:
    return name.startswith(".") or name in CLUTTER


def _bundle_roots(files: Readers) -> Iterator[str]:
    manifests = [path for path in files if PurePosixPath(path).name == layout.MANIFEST_FILE]
    deepest_first = sorted(manifests, key=len, reverse=True)
    return (path.removesuffix(layout.MANIFEST_FILE) for path in deepest_first)


def _zipped(files: Readers) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for path, read in files.items():
            zipped.writestr(path, read())
    return archive.getvalue()
