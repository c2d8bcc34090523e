"""Painting a scene with Pillow: the GIF and the paper's Figure 3. Neither needs a display."""

import io
import math
from dataclasses import replace
from functools import cache, lru_cache
from html import escape
from itertools import pairwise

import imageio.v3 as iio
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from walkerlab.episode import Array, Episode
from walkerlab.views.scene import Entrant, Scene, build_scene

GIF_SIZE = (900, 320)
GUTTER = 6  # pixels between two pictures
CLIP_SIZE, CLIP_SECONDS = (440, 240), 10
GIF_FRAME_SECONDS = 0.04  # GIF delays are multiples of 10 ms, and browsers slow any under 20
STRIP_FRAMES, STRIP_FRAME_SIZE = 8, (330, 380)
STRIP_SECONDS = 0.12  # between frames: close enough to follow one stride


def clip(episode: Episode) -> bytes:
    """A small GIF of an episode's first seconds, to stand beside others."""
    scene = build_scene([Entrant(episode)])
    frames = round(CLIP_SECONDS / scene.dt)
    return gif(replace(scene, camera=scene.camera[:frames]), size=CLIP_SIZE)


def gif(*scenes: Scene, size: tuple[int, int] = GIF_SIZE) -> bytes:
    """Side by side, at true speed: the delays add up to the simulated time."""
    scene, walkers = scenes[0], [walker for each in scenes for walker in each.walkers]
    stride = max(1, round(GIF_FRAME_SECONDS / scene.dt))
    starts = range(0, len(scene), stride)
    ends = [min(start + stride, len(scene)) for start in starts]
    delays = [round(1000 * scene.dt * (end - start)) for start, end in pairwise([0, *ends])]
    # Painting straight into one palette spares the slow part of a GIF: choosing each frame's.
    blank = Image.new("P", size)
    palette = ImageDraw.Draw(blank)
    for colour in [*scene.paints.values(), *(fill for w in walkers for fill in w.fills)]:
        palette.point((0, 0), colour)
    frames = (_paint_all(scenes, end - 1, blank.copy()) for end in ends)
    file = io.BytesIO()
    next(frames).save(
        file, "GIF", save_all=True, append_images=frames, duration=delays, loop=0, optimize=False
    )
    return file.getvalue()


def strip(scene: Scene, start: float | None = None, gap: float = STRIP_SECONDS) -> bytes:
    """A PNG of frames `gap` seconds apart from second `start`, by default in mid-episode."""
    stride = max(1, min(round(gap / scene.dt), (len(scene) - 1) // (STRIP_FRAMES - 1)))
    latest = max(0, len(scene) - 1 - stride * (STRIP_FRAMES - 1))
    first = latest // 2 if start is None else min(max(0, round(start / scene.dt) - 1), latest)
    doubled = (2 * STRIP_FRAME_SIZE[0], 2 * STRIP_FRAME_SIZE[1])  # halved again, for smooth edges
    bare = replace(scene, notice="", walkers=[replace(w, label="") for w in scene.walkers])
    panels = [
        np.asarray(_paint(bare, frame, Image.new("RGB", doubled), type_size=64).reduce(2))
        for frame in range(first, len(scene), stride)[:STRIP_FRAMES]
    ]
    gutter = np.full((STRIP_FRAME_SIZE[1], GUTTER, 3), 255, np.uint8)
    row = np.hstack([part for panel in panels for part in (gutter, panel)][1:])
    picture = Image.fromarray(row)
    if caption := ". ".join(filter(None, [scene.walkers[0].label, scene.notice])):
        ImageDraw.Draw(picture).bitmap(
            (10, 8), _label(caption, 32, picture.width), scene.paints["ink"]
        )
    return iio.imwrite("<bytes>", np.asarray(picture), extension=".png", compress_level=1)


def _paint_all(scenes: tuple[Scene, ...], frame: int, image: Image.Image) -> Image.Image:
    if len(scenes) == 1:
        return _paint(scenes[0], frame, image)
    step = (image.width + GUTTER) // len(scenes)
    for place, scene in enumerate(scenes):
        panel = image.crop((0, 0, step - GUTTER, image.height))
        image.paste(_paint(scene, frame, panel, type_size=16), (place * step, 0))
    return image


def _paint(scene: Scene, frame: int, image: Image.Image, type_size: int = 20) -> Image.Image:
    draw, (width, height), paints = ImageDraw.Draw(image), image.size, scene.paints
    x, y, view_width, view_height = scene.camera[frame].tolist()
    zoom = min(width / view_width, height / view_height)

    def pixels(points: Array) -> list[float]:
        return ((points - (x, y)) * (zoom, -zoom) + (width / 2, height / 2)).ravel().tolist()

    def write(place: tuple[float, float], text: str, anchor: str) -> None:
        mask, left, top = _lettering(text, type_size, anchor, draw.fontmode)
        draw.bitmap((round(place[0]) + left, round(place[1]) + top), mask, paints["ink"])

    draw.rectangle((0, 0, width, height), paints["sky"])
    for polygon in scene.ground:
        draw.polygon(pixels(polygon), paints["ground"])
    for block in scene.blocks:
        draw.polygon(pixels(block), paints["stone"], paints["ink"])
    for post_x, post_y, label in scene.posts:
        if abs(post_x - x) * zoom < width / 2 + 2 * type_size:
            across, down = pixels(np.array([post_x, post_y]))
            draw.line((across, down, across, down + type_size / 2), paints["ink"], type_size // 10)
            if width > height and across < width - 6 * type_size:  # clear of the time stamp
                write((across, down + type_size * 0.6), label, "mt")
    for row, walker in enumerate(scene.walkers):
        parts = zip(walker.outlines, walker.fills, walker.poses[frame], strict=True)
        for outline, fill, (part_x, part_y, angle) in parts:
            cos, sin = math.cos(angle), math.sin(angle)
            corners = outline @ np.array([[cos, sin], [-sin, cos]]) + (part_x, part_y)
            draw.polygon(pixels(corners), fill, paints["ink"])
        if walker.label:
            top = 10 + row * (type_size + 4)
            draw.rectangle((10, top + 3, 26, top + 19), walker.colour)
            draw.bitmap((34, top), _label(walker.label, type_size), paints["ink"])
    if scene.notice:
        draw.bitmap(
            (10, 10 + len(scene.walkers) * (type_size + 4)),
            _label(scene.notice, type_size),
            paints["alert"],
        )
    write((width - 12, height - 8), f"{(frame + 1) * scene.dt:.2f} s", "rd")
    return image


@lru_cache(maxsize=256)
def _lettering(text: str, size: int, anchor: str, mode: str) -> tuple[Image.Image, int, int]:
    """A mask and its offset. Setting a post's label anew in each frame is most of the painting."""
    left, top, right, bottom = map(round, _font(size).getbbox(text, mode, anchor=anchor))
    mask = Image.new(mode, (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), text, "white", _font(size), anchor)
    return mask, left, top


@lru_cache(maxsize=32)
def _label(text: str, size: int, width: int = GIF_SIZE[0]) -> Image.Image:
    """A mask of a user's text. Pillow's font has only Latin; the SVG painter has the system's."""
    import vl_convert

    box = f'xmlns="http://www.w3.org/2000/svg" width="{width}" height="{size + 6}"'
    line = f'<text y="{size - 2}" font-family="sans-serif" font-size="{size}">{escape(text)}</text>'
    painted = Image.open(io.BytesIO(vl_convert.svg_to_png(f"<svg {box}>{line}</svg>")))
    return painted.getchannel("A").point(lambda alpha: 255 if alpha > 100 else 0, "1")


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)
