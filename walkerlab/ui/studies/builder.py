"""Making a sweep from widgets, or from a study file."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from walkerlab.presets import goals
from walkerlab.presets.paper import PAPER_NOISE_LEVELS
from walkerlab.runs.names import MAX_NAME_LENGTH, slug
from walkerlab.runs.run import Run
from walkerlab.settings import ABOUT, BUDGETS, Settings, allowed, choices, value_type
from walkerlab.studies.study import MAX_RUNS
from walkerlab.studies.sweep import SWEEPABLE, as_toml, parse_sweep, typed
from walkerlab.ui import launch, links
from walkerlab.ui.downloads import download
from walkerlab.ui.layout import errors_shown, plain
from walkerlab.ui.setting_widgets import USUAL_BUDGETS, widget

SETTINGS = [name for name in ABOUT if name not in ("seed", "code")]
OF_THE_PRESET = ("task", "algo", "preset")
USUAL_VALUES: dict[str, tuple[Any, ...]] = {
    "noise_std": PAPER_NOISE_LEVELS,
    "gravity": (1.62, 3.71, 10),
    "leg_length": (1.6, 2.27, 3),
    "reward": (goals.HOP, goals.SMOOTH),
}


def show(every_run: Sequence[Run]) -> None:
    form, outcome = st.columns([3, 2], gap="large")
    with form:
        name, data = _from_widgets()
        if file := st.file_uploader("Or open a study file", max_upload_size=1):
            name, data = file.name, file.getvalue()
    with outcome, errors_shown():
        study = parse_sweep(data, name)
        st.markdown(
            f"**{plain(study.name)}**: {len(study.groups)} settings × "
            f"{len(study.groups[0].seeds)} seeds. Runs that you already have are reused."
        )
        launch.study_button("Start", study, every_run)
        st.code(data.decode("utf-8-sig"), "toml", wrap_lines=True)
        download("Study file", data, f"{slug(study.name)}.toml")


def _from_widgets() -> tuple[str, bytes]:
    names = dict(zip(SETTINGS, SETTINGS, strict=True))
    varied = links.options("Vary", names | {"leg_length": "leg_length"}, ["noise_std"], "vary")
    vary = {name: _values(name) for name in varied}
    with st.container(horizontal=True):
        count = links.whole_number("Seeds", 1, MAX_RUNS, 3, "seeds")
        first = links.whole_number("First seed", 0, 10**9, 1, "first-seed")
        name = links.text("Name", "sweep", "sweep-name", max_chars=MAX_NAME_LENGTH)
    held = links.options("Set for every run", names, ["algo", "steps", "noise_schedule"], "hold")
    if set(varied) & set(BUDGETS):  # a run has one budget
        held = [name for name in held if name not in BUDGETS]
    base: dict[str, Any] = {}
    with st.grid(3, min_column_width=160):
        for setting in sorted(set(held) - set(varied), key=SETTINGS.index):
            preset = Settings(**{key: base[key] for key in OF_THE_PRESET if key in base})
            # Noise that is held still is the fair test of its size, so that is offered first.
            preset = preset.model_copy(update={"noise_schedule": "fixed"})
            if (value := widget(preset, setting, f"hold-{setting}")) is not None:
                base[setting] = value
    return "The study", as_toml(name, range(first, first + count), base, vary).encode()


def _values(name: str) -> list[Any]:
    about, usual = SWEEPABLE[name], USUAL_VALUES.get(name) or _one_of_each(name)
    # A formula may have commas of its own.
    mark, between = ("|", "|") if name == "reward" else (",", "commas")
    text = links.text(
        f"{about.label}: its values, with {between} between",
        f"{mark} ".join(map(str, usual)),
        key=f"vary-{name}",
        help=f"{about.help} Each is {allowed(name)}." if name in ABOUT else about.help,
    )
    return [typed(value) for value in text.split(mark) if value.strip()]


def _one_of_each(name: str) -> tuple[Any, ...]:
    if value_type(name) is bool:
        return "false", "true"
    return choices(name) or (USUAL_BUDGETS.get(name, Settings().used().get(name, "")),)
