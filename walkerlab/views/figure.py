"""A chart with its data kept apart, so that a live chart is built once and fed many times."""

import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import altair as alt
import pandas as pd

Spec = dict[str, Any]

# Checking each mark against the schema is most of the cost of a chart. The tests check them whole.
alt.utils.schemapi.disable_debug_mode()

FILE_WIDTH = 760


@dataclass(frozen=True, eq=False)
class Figure:
    spec: Spec
    datasets: dict[str, pd.DataFrame]

    def standalone(self) -> Spec:
        """Vega-Lite with the data inside."""
        datasets = {
            name: json.loads(table.to_json(orient="records"))
            for name, table in self.datasets.items()
        }
        config = self.spec["config"] | {"view": {"continuousWidth": FILE_WIDTH, "stroke": None}}
        return self.spec | {"datasets": datasets, "config": config}

    def svg(self) -> bytes:
        return self._drawing.encode()

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(self._drawing, scale=2)

    @cached_property
    def _drawing(self) -> str:
        import vl_convert  # large, and needed only for files

        return vl_convert.vegalite_to_svg(self.standalone())


def marks(dataset: str) -> alt.Chart:
    return alt.Chart(alt.NamedData(dataset))


def spec_of(chart: Any) -> Spec:
    """With type large enough for the back of the room."""
    spec: Spec = chart.to_dict(validate=False)
    text = {"labelFontSize": 14, "titleFontSize": 15}
    spec["config"] = {
        "axis": text | {"titleFontWeight": "normal", "labelPadding": 5, "titlePadding": 6},
        "axisX": {"labelPadding": 5, "titlePadding": 6},
        "legend": text | {"orient": "top", "labelLimit": 320, "title": None},
        "title": {"fontSize": 16, "anchor": "start"},
    }
    return spec


def colour_scale(colours: dict[str, str]) -> alt.Scale:
    return alt.Scale(domain=list(colours), range=list(colours.values()))


def spoken(identifier: str) -> str:
    return identifier.replace("_", " ").capitalize()
