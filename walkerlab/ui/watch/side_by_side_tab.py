"""Up to four walkers on one terrain: different runs, or one run's snapshots. A panel a world."""

from collections.abc import Mapping, Sequence

import numpy as np
import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.training.parents import same_robot
from walkerlab.ui import cached, links, pickers, player
from walkerlab.ui.downloads import download
from walkerlab.views import pictures, tables
from walkerlab.views.palette import RUN_COLOURS, colour_of, distinct
from walkerlab.views.scene import Entrant, build_scenes

MOST = 4


def show(
    recording: cached.Recording, run: Run | None, actor: str | int, runs: Sequence[Run]
) -> None:
    """`recording`, from the run's actor or from a file, walks with other runs' best actors."""
    seed = recording.episode.setup.seed
    world = recording.episode.setup.world
    runs = [other for other in runs if same_robot(other, world.task)]
    runs.sort(key=lambda other: other.settings.world != world)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if run is None:
            ghosts = [
                (recording, "Opened file", RUN_COLOURS[-1]),
                *_of_runs(runs, {}, seed, MOST - 1),
            ]
        elif _wants_snapshots():
            ghosts = _of_snapshots(run, seed)
        else:
            others = [other for other in runs if other.id != run.id]
            ghosts = _of_runs([run, *others], {run.id: actor}, seed, MOST)
    if not ghosts:
        st.info("Choose at least one walker.")
        return
    player.replay(cached.replay(ghosts), key="ghosts")
    entrants = [Entrant(ghost.episode, label, colour) for ghost, label, colour in ghosts]
    download("GIF", lambda: pictures.gif(*build_scenes(entrants)), "side-by-side.gif")
    table = tables.gaits({entrant.label: entrant.episode for entrant in entrants})
    st.dataframe(table, height="content")


def _wants_snapshots() -> bool:
    kinds = {"runs": "Runs", "snapshots": "This run's snapshots"}
    return bool(links.option(st.segmented_control, "Compare", kinds, "runs", "ghosts-of") != "runs")


def _of_runs(
    runs: Sequence[Run], actors: Mapping[str, str | int], seed: int, most: int
) -> list[cached.Entry]:
    if not runs:
        return []
    chosen = pickers.several(runs, runs[:2], f"beside-{runs[0].id}", most)
    ghosts: list[cached.Entry] = []
    for run, colour in zip(chosen, distinct([colour_of(run) for run in chosen]), strict=True):
        actor = actors.get(run.id, "best")
        ghosts.append((cached.recording(run, actor, seed), pickers.walker_name(run, actor), colour))
    return ghosts


def _of_snapshots(run: Run, seed: int) -> list[cached.Entry]:
    steps = [snapshot.steps for snapshot in run.snapshots]
    # Most of the change in a gait comes early.
    places = np.array([0.1, 0.25, 0.5, 1]) * (len(steps) - 1)
    spread = sorted({steps[round(place)] for place in places if steps})
    labels = {step: pickers.actor_label(step) for step in steps}
    chosen = links.options("Snapshots", labels, spread, f"snapshots-{run.id}", max_selections=MOST)
    return [
        (cached.recording(run, actor, seed), pickers.actor_label(actor), colour)
        for actor, colour in zip(sorted(chosen), RUN_COLOURS, strict=False)
    ]
