"""An episode's files, under the same names in the app's downloads and on the command line."""

import json
from collections.abc import Mapping

from walkerlab.episode import Episode
from walkerlab.gait.measures import measure_gait
from walkerlab.runs.run import Run
from walkerlab.views import pictures
from walkerlab.views.episode_charts import Quantity, traces_file
from walkerlab.views.figure import Figure
from walkerlab.views.learning_charts import HOW_TO_READ, reward_curves
from walkerlab.views.scene import Entrant, build_scene

GIF, CSV, RECORD, GAIT = "episode.gif", "episode.csv", "episode.safetensors", "gait.json"
FIGURE_2, FIGURE_3 = "figure2-reward", "figure3-frames.png"
FIGURE_2_TITLE = "Figure 2. Reward during training"
FIGURE_4: dict[Quantity, str] = {"torque": "figure4a-torques", "angle": "figure4b-angles"}


def csv_of(episode: Episode) -> bytes:
    return str(episode.to_frame().to_csv(index=False, lineterminator="\n")).encode()


def gait_of(episode: Episode) -> bytes:
    """With the constants that it takes to work out the measures from the CSV."""
    setup = episode.setup
    constants = {
        "mass": setup.robot.mass,
        "gravity": setup.gravity,
        "leg_length": setup.robot.leg_length,
    }
    return json.dumps(measure_gait(episode).model_dump() | constants, indent=1).encode()


def figure_files(figures: Mapping[str, Figure]) -> dict[str, bytes]:
    return {
        f"{stem}.{kind}": make()
        for stem, figure in figures.items()
        for kind, make in (("svg", figure.svg), ("png", figure.png), ("pdf", figure.pdf))
    }


def episode_files(episode: Episode, name: str) -> dict[str, bytes]:
    scene = build_scene([Entrant(episode, name)])
    traces = {stem: traces_file(episode, quantity, name) for quantity, stem in FIGURE_4.items()}
    return figure_files(traces) | {
        GIF: pictures.gif(scene),
        CSV: csv_of(episode),
        GAIT: gait_of(episode),
        RECORD: episode.to_bytes(),
        FIGURE_3: pictures.strip(scene),
    }


def run_files(run: Run, episode: Episode) -> dict[str, bytes]:
    curve = reward_curves([run]).titled(FIGURE_2_TITLE, [HOW_TO_READ])
    return figure_files({FIGURE_2: curve}) | episode_files(episode, run.name)
