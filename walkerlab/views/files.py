"""An episode's files, under the same names in the app's downloads and on the command line."""

from collections.abc import Callable
from pathlib import Path

from walkerlab.episode import Episode
from walkerlab.runs.run import Run
from walkerlab.views import pictures
from walkerlab.views.episode_charts import joint_traces
from walkerlab.views.learning_charts import reward_curves
from walkerlab.views.scene import Entrant, build_scene

GIF, CSV, RECORD = "episode.gif", "episode.csv", "episode.safetensors"
FIGURE_2, FIGURE_3 = "figure2-reward", "figure3-frames.png"
FIGURE_4 = {"torque": "figure4a-torques", "angle": "figure4b-angles"}


def csv_of(episode: Episode) -> bytes:
    return str(episode.to_frame().to_csv(index=False, lineterminator="\n")).encode()


def write_episode_files(run: Run, episode: Episode, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    scene = build_scene([Entrant(episode)])
    files: dict[str, Callable[[], bytes]] = {
        GIF: lambda: pictures.gif(scene),
        CSV: lambda: csv_of(episode),
        RECORD: episode.to_bytes,
        FIGURE_3: lambda: pictures.strip(scene),
    }
    for stem, figure in {
        FIGURE_2: reward_curves([run]),
        FIGURE_4["torque"]: joint_traces(episode, "torque"),
        FIGURE_4["angle"]: joint_traces(episode, "angle"),
    }.items():
        files |= {f"{stem}.svg": figure.svg, f"{stem}.png": figure.png}
    for name, make in files.items():
        (folder / name).write_bytes(make())
