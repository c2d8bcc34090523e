"""Up to four walkers on one terrain: different runs, or one run's snapshots."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from walkerlab.runs.run import Run
from walkerlab.ui import cached, pickers, player
from walkerlab.ui.layout import download
from walkerlab.views import pictures, tables
from walkerlab.views.palette import RUN_COLOURS, colour_of, distinct
from walkerlab.views.scene import Entrant, build_scene

MOST = 4

Ghost = tuple[cached.Take, str, str | None]


def show(take: cached.Take, run: Run | None, runs: Sequence[Run]) -> None:
    """Without a run, `take` came from a file, and walks with the runs' best actors."""
    seed = take.episode.setup.seed
    runs = [other for other in runs if other.settings.task == take.episode.setup.task]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if run is None:
            ghosts = [(take, "Opened file", RUN_COLOURS[-1]), *_of_runs(runs, seed, MOST - 1)]
        elif _wants_snapshots():
            ghosts = _of_snapshots(run, seed)
        else:
            ghosts = _of_runs([run, *(other for other in runs if other.id != run.id)], seed, MOST)
    if not ghosts:
        st.info("Choose at least one walker.")
        return
    player.replay(cached.replay(ghosts), key="ghosts")
    entrants = [Entrant(ghost.episode, label, colour) for ghost, label, colour in ghosts]
    download("GIF", lambda: pictures.gif(build_scene(entrants)), "side-by-side.gif")
    table = tables.gaits({entrant.label: entrant.episode for entrant in entrants})
    st.dataframe(table, height="content")


def _wants_snapshots() -> bool:
    options = ["Runs", "This run's snapshots"]
    chosen = st.segmented_control(
        "Compare", options, default="Runs", required=True, key="ghosts-of", bind="query-params"
    )
    return chosen != "Runs"


def _of_runs(runs: Sequence[Run], seed: int, most: int) -> list[Ghost]:
    if not runs:
        return []
    chosen = pickers.several(runs, runs[:2], f"beside-{runs[0].id}", most)
    colours = distinct([colour_of(run) for run in chosen])
    return [
        (cached.take(run, "best", seed), run.name, colour)
        for run, colour in zip(chosen, colours, strict=True)
    ]


def _of_snapshots(run: Run, seed: int) -> list[Ghost]:
    steps = [snapshot.steps for snapshot in run.snapshots]
    # Most of the change in a gait comes early.
    places = np.array([0.1, 0.25, 0.5, 1]) * (len(steps) - 1)
    spread = sorted({steps[round(place)] for place in places if steps})
    chosen = st.multiselect(
        "Snapshots",
        steps,
        spread,
        pickers.actor_label,
        f"snapshots-{run.id}",
        max_selections=MOST,
        bind="query-params",
    )
    return [
        (cached.take(run, actor, seed), pickers.actor_label(actor), colour)
        for actor, colour in zip(sorted(chosen), RUN_COLOURS, strict=False)
    ]
