"""Writing a file so that a reader, or a crash, sees either the old one or the new."""

import os
import time
import uuid
from pathlib import Path

from pydantic import BaseModel

REPLACE_PATIENCE = 5.0  # seconds


def write_atomically(path: Path, data: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        move(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def write_record(path: Path, record: BaseModel) -> None:
    write_atomically(path, encoded(record))


def encoded(record: BaseModel) -> bytes:
    return record.model_dump_json(indent=1).encode() + b"\n"


def move(source: Path, target: Path) -> None:
    """Windows refuses to move or replace a file while a reader has it open."""
    deadline = time.monotonic() + REPLACE_PATIENCE
    while True:
        try:
            source.replace(target)
            return
        except PermissionError:
            if time.monotonic() > deadline:
                raise
            time.sleep(0.02)
