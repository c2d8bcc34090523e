"""Choosing runs, an actor and a terrain."""

from collections.abc import Sequence

import streamlit as st

from walkerlab.evaluation.playing import MAX_TERRAIN
from walkerlab.lessons.glossary import GLOSSARY
from walkerlab.runs.run import Run
from walkerlab.ui import links
from walkerlab.ui.visitors import visitor
from walkerlab.views.learning_charts import AXES, labels_of

MOST_COMPARED = 150


def offered(runs: Sequence[Run]) -> dict[str, str]:
    return {run.id: label for run, label in zip(runs, labels_of(runs), strict=True)}


def run(runs: Sequence[Run], label: str = "Run", key: str = "run") -> Run:
    runs = own_first(runs)
    chosen = links.option(st.selectbox, label, offered(runs), runs[0].id, key, True, width=300)
    return next(run for run in runs if run.id == chosen)


def several(runs: Sequence[Run], default: Sequence[Run], key: str, most: int) -> list[Run]:
    by_id = {run.id: run for run in runs}
    ids = links.options(
        "Runs", offered(runs), [run.id for run in default], key, max_selections=most
    )
    return [by_id[chosen] for chosen in ids]


def own_first(runs: Sequence[Run]) -> list[Run]:
    """A visitor's own runs, then the examples, then everybody else's. The host owns them all."""
    who = visitor()

    def place(run: Run) -> int:
        if run.is_example:
            return 3 if run.is_in_shipped_study else 1
        return 0 if who.may_change(run.identity.owner) else 2

    return sorted(runs, key=place)


def actor(run: Run) -> str | int:
    actors: list[str | int] = ["best", "latest", *(shot.steps for shot in run.snapshots)]
    labels = {actor: actor_label(actor) for actor in actors}
    chosen: str | int = links.option(
        st.selectbox, "Actor", labels, "best", f"actor-{run.id}", width=210, help=GLOSSARY["Actor"]
    )
    return chosen


def actor_label(actor: str | int) -> str:
    return actor.capitalize() if isinstance(actor, str) else f"After {actor:,} steps"


def walker_name(run: Run, actor: str | int) -> str:
    return run.name if actor == "best" else f"{run.name}, {actor_label(actor).lower()}"


def terrain() -> int:
    meaning = GLOSSARY["Terrain"]
    return links.whole_number("Terrain", 0, MAX_TERRAIN, 0, "terrain", help=meaning, width=150)


def axis(default: str, key: str) -> str:
    axes = {name: name.capitalize() for name in AXES}
    return str(links.option(st.segmented_control, "Horizontal axis", axes, default, key))


def go_to_train(parent: Run) -> None:
    links.go_to("Train", task=parent.settings.task, algo=parent.settings.algo, parent=parent.id)


def go_to_watch(run: Run) -> None:
    links.go_to("Watch", run=run.id)


def go_to_compare(runs: Sequence[Run]) -> None:
    links.go_to("Compare", runs=[run.id for run in runs[:MOST_COMPARED]])
