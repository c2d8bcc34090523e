"""Colours that colour-blind readers can tell apart, and that hold up on light and dark pages."""

from walkerlab.runs.run import Run

# From Okabe and Ito's palette, with a violet and a grey in place of its yellow and black.
RUN_COLOURS = (
    *("#1f83c7", "#d55e00", "#009e73", "#cc79a7"),
    *("#e69f00", "#56b4e9", "#8a6fdf", "#8c8c8c"),
)
LEG_COLOURS = ("#1f83c7", "#e69f00")
HULL_COLOUR = "#4a5468"
GUIDE_COLOUR = "#8a8f98"


def colour_of(run: Run) -> str:
    return RUN_COLOURS[run.identity.colour % len(RUN_COLOURS)]


def distinct(colours: list[str]) -> list[str]:
    """Where a colour is wanted twice, the second takes one that nobody wants."""
    spare = (colour for colour in RUN_COLOURS if colour not in colours)
    return [
        next(spare, colour) if colour in colours[:index] else colour
        for index, colour in enumerate(colours)
    ]
