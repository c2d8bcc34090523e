"""Our own components, which paint in the browser. The player never calls the server."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from walkerlab.ui.layout import is_presenting

PREVIEW_HEIGHT, REPLAY_HEIGHT, SCHEMATIC_HEIGHT = 200, 200, 260


@cache
def _source(*names: str) -> str:
    return "\n".join((Path(__file__).parent / name).read_text("utf-8") for name in names)


def component(name: str) -> Callable[..., Any]:
    """Made of `name`.html and `name`.js, with the painter and the styles that all share."""
    return st.components.v2.component(
        f"walkerlab_{name}",
        html=_source(f"{name}.html"),
        css=_source("player.css"),
        js=_source("paint.js", f"{name}.js"),
    )


def preview(json: str, caption: str, walks_on: bool = True, may_fill: bool = False) -> None:
    """With `walks_on`, a new episode goes on from the moment that the last had reached."""
    data = {"json": json, "caption": caption, "height": PREVIEW_HEIGHT, "walksOn": walks_on}
    component("player")(key="preview", data=data | {"large": may_fill and is_presenting()})


def replay(json: str, key: str, height: int = REPLAY_HEIGHT, may_fill: bool = True) -> None:
    """If it `may_fill` the screen, it does so in the presentation view."""
    data = {"json": json, "caption": "", "height": height}
    component("player")(key=key, data=data | {"large": may_fill and is_presenting()})
