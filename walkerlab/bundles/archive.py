"""Reading a stranger's zip file. Nothing is unpacked by the names that it gives."""

import io
import lzma
import re
import zipfile
import zlib
from pathlib import PurePosixPath
from typing import BinaryIO

from walkerlab.bundles import layout
from walkerlab.errors import LabError

# RuntimeError is how zipfile refuses a password, and its NotImplementedError a compression.
BROKEN = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    ValueError,
    OSError,
)
LEAVES_THE_FOLDER = re.compile(r"^/|^[A-Za-z]:|(^|/)\.\.(/|$)")


class Archive:
    def __init__(self, file: BinaryIO, name: str, max_mb: int) -> None:
        self.name = name
        too_large = LabError(f"{name} is over {max_mb} MB, the most that it may hold.")
        if file.seek(0, io.SEEK_END) > max_mb * layout.MB:
            raise too_large
        try:
            self.zip = zipfile.ZipFile(file)
        except BROKEN:
            raise LabError(f"{name} is not a zip file, or it is cut short or damaged.") from None
        entries = self.zip.infolist()
        if len(entries) > layout.MAX_FILES:
            raise LabError(f"{name} has over {layout.MAX_FILES:,} files, the most for a bundle.")
        if sum(entry.file_size for entry in entries) > max_mb * layout.MB:
            raise too_large
        # Some Windows tools write backslashes.
        self.entries = {entry.filename.replace("\\", "/"): entry for entry in entries}
        if escaping := next(filter(LEAVES_THE_FOLDER.search, self.entries), None):
            raise LabError(f"{name} has a path that leaves its folder: {escaping!r}.")

    def bundle_roots(self) -> list[str]:
        """Zipping an unzipped bundle again puts it in a folder, perhaps beside other bundles."""
        manifests = [p for p in self.entries if PurePosixPath(p).name == layout.MANIFEST_FILE]
        if not manifests and any(path.lower().endswith(".zip") for path in self.entries):
            raise LabError(f"{self.name} holds other zip files. Unzip it, and import those.")
        if not manifests:
            raise LabError(
                f"{self.name} is not a walkerlab bundle: it has no {layout.MANIFEST_FILE}."
            )
        return sorted(path.removesuffix(layout.MANIFEST_FILE) for path in manifests)

    def read(self, path: str) -> bytes:
        if path not in self.entries:
            raise LabError(f"{self.name} is damaged: it lacks {path}.")
        entry = self.entries[path]
        if path.endswith(".json") and entry.file_size > layout.MAX_JSON_MB * layout.MB:
            raise LabError(f"{self.name} is damaged: {path} is over {layout.MAX_JSON_MB} MB.")
        try:
            with self.zip.open(entry) as file:
                return file.read(entry.file_size + 1)  # never more than it admitted to
        except BROKEN as error:
            raise LabError(f"{self.name} is damaged: {path} cannot be read ({error}).") from None
