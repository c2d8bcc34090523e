"""A trained policy trying the new world, and the buttons that train there."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from walkerlab.episode import Episode
from walkerlab.runs.run import Run
from walkerlab.settings import Settings, World, choices
from walkerlab.training.duration import expected_seconds
from walkerlab.training.parents import settings_after
from walkerlab.ui import cached, launch, links, player
from walkerlab.ui.form_links import link_to
from walkerlab.ui.visitors import own_seed
from walkerlab.views.palette import GUIDE_COLOUR
from walkerlab.views.tables import outcome_of


def show(run: Run, world: World, terrain: int, runs: Sequence[Run]) -> Episode:
    here, standard = (cached.recording(run, "best", terrain, world=w) for w in (world, World()))
    entrants: list[cached.Entry] = [(here, f"Your world: {outcome_of(here.episode)}", None)]
    if world.alterations:
        entrants.append((standard, f"Standard: {outcome_of(standard.episode)}", GUIDE_COLOUR))
    player.preview(cached.trial(entrants), "", walks_on=False)
    with st.container(horizontal=True, vertical_alignment="center"):
        given = dict(world) | {"seed": own_seed()}
        _offer("Train here from nothing", Settings(**given), None, runs, type="primary")
        if run.settings.algo in choices("algo"):
            _offer("Train here from this policy", settings_after(run, **given), run, runs)
        if st.button("Choose the algorithm first", icon=":material/tune:", type="tertiary"):
            links.go_to("Train", **link_to(world))
    return here.episode


def _offer(
    label: str, settings: Settings, parent: Run | None, runs: Sequence[Run], **look: str
) -> None:
    seconds, start = expected_seconds(settings, runs), partial(_train, settings, parent)
    launch.timed_button(label, parent.id if parent else "", seconds, start, **look)


def _train(settings: Settings, parent: Run | None) -> None:
    launch.train([settings], parent)
    links.go_to("Train", **link_to(settings.world, parent))
