"""The Train page's form: a few settings in front, and the rest under Advanced."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from walkerlab.errors import SettingsError
from walkerlab.lessons.glossary import GLOSSARY
from walkerlab.presets import PRESETS
from walkerlab.presets.additions import ADDITIONS, among
from walkerlab.presets.paper import STATED_IN_PAPER
from walkerlab.runs.run import Run
from walkerlab.settings import ABOUT, BUDGETS, Settings, World, choices
from walkerlab.settings.code import AGENT, code_label, defined_in, read_code
from walkerlab.training.parents import refuse_misfit, same_robot, settings_after
from walkerlab.training.start import check_machine
from walkerlab.ui import links, pickers
from walkerlab.ui.form_links import OF_THE_WORLD, key_of, preset_key
from walkerlab.ui.gate import is_shared
from walkerlab.ui.layout import plain
from walkerlab.ui.setting_widgets import budget, choice, in_labels, widget
from walkerlab.ui.visitors import own_seed

UP_FRONT = ("code", "task", "algo", "preset", "seed", "noise_std", "noise_schedule", *BUDGETS)
OF_THE_LEARNER = [name for name in ABOUT if name not in (*UP_FRONT, *OF_THE_WORLD)]
PRESET_HELP = {
    "quick": "Tuned for speed.",
    "best": "Tuned for the highest score. It takes longer.",
    "textbook": "The published algorithm, with none of our additions. It is slow.",
    "paper": "The large network and 5000 episodes of the paper that the Studies page repeats. "
    "PPO takes from half an hour to an hour, and DDPG about a day.",
}
PRESET_LABELS = {"quick": "Quick", "best": "Best", "textbook": "Textbook", "paper": "Bingol 2022"}

Places = dict[str, DeltaGenerator]  # under each setting's widget


def settings_form(
    front: DeltaGenerator, advanced: DeltaGenerator, is_open: bool, runs: Sequence[Run]
) -> tuple[Settings, Run | None]:
    """Settings that this machine can train, and the parent. `is_open` is of `advanced`."""
    with front:
        task = choice("task", choices("task"), "walker", "task", help=GLOSSARY["Task"])
        algo = choice("algo", choices("algo"), "ppo", "algo", str.upper, help=GLOSSARY["Algorithm"])
        additions_place, noise_place = st.container(), st.container(gap="xsmall")
        left, right = st.columns([3, 2], gap="xsmall")
        presets = [name for name, by_algo in PRESETS[task].items() if algo in by_algo]
        with left:
            labels = {name: PRESET_LABELS[name] for name in presets}
            key = preset_key(task, algo)
            preset = links.option(
                st.selectbox, "Preset", labels, "quick", key, help=_presets_help(task)
            )
        with advanced:
            parent = _parent(runs, task)
        with right:
            seed = links.number("Seed", own_seed(), "seed", help=GLOSSARY["Seed"])
    chosen, places = {"task": task, "algo": algo, "preset": preset}, Places()
    resolve: Callable[..., Settings] = partial(settings_after, parent) if parent else Settings
    # Sixty widgets would be most of the work of every click, so they are drawn only when seen.
    fields = partial(_fields, places=places if is_open else None)
    of_learner, of_world = advanced.container(), advanced.container()
    try:
        with of_learner:
            chosen |= _own_code()
        if AGENT in defined_in(chosen.get("code", "")):
            del chosen["algo"], chosen["preset"]
        with of_world:  # first, as the world decides what else has an effect
            chosen |= fields(resolve(**chosen), OF_THE_WORLD, {})
        base = resolve(**chosen)
        with front:
            if parent or preset != "quick":
                st.caption(
                    f"Starts from **{plain(parent.name)}**." if parent else PRESET_HELP[preset]
                )
            _world_note(base.world)
        with noise_place:
            values = {"seed": seed} | _noise(base)
        with of_learner:
            values |= _budget(base, places) | fields(base, OF_THE_LEARNER, values)
        check_machine(settings := Settings(**chosen, **values))
        if parent:
            refuse_misfit(parent, settings)
    except SettingsError as error:
        for name in places.keys() & error.settings:
            places[name].error(plain(in_labels(error)))
        raise SettingsError(in_labels(error)) from None
    with additions_place:
        _additions_note(settings)
    if settings.uses("final_noise_share"):
        last = settings.noise_std * settings.final_noise_share
        noise_place.caption(f"The noise shrinks in training: {settings.noise_std:.2f} → {last:.2f}")
    return settings, parent


def _own_code() -> dict[str, str]:
    """The path is never in the link, and the file is read afresh each time that the page is."""
    if is_shared():
        return {}
    meaning = (
        "The path of a Python file on this machine. `walkerlab homework` writes starter files."
    )
    path = st.text_input(
        "Your own code", key="code path", help=meaning, width=460, persist_state="session"
    )
    # Windows puts quotes around a path that is copied.
    return {"code": read_code(path)} if (path := path.strip().strip('"')) else {}


def _world_note(world: World) -> None:
    if world.alterations:
        st.markdown(f":red-badge[Altered] {plain(world.alterations)}")
        keys = [f"world-{name}" for name in OF_THE_WORLD]
        st.button(
            "Back to the standard", size="small", on_click=links.forget, args=[*keys, "parent"]
        )


def _presets_help(task: str) -> str:
    return "\n".join(
        f"- **{PRESET_LABELS[name]}** ({', '.join(algos).upper()}). {PRESET_HELP[name]}"
        for name, algos in PRESETS[task].items()
    )


def _additions_note(settings: Settings) -> None:
    if settings.code:
        defined = ", ".join(sorted(defined_in(settings.code)))
        st.markdown(f":violet-badge[Your code] {plain(defined)}, {code_label(settings.code)}")
    added = list(among(ADDITIONS, settings.used()))
    shown = ", ".join(added[:2])
    if len(added) > 2:
        shown += f" and {len(added) - 2} more"
    st.caption(
        f"Adds {shown or 'nothing'}. Paid {plain(settings.paid)}.",
        help=f"Added to the published algorithm: {', '.join(added) or 'nothing'}. "
        "**Advanced** has their settings. Curves and scores always show the task's own reward.",
    )


def _parent(runs: Sequence[Run], task: str) -> Run | None:
    fitting = [
        run
        for run in pickers.own_first(runs)
        if run.has_actor and same_robot(run, task) and not run.is_in_shipped_study
        if run.settings.algo in choices("algo")
    ]
    offered = {"": "New weights"} | pickers.offered(fitting)
    meaning = "Begin with this run's best actor. The new run's times include this run's."
    chosen = links.option(
        st.selectbox, "Start from", offered, "", "parent", help=meaning, width=460
    )
    return next((run for run in fitting if run.id == chosen), None)


def _noise(base: Settings) -> dict[str, Any]:
    if not base.uses("noise_std"):
        st.info("SAC tunes its own noise, so there is none to choose. Compare plots it.")
        return {}
    size, key = ABOUT["noise_std"], key_of(base, "noise_std")
    assert size.low and size.high
    std = links.slider(
        size.label, size.low, size.high, base.noise_std, key, step=0.01, help=size.help
    )
    if not base.uses("noise_schedule"):
        return {"noise_std": std}
    schedules = [
        name for name in choices("noise_schedule") if name != "learned" or base.algo == "ppo"
    ]
    key, meaning = key_of(base, "noise_schedule"), ABOUT["noise_schedule"].help
    chosen = choice("noise_schedule", schedules, base.noise_schedule, key, help=meaning)
    return {"noise_std": std, "noise_schedule": chosen}


def _budget(base: Settings, places: Places) -> dict[str, Any]:
    st.subheader("Budget")
    with st.container(horizontal=True, width=460):
        ((unit, amount),) = budget(*base.limit, key=key_of(base, "budget")).items()
    places[unit] = _explain(base, unit, amount)
    return {unit: amount}


def _explain(base: Settings, name: str, value: Any) -> DeltaGenerator:
    place = st.container(gap="xsmall")
    place.caption(f"{_marks(base, name, value)} {ABOUT[name].help}")
    return place


def _fields(
    base: Settings, offered: list[str], chosen: dict[str, Any], places: Places | None
) -> dict[str, Any]:
    """The values of those that have an effect. Without `places`, they are not drawn."""
    values: dict[str, Any] = {}
    grids: dict[str, Any] = {}
    for name in offered:
        if not base.model_copy(update=chosen | values).could_use(name):
            continue
        if places is None:
            with links.undrawn():
                values[name] = widget(base, name, key_of(base, name))
            continue
        if (group := ABOUT[name].group) not in grids:
            st.subheader(group)
            grids[group] = st.grid(4, min_column_width=220)
        with grids[group].cell(), st.container(gap="xsmall"):
            values[name] = widget(base, name, key_of(base, name))
            places[name] = _explain(base, name, values[name])
    return values


def _marks(base: Settings, name: str, value: Any) -> str:
    if value != getattr(base, name):
        return ":orange-badge[changed]"
    if base.preset != "paper":
        return ""
    return ":blue-badge[paper]" if name in STATED_IN_PAPER[base.algo] else ":gray-badge[ours]"
