"""Choices that live in the page's address, so that a link, a reload and Back restore them.

Streamlit's own binding puts labels in the address, and drops a value that it does not know without
a word. Here a choice is an id, and one that cannot be restored is reported.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from walkerlab.errors import LabError
from walkerlab.ui.layout import PAGES, errors_shown, plain

Words = list[str]  # a choice, as it is written in an address
Address = dict[str, Words]


@dataclass
class Memory:
    """One browser tab's choices. They follow it from page to page."""

    chosen: Address = field(default_factory=dict)
    versions: Counter[str] = field(default_factory=Counter)  # a new one makes a new widget
    labels: dict[str, dict[str, str]] = field(default_factory=dict)  # as they were last shown
    page: str = ""
    visit: int = 0
    known: list[Address] = field(default_factory=list)  # the addresses of this visit
    last_address: dict[str, Address] = field(default_factory=dict)  # of each page
    linked: set[str] = field(default_factory=set)  # in the link, and not yet met on the page
    drawn: list[str] = field(default_factory=list)
    was_reset: bool = False  # a choice could not be kept, in this run of the page
    is_drawing: bool = True


def _memory() -> Memory:
    memory: Memory = st.session_state.setdefault("links", Memory())
    return memory


def arrive(page: str) -> bool:
    """Call before the page. If the visitor has just come, takes in the address and says so."""
    memory, address = _memory(), {key: st.query_params.get_all(key) for key in st.query_params}
    memory.drawn, memory.was_reset = [], False
    if page == memory.page and address in memory.known:
        return False
    memory.page, memory.known, memory.linked = page, [address], set(address)
    memory.visit += 1
    if address:  # the menu's links have none, and keep what was chosen
        for key in memory.last_address.get(page, {}):
            memory.chosen.pop(key, None)
        memory.chosen |= address
    return True


def leave() -> str:
    """Call after the page. Returns the query that would bring it back."""
    memory = _memory()
    address = {key: memory.chosen[key] for key in memory.drawn if key in memory.chosen}
    if unused := sorted(memory.linked - set(memory.drawn)):
        _report(f"The link's {', '.join(unused)} has no effect on this page.")
    memory.linked, memory.last_address[memory.page] = set(), address
    if address not in memory.known:
        memory.known.append(address)
    return urlencode(address, doseq=True)


def visit() -> int:
    return _memory().visit


def was_reset() -> bool:
    return _memory().was_reset


def chosen(key: str) -> Words:
    return _memory().chosen.get(key, [])


def choose(**choices: str | Words) -> None:
    """As if the visitor had, for the next time that the page is drawn."""
    for key, words in choices.items():
        _memory().chosen[key] = [words] if isinstance(words, str) else words
        _memory().versions[key] += 1


def forget(*keys: str) -> None:
    """Put these choices back to their defaults."""
    for key in keys:
        _memory().chosen.pop(key, None)
        _memory().versions[key] += 1


@contextmanager
def undrawn() -> Iterator[None]:
    """Choices in here give their values, and stay in the address, but draw no widget."""
    memory = _memory()
    memory.is_drawing = False
    try:
        yield
    finally:
        memory.is_drawing = True


def go_to(title: str, **choices: str | Words) -> None:
    st.switch_page(PAGES[title].file, query_params=choices)


def option(
    widget: Callable[..., Any],
    label: str,
    options: Mapping[Any, str],
    default: Any,
    key: str,
    always: bool = False,
    **look: Any,
) -> Any:
    """A selectbox, a radio or a segmented control. `options` gives the label of each id.

    With `always`, even the default goes into the address, as it may be another tomorrow.
    """

    def draw(value: Any, widget_key: str) -> Any:
        if widget in (st.selectbox, st.radio):
            look["index"] = None if value is None else list(options).index(value)
        else:
            look.update(default=value, required=True)
        return widget(label, list(options), format_func=options.__getitem__, key=widget_key, **look)

    _notice_renames(key, options)
    return _linked(key, label, default, lambda words: _found(words[-1], options), draw, always)


def options(
    label: str, offered: Mapping[Any, str], default: Sequence[Any], key: str, **look: Any
) -> list[Any]:
    """A multiselect. Those of its choices that are still there are kept."""

    def read(words: Words) -> list[Any]:
        found = []
        for word in filter(None, words):
            try:
                found.append(_found(word, offered))
            except ValueError:
                _reset(key, label, word)
        return list(dict.fromkeys(found))[: look.get("max_selections")]

    def draw(value: list[Any], widget_key: str) -> list[Any]:
        return st.multiselect(label, list(offered), value, offered.__getitem__, widget_key, **look)

    _notice_renames(key, offered)
    return _linked(key, label, list(default), read, draw, always=True)


def number(label: str, default: Any, key: str, **look: Any) -> Any:
    """The caller checks its range. A box that refused a value would hide that from the page."""

    def read(words: Words) -> Any:
        value = float(words[-1])
        if not abs(value) < 2**53 or (isinstance(default, int) and value % 1):
            raise ValueError
        return type(default)(value)

    def draw(value: Any, widget_key: str) -> Any:
        return st.number_input(label, value=value, key=widget_key, **look)

    return _linked(key, label, default, read, draw)


def whole_number(label: str, low: int, high: int, default: int, key: str, **look: Any) -> int:
    if not low <= (value := int(number(label, default, key, **look))) <= high:
        raise LabError(f"{label} must be from {low:,} to {high:,}, not {value:,}.")
    return value


def slider(label: str, low: float, high: float, default: float, key: str, **look: Any) -> float:
    def read(words: Words) -> float:
        if not low <= float(words[-1]) <= high:
            raise ValueError
        return float(words[-1])

    def draw(value: float, widget_key: str) -> float:
        return st.slider(label, float(low), float(high), value, key=widget_key, **look)

    return _linked(key, label, float(default), read, draw)


def toggle(label: str, default: bool, key: str) -> bool:
    def read(words: Words) -> bool:
        return bool(_found(words[-1], {True: "on", False: "off"}))

    return _linked(key, label, default, read, lambda value, k: st.toggle(label, value, k))


def text(label: str, default: str, key: str, **look: Any) -> str:
    def draw(value: str, widget_key: str) -> str:
        return st.text_input(label, value, key=widget_key, **look)

    return _linked(key, label, default, lambda words: words[-1], draw)


def tabs(views: Mapping[str, Callable[[], object]], key: str) -> str:
    """Only the open tab is drawn. Returns its title."""
    title, tab = next(pair for pair in all_tabs(list(views), key).items() if pair[1].open)
    with tab, errors_shown():
        views[title]()
    return title


def all_tabs(titles: Sequence[str], key: str) -> dict[str, Any]:
    made: dict[str, Any] = {}

    def draw(title: str, widget_key: str) -> str:
        drawn = st.tabs(titles, default=title, key=widget_key, on_change="rerun")
        made.update(zip(titles, drawn, strict=True))
        return next(title for title, tab in made.items() if tab.open)

    offered = dict(zip(titles, titles, strict=True))
    _linked(key, "Tab", titles[0], lambda words: _found(words[-1], offered), draw)
    return made


def _linked[Value](
    key: str,
    label: str,
    default: Value,
    read: Callable[[Words], Value],
    draw: Callable[[Value, str], Value],
    always: bool = False,
) -> Value:
    memory, value = _memory(), default
    if key in memory.chosen:
        try:
            value = read(memory.chosen[key])
        except ValueError:
            _reset(key, label, memory.chosen[key][-1])
    # A widget ignores a new value or default, so each of those gets a new widget.
    widget_key = f"{key} {memory.visit} {memory.versions[key]} {'' if always else default}"
    if memory.is_drawing:
        value = draw(value, widget_key)
    else:  # a value may have been typed just before its widget was folded away
        value = st.session_state.get(widget_key, value)
    memory.drawn.append(key)
    if always or value != default:
        words = [str(item) for item in value] if isinstance(value, list) else [str(value)]
        memory.chosen[key] = words or [""]
    else:
        memory.chosen.pop(key, None)
    return value


def _found(word: str, options: Mapping[Any, str]) -> Any:
    """By its id or else by its label, as a link may name a run. Exact matches come first."""
    for same in (str, str.casefold):
        for names in (map(str, options), options.values()):
            for option, name in zip(options, names, strict=True):
                if same(name) == same(word):
                    return option
    raise ValueError


def _notice_renames(key: str, options: Mapping[Any, str]) -> None:
    """The browser knows a choice only by its label, so a new label needs a new widget."""
    memory, now = _memory(), {str(option): label for option, label in options.items()}
    before = memory.labels.setdefault(key, {})
    if any(word in before and word in now and before[word] != now[word] for word in chosen(key)):
        memory.versions[key] += 1
    before |= now


def _reset(key: str, label: str, word: str) -> None:
    memory = _memory()
    memory.versions[key] += 1
    memory.was_reset = True
    if key in memory.linked:
        _report(f"The link names {word} for {label}, which is not here. It was left out.")
    else:
        _report(f"{memory.labels.get(key, {}).get(word, word)} is no longer a choice for {label}.")


def _report(message: str) -> None:
    st.toast(plain(message), icon=":material/link_off:", duration="long")
