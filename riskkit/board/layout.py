"""Invents shapes for a map that has only coordinates, or nothing but its graph."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from riskkit.board.geometry import Points, toward
from riskkit.board.schema import Point, Ring

if TYPE_CHECKING:
    from riskkit.board.model import Board

PAGE = np.array([900.0, 540.0])
FOOTER = 20  # the height of one row of the continents' key
KEY_WIDTH = 150


def invent(board: "Board", given: Mapping[str, Point]) -> tuple[Point, dict[str, Ring], dict[str, Point]]:
    """The page's size, a tile for each territory, and the place of each continent's name."""
    names = board.territories
    page = PAGE * max(1.0, math.sqrt(len(names) / 80))
    spacing = min(150.0, math.sqrt(page.prod() / len(names)) * 0.76)
    sites = np.array([given[name] for name in names]) if given else _arrange(board)
    sites = _spread(_fit(sites, page, spacing * 0.75), page, spacing)
    tiles = {}
    for index, name in enumerate(names):
        joined = {names.index(other) for other in board.neighbors[name] if name in board.neighbors[other]}
        tiles[name] = _tile(sites, index, joined, spacing, page)
    columns = min(int(page[0] // KEY_WIDTH), len(board.continents)) or 1
    key = {
        zone: (float(page[0]) * (i % columns + 0.5) / columns, float(page[1]) + FOOTER * (i // columns + 0.5))
        for i, zone in enumerate(board.continents)
    }
    height = max((y + FOOTER * 0.8 for _, y in key.values()), default=float(page[1]))
    return (float(page[0]), height), tiles, key


def _arrange(board: "Board") -> Points:
    """Sites whose distances follow the graph's, by stress majorization from classical scaling."""
    import networkx as nx

    graph = nx.Graph(board.graph)
    for a, b, border in graph.edges(data=True):
        border["weight"] = 1.0 if board.continent_of.get(a) == board.continent_of.get(b) else 1.3
    wanted = nx.floyd_warshall_numpy(graph, list(board.territories))
    wanted[np.isinf(wanted)] = wanted[np.isfinite(wanted)].max() + 1
    centering = np.eye(len(wanted)) - 1 / len(wanted)
    values, vectors = np.linalg.eigh(-centering @ wanted**2 @ centering / 2)
    sites = vectors[:, [-1, -2]] * np.sqrt(np.abs(values[[-1, -2]]))
    sites += np.random.default_rng(0).normal(0, 0.05, sites.shape)
    weights = 1 / (wanted + np.eye(len(wanted))) ** 2 - np.eye(len(wanted))
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, hermitian=True)
    for _ in range(120):
        pulls = weights * wanted / np.maximum(_distances(sites), 1e-9)
        sites = inverse @ (pulls.sum(axis=1)[:, None] * sites - pulls @ sites)
    return np.asarray(sites)


def _distances(sites: Points) -> Points:
    return np.asarray(np.hypot(sites[:, :1] - sites[:, 0], sites[:, 1:] - sites[:, 1]))


def _fit(sites: Points, page: Points, margin: float) -> Points:
    """Sites stretched over the page, but never one way more than twice the other."""
    low, high = sites.min(axis=0), sites.max(axis=0)
    stretch = (page - 2 * margin) / np.maximum(high - low, 1e-9)
    return np.asarray((sites - (low + high) / 2) * np.minimum(stretch, 2 * stretch.min()) + page / 2)


def _spread(sites: Points, page: Points, spacing: float) -> Points:
    """Push crowded sites apart until each has room for its pieces."""
    sites = sites + np.random.default_rng(0).normal(0, 0.01, sites.shape)  # parts sites that coincide
    for _ in range(150):
        apart = np.maximum(_distances(sites), 1e-9)
        pushes = np.maximum(spacing - apart, 0) / apart
        np.fill_diagonal(pushes, 0)
        moves = 0.25 * (pushes.sum(axis=1)[:, None] * sites - pushes @ sites)
        moves *= np.minimum(1, spacing / 8 / np.maximum(np.hypot(*moves.T), 1e-9))[:, None]
        sites = np.clip(sites + moves, spacing * 0.6, page - spacing * 0.6)
    return sites


def _tile(sites: Points, index: int, joined: set[int], spacing: float, page: Points) -> Ring:
    """The land nearest to one site. It meets its neighbors, and leaves water toward everyone else."""
    site, reach = sites[index], spacing * 0.9
    turns = np.linspace(0, 2 * math.pi, 14, endpoint=False) + index
    corners = list(site + reach * np.column_stack([np.cos(turns), np.sin(turns)]))
    apart = np.maximum(np.hypot(*(sites - site).T), 1e-9)
    for other in np.flatnonzero(apart < 2.3 * reach):
        if other != index:
            water = 0 if other in joined else min(spacing * 0.08, apart[other] / 4)
            corners = _clip(corners, site, (sites[other] - site) / apart[other], apart[other] / 2 - water)
    for axis, direction in enumerate(np.eye(2)):
        corners = _clip(corners, site, direction, page[axis] - site[axis] - 6)
        corners = _clip(corners, site, -direction, site[axis] - 6)
    return _rounded([(float(x), float(y)) for x, y in corners], spacing * 0.1)


def _clip(corners: list[Points], site: Points, direction: Points, limit: float) -> list[Points]:
    """The part of a convex tile that reaches no farther than `limit` in one direction."""
    beyond = ((np.array(corners) - site) @ direction - limit).tolist()
    kept = []
    for i, corner in enumerate(corners):
        if (beyond[i - 1] > 0) != (beyond[i] > 0):
            kept.append(corner + (corners[i - 1] - corner) * beyond[i] / (beyond[i] - beyond[i - 1]))
        if beyond[i] <= 0:
            kept.append(corner)
    return kept


def _rounded(corners: list[Point], cut: float) -> Ring:
    ring = []
    for i, corner in enumerate(corners):
        before, after = (
            toward(corner, other, min(cut, math.dist(corner, other) / 3))
            for other in (corners[i - 1], corners[(i + 1) % len(corners)])
        )
        middle = (before[0] + 2 * corner[0] + after[0]) / 4, (before[1] + 2 * corner[1] + after[1]) / 4
        ring += [before, middle, after]
    return tuple((round(x, 1), round(y, 1)) for x, y in ring)
