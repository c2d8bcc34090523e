"""An episode's files, under the same names in the app's downloads and on the command line."""

from collections.abc import Mapping

from walkerlab.episode import Episode
from walkerlab.runs.run import Run
from walkerlab.views import pictures
from walkerlab.views.episode_charts import Quantity, joint_traces
from walkerlab.views.figure import Figure
from walkerlab.views.learning_charts import reward_curves
from walkerlab.views.scene import Entrant, build_scene

GIF, CSV, RECORD = "episode.gif", "episode.csv", "episode.safetensors"
FIGURE_2, FIGURE_3 = "figure2-reward", "figure3-frames.png"
FIGURE_4: dict[Quantity, str] = {"torque": "figure4a-torques", "angle": "figure4b-angles"}


def csv_of(episode: Episode) -> bytes:
    return str(episode.to_frame().to_csv(index=False, lineterminator="\n")).encode()


def figure_files(figures: Mapping[str, Figure]) -> dict[str, bytes]:
    return {
        f"{stem}.{kind}": make()
        for stem, figure in figures.items()
        for kind, make in (("svg", figure.svg), ("png", figure.png))
    }


def episode_files(episode: Episode) -> dict[str, bytes]:
    scene = build_scene([Entrant(episode)])
    traces = {stem: joint_traces(episode, quantity) for quantity, stem in FIGURE_4.items()}
    return figure_files(traces) | {
        GIF: pictures.gif(scene),
        CSV: csv_of(episode),
        RECORD: episode.to_bytes(),
        FIGURE_3: pictures.strip(scene),
    }


def run_files(run: Run, episode: Episode) -> dict[str, bytes]:
    return figure_files({FIGURE_2: reward_curves([run])}) | episode_files(episode)
