"""The ten rays with which each walker sees the ground, for all the walkers at once."""

import numpy as np

from walkerlab.episode import Array
from walkerlab.settings.course import UNIT
from walkerlab.simulation.terrain import POINTS, Terrain

REACH = 16 / 3  # metres
_ANGLES = 0.15 * np.arange(10)  # from straight down
RAYS = REACH * np.column_stack([np.sin(_ANGLES), -np.cos(_ANGLES)])
MOST_SEGMENTS = 3 * POINTS  # the surface has one for each point, and blocks under two


class Lidar:
    def __init__(self, robots: int, points_behind: int) -> None:
        self.places = UNIT * np.arange(-points_behind, POINTS)
        # A segment is its x and y, and the way to its other end.
        self.segments = np.zeros((robots, points_behind + MOST_SEGMENTS, 4))
        # For a robot at each place: the first segment in reach, and how many are.
        self.first, self.count = np.zeros((2, robots, len(self.places)), int)

    def face(self, robot: int, terrain: Terrain) -> None:
        lines, x = terrain.segments, self.places
        self.segments[robot] = 0
        self.segments[robot, : len(lines)] = np.hstack([lines[:, :2], lines[:, 2:] - lines[:, :2]])
        lefts, rights = lines[:, ::2].min(1), np.maximum.accumulate(lines[:, ::2].max(1))
        self.first[robot] = np.searchsorted(rights, x, "right")
        self.count[robot] = np.searchsorted(lefts, x + UNIT + REACH) - self.first[robot]

    def look(self, robots: Array, positions: Array) -> Array:
        """[robot, ray]: how far each ray gets, as a share of its reach."""
        places = self.places[1:].searchsorted(positions[:, 0])
        near = self.first[robots, places] + np.arange(self.count[robots, places].max())[:, None]
        x, y, dx, dy = self.segments[robots, near].transpose(2, 0, 1)[:, :, None]
        x, y = x - positions[:, 0], y - positions[:, 1]
        ray_x, ray_y = RAYS.T[..., None]
        # Where the two lines cross, as a share of each. All are [segment, ray, robot].
        with np.errstate(divide="ignore", invalid="ignore"):
            scale = 1 / (ray_x * dy - ray_y * dx)
            along_ray, along_segment = (x * dy - y * dx) * scale, (x * ray_y - y * ray_x) * scale
        hits = (along_ray >= 0) & (along_segment >= 0) & (along_segment <= 1)
        return np.where(hits, along_ray, 1).min(0, initial=1).T
