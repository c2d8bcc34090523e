"""A chart with its data kept apart, so that a live chart is built once and fed many times."""

import json
import textwrap
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import altair as alt
import pandas as pd
import pyarrow as pa

from walkerlab.episode import Array

Spec = dict[str, Any]

# Checking each mark against the schema is most of the cost of a chart. The tests check them whole.
alt.utils.schemapi.disable_debug_mode()

FILE_WIDTH = 760
LEGEND_LETTERS = 100  # that fit in one row


@dataclass(frozen=True, eq=False)
class Figure:
    spec: Spec
    datasets: dict[str, pd.DataFrame]

    @cached_property
    def arrow(self) -> dict[str, pa.Table]:
        """The data as a page sends it. Converted once, however many visitors see the figure."""
        return {
            name: pa.Table.from_pandas(table, preserve_index=False)
            for name, table in self.datasets.items()
        }

    def standalone(self) -> Spec:
        """Vega-Lite with the data inside."""
        datasets = {
            name: json.loads(table.to_json(orient="records"))
            for name, table in self.datasets.items()
        }
        config = self.spec["config"] | {"view": {"continuousWidth": FILE_WIDTH, "stroke": None}}
        return self.spec | {"datasets": datasets, "config": config}

    def titled(self, title: str, notes: Iterable[str]) -> "Figure":
        """For a file, which has no page around it to say what it shows."""
        lines = [line for note in notes for line in textwrap.wrap(note, LEGEND_LETTERS)]
        heading = {"text": title, "subtitle": lines, "subtitleFontSize": 14, "offset": 12}
        return Figure(self.spec | {"title": heading}, self.datasets)

    def svg(self) -> bytes:
        return self._drawing.encode()

    def png(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_png(self._drawing, scale=2)

    def pdf(self) -> bytes:
        import vl_convert

        return vl_convert.svg_to_pdf(self._drawing)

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
        "legend": text | {"orient": "top", "labelLimit": 0, "title": None},
        "title": {"fontSize": 16, "anchor": "start"},
    }
    return spec


def colour_scale(colours: dict[str, str]) -> alt.Scale:
    return alt.Scale(domain=list(colours), range=list(colours.values()))


def legend_of(labels: Collection[str], **look: Any) -> alt.Legend:
    """Labels are never shortened, as they often differ only at the end. Long ones get more rows."""
    columns = LEGEND_LETTERS // (max(map(len, labels), default=0) + 5)
    return alt.Legend(symbolOpacity=1, columns=min(4, max(1, columns)), **look)


def axis_at(values: Iterable[float]) -> alt.Axis:
    """Ticks at just these values. Left alone, Vega would round their labels to its own step."""
    return alt.Axis(values=sorted(set(values)), labelExpr="format(datum.value, ',.10~g')")


def spoken(identifier: str) -> str:
    return identifier.replace("_", " ").capitalize()


def encoded(data: dict[str, Any]) -> str:
    """JSON for our own painters in the browser, with arrays to three decimals."""

    def listed(array: Array) -> Any:
        return (array.astype(float).round(3) if array.dtype.kind == "f" else array).tolist()

    return json.dumps(data, default=listed, separators=(",", ":"))
