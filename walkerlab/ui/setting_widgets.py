"""A widget for any one setting, made from the settings model."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import streamlit as st

from walkerlab.errors import SettingsError
from walkerlab.settings import ABOUT, BUDGETS, Settings, choices, value_type
from walkerlab.ui import links

USUAL_BUDGETS = {"steps": 500_000, "episodes": 1000, "minutes": 1.0}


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


def budget(unit: str, amount: float, key: str) -> dict[str, Any]:
    units = dict(zip(BUDGETS, BUDGETS, strict=True))
    chosen = links.option(st.selectbox, "Budget in", units, unit, f"{key}-unit")
    default = amount if chosen == unit else USUAL_BUDGETS[chosen]
    return {chosen: _number(chosen, default, f"{key}-{chosen}")}


def choice(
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


def in_labels(error: SettingsError) -> str:
    """The message, with each setting called what the page calls it."""
    labels = {name: ABOUT[name].label for name in error.settings}
    return re.sub(r"\w+", lambda word: labels.get(word[0], word[0]), str(error))


def _number(name: str, default: float, key: str) -> Any:
    kind = value_type(name)
    # The buttons move the leading digit of a large or small value, and 0.01 of a middling one.
    step = 10.0 ** int(f"{default:e}".split("e")[1]) if default else 0.1
    step = max(1, step // 10) if kind is int else step / 10
    look = {"step": kind(step), "format": "%d" if kind is int else "%g"}
    return links.number(ABOUT[name].label, kind(default), key, **look)
