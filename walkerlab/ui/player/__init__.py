"""The component that plays a scene in the browser. Once drawn, it never calls the server."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

PREVIEW_HEIGHT, REPLAY_HEIGHT, SCHEMATIC_HEIGHT = 210, 200, 300


@cache
def _source(*names: str) -> str:
    return "\n".join((Path(__file__).parent / name).read_text("utf-8") for name in names)


def _component() -> Callable[..., Any]:
    return st.components.v2.component(
        "walkerlab_player",
        html=_source("player.html"),
        css=_source("player.css"),
        js=_source("paint.js", "player.js"),
    )


def preview(json: str, caption: str) -> None:
    _component()(key="preview", data={"json": json, "caption": caption, "height": PREVIEW_HEIGHT})


def replay(json: str, key: str, height: int = REPLAY_HEIGHT) -> None:
    _component()(key=key, data={"json": json, "caption": "", "height": height})
