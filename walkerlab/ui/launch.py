"""The buttons that start training."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st

from walkerlab.presets.paper import PAPER_NOISE_LEVELS
from walkerlab.runs.run import Run
from walkerlab.runs.store import Store
from walkerlab.settings import Settings
from walkerlab.studies.conduct import lacking_runs, seconds_needed
from walkerlab.studies.shelf import place_of
from walkerlab.studies.study import Source, Study
from walkerlab.training.duration import expected_seconds, in_words, too_short_to_learn
from walkerlab.training.start import check_machine
from walkerlab.ui import actions, cached, links, pickers
from walkerlab.ui.layout import errors_shown, plain
from walkerlab.ui.visitors import visitor

ASK_FIRST_SECONDS = 300
STUDY_TABS: dict[Source | None, str] = {
    "paper": "The paper",
    "cheetah": "The cheetah",
    None: "Sweeps",
}


def buttons(settings: Settings, parent: Run | None, earlier: Sequence[Run]) -> None:
    def offer(label: str, batch: list[Settings], **look: Any) -> None:
        seconds = sum(expected_seconds(settings, earlier) for settings in batch)
        timed_button(label, "", seconds, partial(train, batch, parent), width="stretch", **look)

    if warning := too_short_to_learn(settings):
        st.warning(warning)
    offer("Train", [settings], type="primary")
    if settings.uses("noise_schedule"):
        trio = [settings.changed(noise_std=x, noise_schedule="fixed") for x in PAPER_NOISE_LEVELS]
        meaning = (
            "Trains three runs, with the noise fixed at 0.25, 0.50 and 0.75. "
            "All other settings are as you have set them."
        )
        offer("Three noise levels", trio, icon=":material/science:", help=meaning)


def study_button(label: str, study: Study, every_run: Sequence[Run]) -> None:
    """Starts the study, or goes on with it, and then shows it."""
    for group in study.groups:
        check_machine(group.resolved())
        if warning := too_short_to_learn(group.resolved()):
            st.warning(plain(f"{group.label}: {warning}"))
    runs, start = place_of(Store(), study).runs(every_run), partial(_study, study)
    # One button, whatever the study: a value typed just before the click may have changed its id.
    if lacking_runs(study, runs):
        timed_button(label, "study", seconds_needed(study, runs), start, type="primary")
    elif actions.button(f"{label} · all its runs are here", "study", icon=":material/play_arrow:"):
        start()
        st.rerun()


def timed_button(
    label: str, target: str, seconds: float, start: Callable[[], object], **look: Any
) -> None:
    """Says how long it will take, and asks first if that is long."""
    look.setdefault("icon", ":material/play_arrow:")
    if not actions.button(f"{label} · about {in_words(seconds)}", target, **look):
        return
    if seconds > ASK_FIRST_SECONDS:
        question = (
            f"It will take about **{in_words(seconds)}**, and later runs may wait for it. "
            "You can stop it at any time and resume it later."
        )
        actions.confirm("This will take a long time", question, "Start anyway", "Not now", start)
    else:
        with errors_shown():
            start()
            st.rerun()


def train(batch: list[Settings], parent: Run | None) -> None:
    runs = cached.queue().train(Store(), batch, visitor(), parent)
    if len(runs) > 1:
        pickers.go_to_compare(runs)


def _study(study: Study) -> None:
    stored = cached.queue().study(Store(), study, visitor())
    links.choose(kind=STUDY_TABS[study.source], **{study.source or "sweep": stored.id})
