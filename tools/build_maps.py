"""Draws the shipped maps again. Their graphs are read from maps/ and left as they are.

Run `python -m tools.build_maps FOLDER`, where the folder holds Natural Earth's shapefiles.
"""

import argparse
import json
import tomllib
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from shapely.affinity import affine_transform

from riskkit.board import Board
from riskkit.resources import shipped
from tools import earth, ornaments
from tools.shapes import Shapes, carve, cells, islands, place, roughen, route, smooth

Data = dict[str, Any]


def plan(name: str) -> Data:
    return tomllib.loads((Path(__file__).parent / f"{name}.toml").read_text(encoding="utf-8"))


def graph(name: str) -> Board:
    """A shipped map without its old drawing, which an edited graph may no longer fit."""
    return Board.from_dict(json.loads((shipped("maps") / f"{name}.json").read_bytes()) | {"drawing": {}})


def write(name: str, design: Data, shapes: Shapes, **more: Any) -> None:
    board = graph(name)
    drawing = {
        "size": design["size"],
        "lettering": design["lettering"],
        "continents": design["continents"],
        "territories": {t: place(t, shapes[t], design) for t in board.territories},
        "routes": [route(shapes, *each) for each in design["routes"]],
    }
    Board.from_dict(board.to_dict() | {"drawing": drawing | more}).save(shipped("maps") / f"{name}.json")


def classic(land: Shapes) -> None:
    design = plan("world")
    decorations = [
        *ornaments.graticule(*design["size"], "#ffffff", 0.3),
        *ornaments.compass(84, 440, 46),
    ]
    write("classic", design, land, decorations=decorations)


def year_2210(land: Shapes) -> None:
    design, board = plan("2210"), graph("2210")
    name_of = {old: name for name, old in board.extras["classic_name_of"].items()}

    def moved(old: str, shape: shapely.Geometry) -> shapely.Geometry:
        name = name_of[old]
        shift = design["shifts"].get(name) or design["shifts"][board.continent_of[name]]
        return affine_transform(shape, [1, 0, 0, design["taller"], *shift])

    shapes = {name_of[old]: moved(old, shape) for old, shape in land.items()}
    drawn = {frozenset(each[:2]) for each in design["routes"]}
    for a, b, x, y, to_x, to_y, bend in plan("world")["routes"]:
        if name_of[b] in board.neighbors[name_of[a]] and {name_of[a], name_of[b]} not in drawn:
            start, end = moved(a, shapely.Point(x, y)), moved(b, shapely.Point(to_x, to_y))
            design["routes"].append([name_of[a], name_of[b], start.x, start.y, end.x, end.y, bend])
    shapes |= {name: ornaments.hexagon(*at, 36) for name, at in design["water"].items()}

    center, radius = np.array(design["moon"]["at"]), design["moon"]["radius"]
    disc = shapely.Point(center).buffer(radius, 48)
    plains = cells({name: center + at for name, at in design["craters"].items()}, disc.buffer(10))
    shapes |= carve(disc, {name: roughen(plain, [60, 25], 0.014, 1) for name, plain in plains.items()}, 0.8)
    decorations = [
        *ornaments.graticule(*design["size"], "#5fb4e8", 0.16),
        *ornaments.halo(*center.tolist(), radius),
    ]
    write("2210", design, shapes, theme="dark", background="#0e2140", decorations=decorations)


def teaching() -> None:
    design = plan("teaching")
    outline = shapely.union_all([shapely.Polygon(coast) for coast in design["coasts"]])
    outline = smooth(outline - shapely.Polygon(design["lake"]), 7)
    coast = smooth(roughen(outline, [90, 43, 21, 11], 0.042, 3), 1)
    plots = cells(design["sites"], outline)
    seeds = {name: roughen(plot, [90, 43], 0.042, 3) for name, plot in plots.items()}
    shapes = carve(shapely.MultiPolygon(islands(coast, 100, 100)), seeds)
    decorations = [*ornaments.graticule(*design["size"], "#ffffff", 0.3), *ornaments.compass(76, 456, 46)]
    write("teaching", design, shapes, decorations=decorations)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help=f"a folder with {earth.PROVINCES} somewhere in it")
    world = plan("world")
    territories = earth.read_territories(parser.parse_args().folder, world["claims"])
    land = earth.stretch(territories, world, graph("classic"))
    classic(land)
    year_2210(land)
    teaching()


if __name__ == "__main__":
    main()
