"""What to draw at each frame, in metres. The GIF and the browser's replay only paint it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from walkerlab.episode import Array, Episode, Setup
from walkerlab.runs.names import printable
from walkerlab.views.palette import HULL_COLOUR, LEG_COLOURS

CLOSE_VIEW = 2.3  # the least height in view, in leg lengths
CLOSE_UP = 0.72  # of that, in the presentation view
GREATEST_GAP = 13.0  # leg lengths behind the leader at which a walker is left out of view
POST_SPACING = 2.2  # leg lengths
FOLLOW_SECONDS, LEVEL_SECONDS = 0.3, 0.8  # over which the camera is steadied
OBSTACLE_VIEW = 1.3  # times the close view, to hold the floor of a pit and the top of the stairs
HEADROOM = 0.6  # metres above a hull that has leapt out of the close view
PAINTS = {
    "sky": "#eaf3fa",
    "ground": "#a9bd9a",
    "stone": "#c9a678",
    "ink": "#222a36",
    "alert": "#c23616",
}


@dataclass(frozen=True, eq=False)
class Entrant:
    """An episode to show. With a colour it is a ghost among others; alone, each leg has its own."""

    episode: Episode
    label: str = ""
    colour: str | None = None


@dataclass(frozen=True, eq=False)
class Sprite:
    label: str
    colour: str
    outlines: list[Array]  # in painting order, each about its part's origin
    fills: list[str]
    poses: Array  # [frame, part, (x, y, angle)]; a walker whose episode has ended keeps its last


@dataclass(frozen=True, eq=False)
class Scene:
    dt: float
    ground: list[Array]
    blocks: list[Array]  # of the obstacles
    posts: list[tuple[float, float, str]]
    walkers: list[Sprite]
    camera: Array  # [frame, (x, y, width, height)]: the centre and size of what must be in view
    close_up: Array
    notice: str
    paints: dict[str, str] = field(default_factory=PAINTS.copy)

    def __len__(self) -> int:
        return len(self.camera)


def build_scenes(entrants: Sequence[Entrant]) -> list[Scene]:
    """A scene for each world, all of one length and at one scale."""
    worlds: dict[object, list[Entrant]] = {}
    for entrant in entrants:
        worlds.setdefault(entrant.episode.setup.world, []).append(entrant)
    return [build_scene(together, entrants) for together in worlds.values()]


def build_scene(
    entrants: Sequence[Entrant], beside: Sequence[Entrant] = (), frames: int = 0
) -> Scene:
    """The entrants must share a terrain. Its length and its scale also suit those `beside` it."""
    episodes, everyone = [e.episode for e in entrants], [e.episode for e in (*entrants, *beside)]
    setup, frames = episodes[0].setup, max(frames, *map(len, everyone))
    ground = [np.array(polygon) for polygon in setup.ground]
    surface = ground[0][: ground[0][:, 0].argmax() + 1]
    start = round(episodes[0].poses[0, 0, 0], 1)
    spacing = max(1, round(POST_SPACING * max(e.setup.robot.leg_length for e in everyone)))
    behind = -spacing * int((start - surface[0, 0]) / spacing) if setup.world.reward else 0
    posts = [
        (start + metres, float(np.interp(start + metres, *surface.T)), f"{metres} m")
        for metres in range(behind, int(surface[-1, 0] - start), spacing)
    ]
    walkers = [_walker(entrant, frames) for entrant in entrants]
    blocks = [np.array(block) for obstacle in setup.obstacles for block in obstacle.blocks]
    bridged = _bridged(surface, setup)
    camera, close_up = (_camera(episodes, frames, bridged, everyone, z) for z in (1, CLOSE_UP))
    notice = f"Altered: {printable(setup.differences)}" if setup.differences else ""
    return Scene(setup.dt, ground, blocks, posts, walkers, camera, close_up, notice)


def _bridged(surface: Array, setup: Setup) -> Array:
    """The surface without its pits, into which the camera would dip."""
    kept = np.ones(len(surface), bool)
    for start, end in (found.span for found in setup.obstacles if found.kind == "pit"):
        kept[1:] &= (surface[1:, 0] < start) | (surface[1:, 0] > end)
    return surface[kept]


def _held(values: Array, frames: int) -> Array:
    return values[np.minimum(np.arange(frames), len(values) - 1)]


def _walker(entrant: Entrant, frames: int) -> Sprite:
    parts = entrant.episode.setup.robot.parts
    order = list(reversed(range(len(parts))))  # the far leg first, the hull last
    legs = (entrant.colour, _paler(entrant.colour)) if entrant.colour else LEG_COLOURS
    hull = entrant.colour or HULL_COLOUR
    return Sprite(
        label=printable(entrant.label),
        colour=hull,
        outlines=[np.array(parts[index].outline) for index in order],
        fills=[hull if (leg := parts[index].leg) is None else legs[leg] for index in order],
        poses=_held(entrant.episode.poses, frames)[:, order],
    )


def _paler(colour: str) -> str:
    return "#" + bytes((channel + 255) // 2 for channel in bytes.fromhex(colour[1:])).hex()


def _size(episode: Episode) -> float:
    """A long-bodied robot needs more room than its legs alone would ask for."""
    robot = episode.setup.robot
    return float(max(robot.leg_length, np.ptp(np.array(robot.parts[0].outline)[:, 0])))


def _camera(
    episodes: list[Episode], frames: int, surface: Array, everyone: list[Episode], zoom: float
) -> Array:
    """Follows the leader, and widens to hold those still going that are not far behind."""
    leg, dt = episodes[0].setup.robot.leg_length, episodes[0].setup.dt
    x, y = np.stack([_held(episode.poses[:, 0, :2], frames).T for episode in episodes], 1)
    going = np.arange(frames) < np.array([[len(episode)] for episode in episodes])
    going |= ~going.any(0) & going[:, [max(map(len, episodes)) - 1]]  # it stays with the last
    front = np.where(going, x, -np.inf).max(0)
    gaps = np.where(going & (front - x < GREATEST_GAP * leg), front - x, 0)
    front, gap = _smoothed(front, FOLLOW_SECONDS / dt), _smoothed(gaps.max(0), LEVEL_SECONDS / dt)
    centre = front - gap / 2
    level = _smoothed(np.interp(centre, *surface.T), LEVEL_SECONDS / dt)
    size, has_obstacles = max(map(_size, everyone)), any(e.setup.obstacles for e in everyone)
    close = zoom * CLOSE_VIEW * size * (OBSTACLE_VIEW if has_obstacles else 1)
    bottom, near = level + zoom * 0.7 * size - close / 2, int(LEVEL_SECONDS / dt)
    hulls = np.pad(np.where(going & (front - x < gap + leg), y, -np.inf).max(0), near, "edge")
    highest = sliding_window_view(hulls, 2 * near + 1).max(1) + HEADROOM
    height = _smoothed(np.maximum(highest - bottom, close), near)
    return np.column_stack([centre + 0.15 * leg, bottom + height / 2, gap + height * 1.1, height])


def _smoothed(values: Array, frames: float) -> Array:
    half = int(frames) // 2
    return np.convolve(np.pad(values, half, "edge"), np.ones(2 * half + 1), "valid") / (
        2 * half + 1
    )
