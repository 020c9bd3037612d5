"""Decorations for the shipped maps, as entries of a drawing."""

from typing import Any

import numpy as np
import shapely

from riskkit.board.geometry import arc

Decoration = dict[str, Any]

INK, PAPER = "#27425a", "#fffaec"


def graticule(width: float, height: float, color: str, opacity: float) -> list[Decoration]:
    """Meridians that bow outward, and parallels."""
    meridians = [
        arc((width * (0.5 + k / 13), 0), (width * (0.5 + k / 13), height), -k / 70) for k in range(-6, 7)
    ]
    parallels = [((0, height * k / 8), (width, height * k / 8)) for k in range(1, 8)]
    return [
        {"kind": "line", "lines": meridians + parallels, "color": color, "width": 0.6, "opacity": opacity}
    ]


def compass(x: float, y: float, radius: float) -> list[Decoration]:
    """A rose of eight points, each half dark and half light."""
    parts: list[Decoration] = [
        {"kind": "ring", "at": [x, y], "radius": round(radius * share, 1), "color": PAPER, "width": width}
        for share, width in ((0.68, 1.6), (0.76, 0.6))
    ]
    for first, reach in ((1, 0.62), (0, 1.0)):
        for side, fill in ((1, INK), (-1, PAPER)):
            blade = np.array([0, reach, reach * 0.14 * (1 + side * 1j), 0]) * radius
            turned = (complex(x, y) + blade * 1j ** (eighth / 2) for eighth in range(first, 8, 2))
            lines = [np.column_stack([z.real, z.imag]).round(1).tolist() for z in turned]
            parts.append({"kind": "line", "lines": lines, "color": INK, "fill": fill, "width": 0.5})
    return parts


def halo(x: float, y: float, radius: float) -> list[Decoration]:
    """A glow that lifts the Moon off the sea."""
    return [
        {
            "kind": "ring",
            "at": [x, y],
            "radius": radius + spread,
            "fill": "#cfdcf5",
            "width": 0,
            "opacity": 0.09,
        }
        for spread in (5, 9, 14, 20)
    ]


def hexagon(x: float, y: float, radius: float) -> shapely.Polygon:
    corners = complex(x, y) + (radius - 6) * np.exp(1j * np.pi * (np.arange(6) / 3 + 0.5))
    return shapely.Polygon(np.column_stack([corners.real, corners.imag])).buffer(6, 3)
