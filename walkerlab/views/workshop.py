"""What the Build page draws: the body, the course, and what each term of a goal pays."""

import math
from typing import Any

import numpy as np
import pandas as pd

from walkerlab.episode import Episode
from walkerlab.presets.goals import TASK
from walkerlab.settings import World
from walkerlab.settings.course import FIRST_METRE, LAST_METRE, SIZES, UNIT, parse_course
from walkerlab.settings.formula import parse_formula
from walkerlab.settings.quantities import at_rest
from walkerlab.simulation.biped import HIP_HEIGHT, HULL, SHIN_WIDTH
from walkerlab.simulation.terrain import FINISH_X, LEVEL_POINTS, START_HEIGHT, START_X
from walkerlab.tasks import get_task
from walkerlab.views.figure import encoded
from walkerlab.views.palette import HULL_COLOUR, LEG_COLOURS
from walkerlab.views.scene import PAINTS

ROOM_BELOW, ROOM_ABOVE = 5, 8  # metres of the editor's view, in which to drag a point


def body(world: World) -> dict[str, Any]:
    return {
        "body": dict(world),
        "standard": dict(World()),
        "shape": {"hull": HULL, "hipHeight": HIP_HEIGHT, "shinWidth": SHIN_WIDTH},
        "colours": {"hull": HULL_COLOUR, "legs": LEG_COLOURS},
        "paints": PAINTS,
    }


def course(world: World, terrain: int) -> str:
    """JSON for the editor, in metres from the robot's start."""
    drawn, start = parse_course(world.course), np.array([START_X, START_HEIGHT])
    (ground,), obstacles = get_task(world).scenery(terrain)
    surface = (ground - start)[:-2]
    items = [{"kind": "point", "at": at, "value": height} for at, height in drawn.points]
    items += [{"kind": kind, "at": at, "value": size} for at, kind, size in drawn.obstacles]
    low, high = surface[:, 1].min() - ROOM_BELOW, surface[:, 1].max() + ROOM_ABOVE
    posts = [(metres, f"{metres} m") for metres in range(0, 80, 10)]
    return encoded(
        {
            "items": items,
            "ground": [ground - start],
            "blocks": [block - start for obstacle in obstacles for block in obstacle.blocks],
            "view": [surface[0, 0], surface[-1, 0], low, high],
            "posts": [*posts, (FINISH_X - START_X, "Finish")],
            "slope": [LEVEL_POINTS * UNIT - START_X, math.tan(math.radians(world.slope))],
            "range": [FIRST_METRE + 1, LAST_METRE],
            "sizes": SIZES,
            "paints": PAINTS,
        }
    )


def pay_table(episode: Episode) -> pd.DataFrame:
    """What each term paid in an episode, beside what it would pay a robot that stands still."""
    world, totals = episode.setup.world, episode.reward_parts.sum(0)
    formula = parse_formula(world.reward or TASK)
    columns = {
        "Whole episode": totals,
        "Each step": totals / len(episode),
        "Each step, standing still": formula.terms(at_rest(world.leg_length))[0],
    }
    table = pd.DataFrame({name: [*paid, paid.sum()] for name, paid in columns.items()})
    return (table + 0.0).set_index(pd.Index([*formula.labels, "Sum"], name="Term"))
