"""Any figure as it is projected: with large type, and each line labelled at its end."""

from copy import deepcopy

import numpy as np
import pandas as pd

from walkerlab.views.figure import Figure, Spec

ENLARGED, TALLEST = 1.4, 400
LABEL_PIXELS, LABEL_WIDTH = 20, 260
AXES_PIXELS = 80  # of a figure's height


def presented(figure: Figure) -> Figure:
    spec, datasets = deepcopy(figure.spec), dict(figure.datasets)
    for part in spec["config"].values():
        part |= {key: size * ENLARGED for key, size in part.items() if key.endswith("FontSize")}
    for view in spec.get("vconcat", [spec]):
        view["height"] = min(
            view.get("height", 300) * ENLARGED, max(view.get("height", 0), TALLEST)
        )
        for mark in (layer["mark"] for layer in view.get("layer", []) if "mark" in layer):
            if mark["type"] == "text":
                mark["size"] = LABEL_PIXELS
    if "mark" in spec:
        spec["layer"] = [{key: spec.pop(key) for key in ("mark", "encoding", "data")}]
    if (ends := _line_ends(spec, datasets)) is not None:
        datasets["line_ends"] = ends
    return Figure(spec, datasets)


def _line_ends(spec: Spec, datasets: dict[str, pd.DataFrame]) -> pd.DataFrame | None:
    """Puts labels in place of the legend, if it is a legend of lines, and returns their data."""
    ends: dict[str, list[float]] = {}
    heights: list[float] = []
    for layer in spec.get("layer", []):
        table = datasets[(layer.get("data") or spec["data"])["name"]]
        encoding = layer.get("encoding", {})
        x, y, name = (encoding.get(channel, {}).get("field") for channel in ("x", "y", "color"))
        heights += table[y].dropna().tolist() if y in table else []
        is_line = layer.get("mark", {}).get("type") == "line" and {x, y, name} <= {*table}
        if is_line and encoding["color"].get("legend", True) and "transform" not in layer:
            last = table.dropna(subset=y).sort_values(x).groupby(name).tail(1)
            ends |= {label: end for label, *end in last[[name, x, y]].itertuples(index=False)}
            colour, axes = encoding["color"], {"x": encoding["x"], "y": encoding["y"]}
    if not ends or any("shape" in layer.get("encoding", {}) for layer in spec["layer"]):
        return None
    table = pd.DataFrame([(k, *end) for k, end in ends.items()], columns=["label", "x", "y"])
    gap = np.ptp(heights) * 1.2 * LABEL_PIXELS / max(spec["height"] - AXES_PIXELS, LABEL_PIXELS)
    for layer in spec["layer"]:
        if "field" in layer.get("encoding", {}).get("color", {}):
            layer["encoding"]["color"]["legend"] = None
    look = {"align": "left", "dx": 16, "fontWeight": "bold", "limit": LABEL_WIDTH}
    spec["layer"].append(
        {
            "data": {"name": "line_ends"},
            "mark": {"type": "text", "size": LABEL_PIXELS} | look,
            "encoding": {axis: axes[axis] | {"field": axis} for axis in axes}
            | {"color": colour | {"field": "label"}, "text": {"field": "label"}},
        }
    )
    return _kept_apart(table, gap)


def _kept_apart(labels: pd.DataFrame, gap: float) -> pd.DataFrame:
    """From the top down, each label stays at least `gap` below the one before."""
    labels = labels.sort_values("y", ascending=False)
    steps = gap * np.arange(len(labels))
    return labels.assign(y=np.minimum.accumulate(labels["y"] + steps) - steps)
