"""Train and ship the sample hand-ins: `python checkpoints/make_hand_ins.py`."""

import shutil
import tempfile
from pathlib import Path

import walkerlab
from walkerlab.bundles.packing import pack_run
from walkerlab.coursework.assignment import shipped_assignments
from walkerlab.paths import ASSIGNMENTS
from walkerlab.presets import goals
from walkerlab.runs.store import Store

BROKEN = (ASSIGNMENTS / "fix-gae.py").read_text("utf-8")
MENDED = BROKEN.replace("-advantage", "advantage").replace("decay *", "decay * (1 - ended[t]) *")


def ship(assignment: str, samples: dict[str, dict | str], folder: Path) -> None:
    """A sample is a student's settings, or the name of an example that they hand in as theirs."""
    shutil.rmtree(ASSIGNMENTS / assignment, ignore_errors=True)
    (ASSIGNMENTS / assignment).mkdir()
    for student, sample in samples.items():
        if isinstance(sample, str):
            run = Store(folder).find(sample)
        else:
            given = shipped_assignments()[assignment].given_to(student, sample)
            run = walkerlab.train(walkerlab.Settings(**given, evaluations=3), runs_dir=folder)
        file = ASSIGNMENTS / assignment / f"{student.lower().replace(' ', '-')}.zip"
        file.write_bytes(pack_run(run, student, report=False))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (mended := folder / "gae.py").write_text(
            '"""Mended."""\n' + MENDED.partition("\n")[2], "utf-8"
        )
        walkers = {"Sample A": {"reward": goals.walk_at(1.5)}, "Sample B": {"steps": 150_000}}
        ship("make-it-walk", walkers | {"Sample C": "walker-stroll"}, folder)
        broken = {"code": ASSIGNMENTS / "fix-gae.py", "steps": 50_000}
        ship("fix-gae", {"Sample A": {"code": mended}, "Sample B": broken}, folder)
