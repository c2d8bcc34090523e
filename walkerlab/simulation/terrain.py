"""The ground of a world, as plain numbers.

It takes the same random draws in the same order as Gymnasium's BipedalWalker, so that in the
standard world one seed gives both the same terrain.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from walkerlab.episode import Array, Obstacle, ObstacleKind, Polygon
from walkerlab.settings import World
from walkerlab.settings.course import FIRST_METRE, STAIR_UNITS, UNIT, Placed, parse_course

POINTS, LEVEL_POINTS = 200, 20  # in all, and at the start
START_X, START_HEIGHT, FINISH_X = 10 * UNIT, 10 / 3, 190 * UNIT
FINISH_BEHIND_X = 2 * START_X - FINISH_X  # only a world with a goal has ground there
PIT_DEPTH = 4 * UNIT
SCENERY_DRAWS = 110  # which Gymnasium spends on its clouds


@dataclass(frozen=True, eq=False)
class Terrain:
    surface: Array  # [point, xy]
    obstacles: list[Obstacle]

    @property
    def blocks(self) -> list[Polygon]:
        return [block for obstacle in self.obstacles for block in obstacle.blocks]

    @cached_property
    def segments(self) -> Array:
        """[segment, (x, y, x, y)], from left to right: all that a lidar ray can meet."""
        sides = [(*block[i - 1], *block[i]) for block in self.blocks for i in range(4)]
        lines = np.vstack([np.hstack([self.surface[:-1], self.surface[1:]]), *sides])
        return lines[np.argsort(lines[:, ::2].min(1), kind="stable")]


def make_terrain(world: World, random: np.random.Generator) -> Terrain:
    course = parse_course(world.course)
    x = np.arange(POINTS) * UNIT
    drawn = np.interp(x - START_X, *np.transpose([(FIRST_METRE, 0), *course.points]))
    sloping = math.tan(math.radians(world.slope)) * (x - x[LEVEL_POINTS]).clip(0)
    ground = _Ground(random, world.roughness, np.diff(drawn + sloping, prepend=0).tolist())
    waiting, length, next_kind = list(course.obstacles), LEVEL_POINTS, None
    while (point := len(ground.heights)) < POINTS:
        until_next = round((START_X + waiting[0].at) / UNIT) - point if waiting else length
        if until_next <= 0:
            ground.add_obstacle(waiting.pop(0))
        elif next_kind:
            ground.add_obstacle(_random_obstacle(next_kind, random))
        else:
            ground.add_grass(min(length, until_next))
        if len(ground.heights) <= POINTS:  # there is room, so choose what comes next
            length, was_grass = int(random.integers(5, 10)), next_kind is None
            has_obstacle = world.task == "hardcore" and was_grass
            next_kind = ("stump", "stairs", "pit")[random.integers(3)] if has_obstacle else None
    random.random(SCENERY_DRAWS)
    surface = np.column_stack([x, ground.heights[:POINTS]])
    if world.reward:  # from a generator of its own, so that the ground ahead stays the same
        surface = np.vstack([_ground_behind(world, *random.spawn(1)), surface])
    return Terrain(surface, ground.obstacles)


def _ground_behind(world: World, random: np.random.Generator) -> Array:
    """Grass to the left of x = 0, on the same slope, as a goal may ask to go backwards."""
    rise = math.tan(math.radians(world.slope)) * UNIT
    ground = _Ground(random, world.roughness, [-rise] * POINTS)
    ground.add_grass(POINTS)
    return np.column_stack([-UNIT * np.arange(1, POINTS + 1), ground.heights])[::-1]


def _random_obstacle(kind: str, random: np.random.Generator) -> Placed:
    if kind == "stump":
        return Placed(0, kind, int(random.integers(1, 3)))
    direction = -1 if kind == "stairs" and random.random() <= 0.5 else 1
    return Placed(0, kind, direction * int(random.integers(3, 5)))


class _Ground:
    """Grows from left to right, a point for each UNIT."""

    def __init__(self, random: np.random.Generator, roughness: float, rises: list[float]) -> None:
        self.random, self.roughness, self.rises = random, roughness, rises
        self.heights: list[float] = []
        self.obstacles: list[Obstacle] = []
        self.height = self.level = START_HEIGHT  # bumps are drawn back toward the level
        self.climb = 0.0

    def add_grass(self, points: int) -> None:
        first = len(self.heights)
        for point in range(first, min(first + points, POINTS)):
            if point > first:
                pull = (self.level > self.height) - (self.level < self.height)
                self.climb = 0.8 * self.climb + 0.01 * pull
                if point > LEVEL_POINTS:
                    self.climb += self.random.uniform(-1, 1) / 30
                self.height += self.roughness * self.climb
            self.height += self.rises[point]
            self.level += self.rises[point]
            self.heights.append(self.height)
        self.heights += [self.height] * (first + points - POINTS)  # any beyond the end

    def add_obstacle(self, placed: Placed) -> None:
        x, y, size = len(self.heights) * UNIT, self.height, abs(placed.size)
        kind: ObstacleKind
        if placed.kind == "stump":
            kind = "low stump" if size == 1 else "high stump"
            blocks, heights = [_block(x, y, size * UNIT, size * UNIT)], [y] * size
        elif placed.kind == "pit":
            kind, heights = "pit", [y, *[y - PIT_DEPTH] * size, y]
            blocks = [_block(wall, y, UNIT, -PIT_DEPTH) for wall in (x, x + size * UNIT)]
        else:
            way, tread = placed.size // size, STAIR_UNITS * UNIT
            kind = "stairs up" if way > 0 else "stairs down"
            blocks = [_block(x + n * tread, y + n * way * UNIT, tread, -UNIT) for n in range(size)]
            heights = [y] + [
                y + (n - way) / STAIR_UNITS * way * UNIT for n in range(1, placed.units)
            ]
        self.obstacles.append(Obstacle(kind=kind, blocks=blocks))
        self.heights += heights
        self.height = heights[-1]


def _block(x: float, y: float, width: float, height: float) -> Polygon:
    return [(x, y), (x + width, y), (x + width, y + height), (x, y + height)]
