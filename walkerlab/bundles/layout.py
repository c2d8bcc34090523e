"""What a bundle holds, and its limits. See docs/bundles.md."""

from typing import Literal

from pydantic import BaseModel, Field

from walkerlab.studies.study import MAX_RUNS

FORMAT = 1
MANIFEST_FILE, REPORT_FILE = "bundle.json", "report.html"
MAX_MB, MAX_JSON_MB, MAX_FILES = 200, 10, 20_000
MB = 2**20


class Manifest(BaseModel):
    format: int = FORMAT
    made_by: Literal["walkerlab"]
    kind: Literal["run", "study"]
    runs: int = Field(ge=1, le=MAX_RUNS)


def run_folder(index: int) -> str:
    """Numbered, as zip tools disagree on how to store a name in another script."""
    return f"runs/{index + 1}/"
