"""A drawn course, as one line of text. See docs/worlds.md."""

from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

MAX_LETTERS = 1500
FIRST_METRE, LAST_METRE = 5, 88  # from the robot, which needs level ground to start on
STEEPEST = 2  # metres up or down for each metre along
UNIT = 14 / 30  # metres; the ground has a point, and an obstacle a size, in whole numbers of these

# For each kind: its usual size, and the sizes allowed.
SIZES = {"stump": (1, (1, 2)), "pit": (3, (2, 3, 4, 5, 6)), "stairs": (3, (-4, -3, -2, 2, 3, 4))}
STAIR_UNITS = 4  # the length of one stair


class Placed(NamedTuple):
    at: float
    kind: str
    size: int  # of stairs, how many; negative goes down

    @property
    def units(self) -> int:
        """Its length along the ground."""
        return {"stump": self.size, "pit": self.size + 2}.get(
            self.kind, STAIR_UNITS * abs(self.size)
        )


@dataclass(frozen=True)
class Course:
    points: list[tuple[float, float]]  # metres along, and metres above the start
    obstacles: list[Placed]

    def __str__(self) -> str:
        items = [f"{x:g} {y:g}" for x, y in self.points]
        return "; ".join(items + [f"{kind} {at:g} {size}" for at, kind, size in self.obstacles])


def parse_course(text: str) -> Course:
    """Raises a ValueError that names the item at fault."""
    if len(text) > MAX_LETTERS:
        raise ValueError(f"it may have {MAX_LETTERS:,} characters at most")
    points, obstacles = [], []
    for item in filter(None, map(str.strip, text.lower().split(";"))):
        first, *rest = item.split()
        try:
            if first in SIZES:
                at, size = rest if len(rest) == 2 else (*rest, str(SIZES[first][0]))
                obstacles.append(Placed(place := round(float(at), 2), first, int(size)))
            else:
                (height,) = rest
                points.append((place := round(float(first), 2), round(float(height), 2)))
        except ValueError:
            raise ValueError(f"{item!r} is not like '20 1.5', 'stump 30' or 'pit 40 3'") from None
        if not FIRST_METRE <= place <= LAST_METRE:
            raise ValueError(f"{item!r} is not between metres {FIRST_METRE} and {LAST_METRE}")
    course = Course(sorted(points), sorted(obstacles))
    _check(course)
    return course


def _check(course: Course) -> None:
    for (x, y), (next_x, next_y) in pairwise([(FIRST_METRE, 0.0), *course.points]):
        if not abs(next_y - y) <= STEEPEST * (next_x - x):
            raise ValueError(f"the ground is steeper than {STEEPEST} to 1 before metre {next_x:g}")
    for at, kind, size in course.obstacles:
        if size not in SIZES[kind][1]:
            sizes = ", ".join(map(str, SIZES[kind][1]))
            raise ValueError(f"the size of the {kind} at metre {at:g} must be one of {sizes}")
    for first, second in pairwise(course.obstacles):
        if second.at - first.at < (first.units + 2) * UNIT:
            raise ValueError(f"the {second.kind} at metre {second.at:g} overlaps the {first.kind}")
