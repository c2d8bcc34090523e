"""The two kinds of exploration noise, drawn by the class that the agents use."""

import altair as alt
import numpy as np
import pandas as pd

from walkerlab.views.figure import Figure, colour_scale, marks, spec_of
from walkerlab.views.palette import RUN_COLOURS

DECISIONS = 120


def noise_traces(std: float, theta: float) -> Figure:
    import torch  # slow to import, and no other view needs it

    from walkerlab.agents.noise import Noise

    traces = {}
    for kind, pull in {"Gaussian": 1.0, "Ornstein-Uhlenbeck": theta}.items():
        noise = Noise(1, 1, pull, torch.Generator().manual_seed(0))
        traces[kind] = [std * noise.draw().item() for _ in range(DECISIONS)]
    table = pd.DataFrame(traces).assign(decision=np.arange(DECISIONS))
    chart = (
        marks("noise")
        .mark_line(size=2.5, clip=True)
        .encode(
            alt.X("decision:Q", title="Decision"),
            alt.Y("value:Q", title="Noise", scale=alt.Scale(domain=[-2.5, 2.5])),
            alt.Color(
                "variable:N", scale=colour_scale(dict(zip(traces, RUN_COLOURS, strict=False)))
            ),
        )
    )
    return Figure(spec_of(chart.properties(height=220)), {"noise": table.melt("decision")})
