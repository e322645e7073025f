"""Meshes of a given triangle count that are each hard in one way, and how to save them."""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

#: The three corners of each triangle.
Soup = NDArray[np.float32]

STL_RECORD = np.dtype([("normal", "<f4", 3), ("corners", "<f4", (3, 3)), ("colour", "<u2")])
CUBE = np.array([[x, y, z] for x in (0, 1) for y in (0, 1) for z in (0, 1)], np.float32)
CUBE_SIDES = [[0, 1, 3, 2], [4, 6, 7, 5], [0, 4, 5, 1], [2, 3, 7, 6], [0, 2, 6, 4], [1, 5, 7, 3]]
CUBE_SOUP: Soup = CUBE[np.array(CUBE_SIDES)[:, [0, 1, 2, 0, 2, 3]].reshape(-1, 3)]


def skin(grid: NDArray[np.floating]) -> Soup:
    """The triangles of a grid of points that closes on itself both ways."""
    here = grid.astype(np.float32)
    down, right = np.roll(here, -1, 0), np.roll(here, -1, 1)
    across = np.roll(down, -1, 1)
    return np.stack([here, down, across, here, across, right], axis=2).reshape(-1, 3, 3)


def circle(steps: int) -> NDArray[np.float64]:
    return np.linspace(0, math.tau, steps, endpoint=False)


def scan(triangles: int) -> Soup:
    """A lumpy ring of tiny triangles, with no symmetry and no flat face."""
    u = circle(round(math.sqrt(triangles)))[:, None]
    v = circle(triangles // (2 * len(u)))[None, :]
    tube = 14 + 4 * np.sin(u) + 2 * np.sin(2 * u + v + 1) + 0.4 * np.sin(17 * u) * np.sin(11 * v)
    radius = 40 + tube * np.cos(v)
    return skin(np.stack([1.3 * radius * np.cos(u), radius * np.sin(u), tube * np.sin(v)], axis=2))


def slivers(triangles: int) -> Soup:
    """An extruded cam with a bore, as CAD saves it: each triangle runs the length of a face."""
    u = circle(triangles // 8)[:, None]
    outer = 30 + 6 * np.sin(u) + 3 * np.sin(2 * u + 1) + np.sin(9 * u)
    bore = np.full_like(outer, 4)
    radius = np.hstack([outer, outer, bore, bore])
    height = np.broadcast_to([0.0, 90.0, 90.0, 0.0], radius.shape)
    return skin(np.stack([radius * np.cos(u), radius * np.sin(u), height], axis=2))


def parts(triangles: int) -> Soup:
    """A plate of separate rings of 200 triangles, no two of the same proportions."""
    count = triangles // 200
    sizes = np.random.default_rng(count).uniform(0.03, 0.08, (count, 1, 1, 3))
    row, column = np.divmod(np.arange(count), math.ceil(1.2 * math.sqrt(count)))
    places = 14 * np.stack([column, row, 0 * row], axis=1)[:, None, None]
    return np.asarray(scan(200) * sizes + places, np.float32).reshape(-1, 3, 3)


def box(_triangles: int) -> Soup:
    return CUBE_SOUP * np.array([40, 25, 10], np.float32)


KINDS: dict[str, Callable[[int], Soup]] = {
    kind.__name__: kind for kind in (box, scan, slivers, parts)
}


def turned(soup: Soup) -> Soup:
    turn, _ = np.linalg.qr(np.random.default_rng(1).normal(size=(3, 3)))
    turn *= np.linalg.det(turn)
    return np.asarray(soup.reshape(-1, 3) @ turn + 25, np.float32).reshape(-1, 3, 3)


def with_boss(soup: Soup) -> Soup:
    """A revision: a block of a twentieth of the model's size stands on its highest point."""
    points = soup.reshape(-1, 3)
    size = np.ptp(points[:: max(1, len(points) // 1000)], axis=0).max() / 20
    return np.concatenate([soup, (CUBE_SOUP - 0.3) * size + points[points[:, 2].argmax()]])


def save_stl(soup: Soup, path: Path) -> Path:
    records = np.zeros(len(soup), STL_RECORD)
    records["corners"] = soup
    with path.open("wb") as file:
        file.write(bytes(80) + len(soup).to_bytes(4, "little"))
        records.tofile(file)
    return path
