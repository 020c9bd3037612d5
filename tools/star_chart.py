"""Draws the star chart of Space Risk again. Its graph, tables and cards are read from maps/ and kept.

Run `python -m tools.star_chart`.
"""

from typing import Any

import numpy as np
import shapely
from shapely.ops import nearest_points

from tools.build_maps import Data, plan, write
from tools.shapes import Shapes, carve, cells, roughen

CELL, FIELD = 28, 37  # the radii of a cell of open space and of an asteroid field


def polar(center: Any, radius: Any, degrees: Any) -> Any:
    """The points at these distances and angles from a center."""
    turns = np.radians(degrees)
    return np.array(center) + np.stack([radius * np.cos(turns), radius * np.sin(turns)], axis=-1)


def disc(center: Any, radius: float) -> shapely.Polygon:
    return shapely.Polygon(polar(center, radius, np.arange(0, 360, 5)))


def rock(center: Any, radius: float, rng: np.random.Generator, corners: int = 7) -> shapely.Polygon:
    angles = (np.arange(corners) + rng.uniform(-0.3, 0.3, corners)) * 360 / corners + rng.uniform(0, 360)
    return shapely.Polygon(polar(center, radius * rng.uniform(0.8, 1.1, corners), angles))


def planet_shapes(planet: Data, band: float, seed: int) -> Shapes:
    """A planet's territories, and the orbits that lie against them."""
    center, radius = np.array(planet["at"]), planet["radius"]
    globe = disc(center, radius)
    plots = cells(
        {name: center + radius * np.array(at) for name, at in planet["sites"].items()}, globe.buffer(12)
    )
    shapes = carve(globe, {name: roughen(plot, [70, 28], 0.016, seed) for name, plot in plots.items()}, 0.15)
    for name, (start, end) in planet["orbits"].items():
        rim = polar(center, radius + band, np.linspace(start, end, 40))
        shapes[name] = shapely.Polygon([center, *rim]) - globe
    return shapes


def all_shapes(design: Data) -> Shapes:
    rng, shapes = np.random.default_rng(5), {}
    for seed, planet in enumerate(design["planets"].values()):
        shapes |= planet_shapes(planet, design["band"], seed)
    shapes |= {name: disc(at, CELL) for name, at in design["open_space"].items()}
    return shapes | {name: rock(at[:2], FIELD, rng, 13) for name, at in design["asteroids"].items()}


def lane(shapes: Shapes, a: str, b: str, bend: float) -> list[Any]:
    start, end = nearest_points(shapes[a], shapes[b].centroid)[0], nearest_points(shapes[b], shapes[a])[0]
    return [a, b, *np.round([start.x, start.y, end.x, end.y], 1).tolist(), bend]


def main() -> None:
    design = plan("space")
    shapes = all_shapes(design)
    design["routes"] = [lane(shapes, *each) for each in design["lanes"]]
    write("space", design, shapes, theme="dark", background="#080c1f")


if __name__ == "__main__":
    main()
