"""How runs, scores, episodes and gaits look in a notebook. None of it needs the network."""

import base64
import json
from html import escape
from pathlib import Path

import pandas as pd

from walkerlab.episode import Episode
from walkerlab.gait.measures import MEASURES, Gait
from walkerlab.runs.run import Run
from walkerlab.views.figure import Figure
from walkerlab.views.learning_charts import HOW_TO_READ, reward_curves
from walkerlab.views.replay import replay
from walkerlab.views.scene import Entrant

PLAYER = Path(__file__).parent / "ui" / "player"
THEME = (
    "--st-text-color: #222a36; --st-font: sans-serif; --st-primary-color: #1f6fb0; "
    "--st-border-color: #ccd; --st-background-color: white; background: white"
)


def html_of(thing: object) -> str:
    more = ""
    if isinstance(thing, Run):
        more = _picture(reward_curves([thing], "steps"), HOW_TO_READ)
    elif isinstance(thing, Episode):
        more = _player(thing)
    elif isinstance(thing, Gait):
        rows = {field.title: thing.shown(name) for name, field in MEASURES.items()}
        more = pd.Series(rows).to_frame().to_html(header=False)
    return f"<p><b>{escape(repr(thing))}</b></p>{more}"


def _picture(figure: Figure, key: str) -> str:
    source = f"data:image/svg+xml;base64,{base64.b64encode(figure.svg()).decode()}"
    return f'<img src="{source}" alt="Reward during training"><p>{key}</p>'


def _player(episode: Episode) -> str:
    """The app's own replay, in a frame of its own."""
    html, css, *scripts = (
        (PLAYER / name).read_text("utf-8")
        for name in ("player.html", "player.css", "paint.js", "player.js")
    )
    data = json.dumps({"json": replay([Entrant(episode)]), "caption": "", "height": 200})
    data = data.replace("<", r"\u003c")  # so that no text in it can end the script
    start = f'new Player(document.querySelector(".player")).load({data});'
    script = "\n".join([*scripts, start])
    page = (
        f'<style>{css}</style><body style="{THEME}">{html}<script type="module">{script}</script>'
    )
    frame = 'sandbox="allow-scripts" title="Replay" style="width: 100%; height: 580px; border: 0"'
    return f'<iframe {frame} srcdoc="{escape(page)}"></iframe>'
