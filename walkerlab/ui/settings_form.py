"""Widgets for a run's settings, made from the settings model."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import groupby
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from walkerlab.errors import SettingsError
from walkerlab.lessons.glossary import GLOSSARY
from walkerlab.presets import PRESETS
from walkerlab.presets.additions import ADDITIONS, among
from walkerlab.presets.paper import STATED_IN_PAPER
from walkerlab.runs.run import Run
from walkerlab.settings import ABOUT, BUDGETS, Settings, World, choices, value_type
from walkerlab.settings.code import AGENT, code_label, defined_in, read_code
from walkerlab.training.parents import refuse_misfit, same_robot, settings_after
from walkerlab.training.start import check_machine
from walkerlab.ui import links, pickers
from walkerlab.ui.gate import is_shared
from walkerlab.ui.layout import plain
from walkerlab.ui.visitors import own_seed

UP_FRONT = ("code", "task", "algo", "preset", "seed", "noise_std", "noise_schedule", *BUDGETS)
OF_THE_WORLD = [name for name in ABOUT if name in World.model_fields and name not in UP_FRONT]
OF_THE_LEARNER = [name for name in ABOUT if name not in (*UP_FRONT, *OF_THE_WORLD)]
PRESET_HELP = {
    "quick": "Tuned for speed.",
    "best": "Tuned for the highest score. It takes longer.",
    "textbook": "The published algorithm, with none of our additions. It is slow.",
    "paper": "The large network and 5000 episodes of the paper that the Studies page repeats. "
    "It takes an hour or more.",
}
PRESET_LABELS = {"quick": "Quick", "best": "Best", "textbook": "Textbook", "paper": "Bingol 2022"}
USUAL_BUDGETS = {"steps": 500_000, "episodes": 1000, "minutes": 1.0}

Places = dict[str, DeltaGenerator]  # under each setting's widget


def settings_form(
    front: DeltaGenerator, advanced: DeltaGenerator, is_open: bool, runs: Sequence[Run]
) -> tuple[Settings, Run | None]:
    """Settings that this machine can train, and the parent. `is_open` is of `advanced`."""
    with front:
        task = _choice("task", choices("task"), "walker", "task", help=GLOSSARY["Task"])
        algo = _choice(
            "algo", choices("algo"), "ppo", "algo", str.upper, help=GLOSSARY["Algorithm"]
        )
        additions_place, noise_place = st.container(), st.container(gap="xsmall")
        left, right = st.columns([3, 2], gap="xsmall")
        presets = [name for name, by_algo in PRESETS[task].items() if algo in by_algo]
        with left:
            labels = {name: PRESET_LABELS[name] for name in presets}
            key = f"{_prefix(task)}{algo}-preset"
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
    fields = partial(_fields, places=places) if is_open else _folded_fields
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


def link_to(world: World, parent: Run | None = None) -> dict[str, str]:
    """The choices that open the form in a world of the walker task."""
    first = dict(settings_after(parent, task="walker").world if parent else World())
    link = {f"world-{name}": str(value) for name, value in world if value != first[name]}
    return link | ({"parent": parent.id} if parent else {"task": "walker"})


def link_to_settings(settings: Settings) -> dict[str, str]:
    """The choices that open the form with just these settings."""
    s, first = settings, settings.of_preset()
    link: dict[str, str] = {
        "task": s.task,
        "algo": s.algo,
        f"{_prefix(s.task)}{s.algo}-preset": s.preset,
    }
    link |= {"seed": str(s.seed), _key(s, "budget-unit"): "steps"}
    link[_key(s, "budget-steps")] = str(s.steps)
    changed = [
        n for n, v in s.used().items() if v != getattr(first, n) and n not in ("seed", "steps")
    ]
    return link | {_key(s, name): str(getattr(s, name)) for name in changed}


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


def in_labels(error: SettingsError) -> str:
    """The message, with each setting called what the page calls it."""
    labels = {name: ABOUT[name].label for name in error.settings}
    return re.sub(r"\w+", lambda word: labels.get(word[0], word[0]), str(error))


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
    shown = ", ".join(added[:2]) + f" and {len(added) - 2} more" * (len(added) > 2)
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


def budget(unit: str, amount: float, key: str) -> dict[str, Any]:
    units = dict(zip(BUDGETS, BUDGETS, strict=True))
    chosen = links.option(st.selectbox, "Budget in", units, unit, f"{key}-unit")
    default = amount if chosen == unit else USUAL_BUDGETS[chosen]
    return {chosen: _number(chosen, default, f"{key}-{chosen}")}


def _key(base: Settings, name: str) -> str:
    if name in OF_THE_WORLD:  # which stays when the algorithm changes
        return f"world-{name}"
    return f"{_prefix(base.task)}{base.algo}-{base.preset}-{name}"


def _prefix(task: str) -> str:
    return "" if task == "walker" else f"{task}-"


def _noise(base: Settings) -> dict[str, Any]:
    if not base.uses("noise_std"):
        st.info("SAC tunes its own noise, so there is none to choose. Compare plots it.")
        return {}
    size, key = ABOUT["noise_std"], _key(base, "noise_std")
    assert size.low and size.high
    std = links.slider(
        size.label, size.low, size.high, base.noise_std, key, step=0.01, help=size.help
    )
    if not base.uses("noise_schedule"):
        return {"noise_std": std}
    schedules = [
        name for name in choices("noise_schedule") if name != "learned" or base.algo == "ppo"
    ]
    key, meaning = _key(base, "noise_schedule"), ABOUT["noise_schedule"].help
    chosen = _choice("noise_schedule", schedules, base.noise_schedule, key, help=meaning)
    return {"noise_std": std, "noise_schedule": chosen}


def _budget(base: Settings, places: Places) -> dict[str, Any]:
    st.subheader("Budget")
    with st.container(horizontal=True, width=460):
        ((unit, amount),) = budget(*base.limit, key=_key(base, "budget")).items()
    places[unit] = _explain(base, unit, amount)
    return {unit: amount}


def _explain(base: Settings, name: str, value: Any) -> DeltaGenerator:
    place = st.container(gap="xsmall")
    place.caption(f"{_marks(base, name, value)} {ABOUT[name].help}")
    return place


def _fields(
    base: Settings, offered: list[str], chosen: dict[str, Any], places: Places
) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for group, names in groupby(offered, key=lambda name: ABOUT[name].group):
        grid = None
        for name in names:
            if base.model_copy(update=chosen | values).could_use(name):
                if grid is None:
                    st.subheader(group)
                    grid = st.grid(4, min_column_width=220)
                with grid.cell(), st.container(gap="xsmall"):
                    values[name] = widget(base, name, _key(base, name))
                    places[name] = _explain(base, name, values[name])
    return values


def _folded_fields(base: Settings, offered: list[str], chosen: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    with links.undrawn():
        for name in offered:
            if base.model_copy(update=chosen | values).could_use(name):
                values[name] = widget(base, name, _key(base, name))
    return values


def _marks(base: Settings, name: str, value: Any) -> str:
    if value != getattr(base, name):
        return ":orange-badge[changed]"
    if base.preset != "paper":
        return ""
    return ":blue-badge[paper]" if name in STATED_IN_PAPER[base.algo] else ":gray-badge[ours]"


def widget(base: Settings, name: str, key: str) -> Any:
    label, default = ABOUT[name].label, getattr(base, name)
    if default is None:
        default = USUAL_BUDGETS.get(name)
    if words := choices(name):
        return links.option(st.selectbox, label, dict(zip(words, words, strict=True)), default, key)
    if value_type(name) is bool:
        return links.toggle(label, default, key)
    if value_type(name) is str:
        return links.text(label, default, key)
    if default is None:
        return links.text(label, "", key, placeholder="none") or None
    return _number(name, default, key)


def _number(name: str, default: float, key: str) -> Any:
    kind = value_type(name)
    # The buttons move the leading digit of a large or small value, and 0.01 of a middling one.
    step = 10.0 ** int(f"{default:e}".split("e")[1]) if default else 0.1
    step = max(1, step // 10) if kind is int else step / 10
    look = {"step": kind(step), "format": "%d" if kind is int else "%g"}
    return links.number(ABOUT[name].label, kind(default), key, **look)


def _choice(
    name: str,
    words: Iterable[str],
    default: str,
    key: str,
    shown: Callable[[str], str] = str.capitalize,
    **look: Any,
) -> Any:
    labels = {word: shown(word) for word in words}
    return links.option(
        st.segmented_control, ABOUT[name].label, labels, default, key, width="stretch", **look
    )
