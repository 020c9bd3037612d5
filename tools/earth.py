"""Natural Earth's provinces, joined into territories and stretched over the page."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import shapefile
import shapely
from numpy.typing import NDArray
from scipy.interpolate import RBFInterpolator
from shapely.affinity import translate
from shapely.geometry import shape

from riskkit.board import Board
from tools.shapes import Shapes, carve, islands, smooth

PROVINCES = "ne_10m_admin_1_states_provinces_lakes.shp"


def read_territories(folder: Path, claims: dict[str, str]) -> Shapes:
    """Each territory in degrees of longitude and latitude."""
    owner = {claim.strip(): name for name, listed in claims.items() for claim in listed.split(",")}
    parts = defaultdict(list)
    for province in shapefile.Reader(next(folder.rglob(PROVINCES))).iterShapeRecords():
        country = province.record["adm0_a3"]
        if name := owner.get(f"{country}/{province.record['name']}", owner.get(country)):
            for part in shapely.get_parts(shape(province.shape)):
                if part.area > 0.02:
                    past_date_line = country == "RUS" and part.centroid.x < 0
                    parts[name].append(translate(part.simplify(0.02).buffer(0.04, 1), 360 * past_date_line))
    return {name: shapely.union_all(pieces) for name, pieces in parts.items()}


def stretch(territories: Shapes, world: dict[str, Any], board: Board) -> Shapes:
    """The territories on the page, with coasts simple enough for a game board."""
    plates, omitted = world["plates"], shapely.union_all([shapely.box(*box) for box in world["omit"]])
    apart = {name for plate in plates for name in plate.get("territories", ())}
    seeds, coasts = {}, []
    for plate in plates:
        names = plate.get("territories") or [
            name
            for zone in plate["continents"]
            for name in board.continents[zone].territories
            if name not in apart
        ]
        pins = np.array(plate["pins"], dtype=float)
        reach = shapely.MultiPoint(pins[:, :2]).convex_hull.buffer(1)
        warp = RBFInterpolator(_miller(pins[:, :2]), pins[:, 2:])
        for name in names:
            near = shapely.MultiPolygon(
                [
                    part
                    for part in islands(territories[name])
                    if part.intersects(reach) and not omitted.contains(part.centroid)
                ]
            )
            on_page = shapely.transform(
                near.segmentize(0.5), lambda points, warp=warp: warp(_miller(points)).round(3)
            )
            seeds[name] = shapely.MultiPolygon(
                islands(on_page.simplify(0.2).buffer(0), plate.get("smallest", 25))
            )
        coasts.append(shapely.union_all([seeds[name] for name in names]).buffer(plate.get("swell", 0.4)))
    land = shapely.MultiPolygon(islands(smooth(shapely.union_all(coasts), 0.8), 40, lakes=60))
    return carve(land, seeds)


def _miller(degrees: NDArray[np.float64]) -> NDArray[np.float64]:
    longitude, latitude = np.radians(degrees).T
    return np.column_stack([longitude, 1.25 * np.arcsinh(np.tan(0.8 * latitude))])
