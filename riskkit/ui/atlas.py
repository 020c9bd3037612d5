"""A board as a plain Plotly figure, on which the table and other pictures build.

The figure has no margins, and its axes are the drawing's own, so y runs down. From the bottom up it
holds decorations, the continents' colored shores, a filled trace for each territory, the continents'
frontiers, routes, and names. Only the territories answer the mouse.
"""

import math
import random
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import plotly.graph_objects as go

from riskkit.arguments import whole
from riskkit.board import Board
from riskkit.board.drawing import LINE_HEIGHT
from riskkit.board.geometry import heading
from riskkit.board.schema import Caption, Circle, Line, Point, Ring, Stars
from riskkit.ui import atlas_colors as colors
from riskkit.ui.atlas_text import escape

Trace = dict[str, Any]

FONT = "Helvetica, Arial, 'Liberation Sans', sans-serif"
SMALLEST_FONT = 6.5  # smaller names are left to the hover label


def scale(board: Board, width: int = 900) -> float:
    """Pixels for each unit of the board's drawing, in a figure of this width."""
    return whole("width", width, 100, 10_000) / board.drawing.width


def fitting_width(board: Board, width: int = 900, height: int = 540) -> int:
    """The width of the largest figure of this board that fits a box."""
    return max(100, min(width, int(height * board.drawing.width / board.drawing.height)))


def board_figure(
    board: Board, width: int = 900, *, fills: Mapping[str, str] | None = None, names: bool = True
) -> go.Figure:
    """The empty board, `width` pixels wide. `fills` recolors the territories that it names.

    >>> from riskkit.board import load_map
    >>> figure = board_figure(load_map("classic"))
    >>> figure.data[territory_traces(figure)["Peru"]].fill
    'toself'
    """
    drawing, zoom = board.drawing, scale(board, width)
    chosen = {board.resolve(name): color for name, color in (fills or {}).items()}
    traces = [
        *_decorations(board, zoom),
        *_shores(board),
        *_territories(board, colors.fills(board) | chosen),
        *_frontiers(board),
        *_routes(board),
        *(_names(board, zoom) if names else ()),
    ]
    axis = {"visible": False, "fixedrange": True}
    layout = {
        "template": "none",
        "width": width,
        "height": max(10, round(drawing.height * zoom)),
        "margin": {"l": 0, "r": 0, "t": 0, "b": 0},
        "xaxis": axis | {"range": [0, drawing.width]},
        "yaxis": axis | {"range": [drawing.height, 0]},
        "paper_bgcolor": colors.background(board),
        "plot_bgcolor": colors.background(board),
        "font": {"family": FONT, "color": colors.theme(board).ink},
        "showlegend": False,
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {"bgcolor": "#22303c", "bordercolor": "#ffffff", "font": {"color": "#ffffff"}},
        "modebar": {
            "remove": ["zoom", "pan", "select", "lasso", "zoomin", "zoomout", "autoscale", "resetscale"]
        },
        "annotations": list(_continent_names(board, zoom)),
    }
    return go.Figure([trace for trace in traces if trace["x"]], layout)


def territory_traces(figure: go.Figure) -> dict[str, int]:
    """The index in `figure.data` of each territory's filled trace."""
    metas = enumerate(trace.meta for trace in figure.data)
    return {meta["territory"]: i for i, meta in metas if isinstance(meta, dict) and "territory" in meta}


def strokes(lines: Iterable[Line], color: str, width: float, dash: str = "solid", **more: Any) -> Trace:
    """Many lines as one trace."""
    points = [point for line in lines for point in (*line, (None, None))][:-1]
    style = {"color": color, "width": width, "dash": dash, "simplify": False}
    return _trace(points, "lines", line=style) | more


def _trace(points: Iterable[tuple[float | None, float | None]], mode: str, **more: Any) -> Trace:
    x, y = list(zip(*points, strict=True)) or ((), ())
    return {"type": "scatter", "x": x, "y": y, "mode": mode, "hoverinfo": "skip"} | more


def _closed(rings: Iterable[Ring]) -> list[Line]:
    return [(*ring, ring[0]) for ring in rings]


def _decorations(board: Board, zoom: float) -> Iterator[Trace]:
    drawing, ink = board.drawing, colors.theme(board).ink
    for item in drawing.decorations:
        if isinstance(item, Stars):
            draw = random.Random(item.seed).random
            sky = [
                (round(draw() * drawing.width, 1), round(draw() * drawing.height, 1))
                for _ in range(item.count)
            ]
            sizes = [round(1 + 2 * draw() ** 4, 1) for _ in sky]
            yield _trace(sky, "markers", marker={"size": sizes, "color": item.color, "line": {"width": 0}})
        elif not isinstance(item, Caption):
            lines = _closed([_circle(item.at, item.radius)]) if isinstance(item, Circle) else item.lines
            fill = {"fill": "toself", "fillcolor": item.fill} if item.fill else {}
            dash = "4px,4px" if item.dashed else "solid"
            yield strokes(
                lines, item.color or item.fill or ink, item.width, dash, opacity=item.opacity, **fill
            )
        else:
            font = {"size": max(1, item.size * zoom), "color": item.color or ink}
            yield _trace([item.at], "text", text=["<br>".join(escape(item.text).splitlines())], textfont=font)


def _circle(center: Point, radius: float) -> Ring:
    turns = (math.tau * step / 72 for step in range(72))
    return tuple((center[0] + radius * math.cos(t), center[1] + radius * math.sin(t)) for t in turns)


def _shores(board: Board) -> Iterator[Trace]:
    """A band of each continent's color around it, which shows whatever fills its territories."""
    for zone, color in colors.continent_colors(board).items():
        rings = (ring for name in board.continents[zone].territories for ring in board.drawing.shapes[name])
        yield strokes(_closed(rings), color, 4 if board.drawing.invented else 6, opacity=0.85)


def _territories(board: Board, fills: Mapping[str, str]) -> Iterator[Trace]:
    look, zones = colors.theme(board), colors.continent_colors(board)
    for name, rings in board.drawing.shapes.items():
        zone = board.continent_of.get(name)
        edge = colors.mix(zones[zone], look.ink, 0.55) if zone else colors.mix(look.sea, look.ink, 0.25)
        yield strokes(
            _closed(rings),
            edge,
            1,
            "2px,3px" if board.terrain[name] == "asteroids" else "solid",
            fill="toself",
            fillcolor=fills[name],
            name=escape(name),
            text=escape(f"{name} ({zone})" if zone else name),
            meta={"territory": name},
            hoveron="fills",
            hoverinfo="text",
        )


def _frontiers(board: Board) -> Iterator[Trace]:
    """A heavier line where two continents meet on land."""
    homes = board.continent_of
    lines = [
        line
        for (a, b), edge in board.drawing.edges.items()
        if a in homes and b in homes and homes[a] != homes[b]
        for line in edge
    ]
    yield strokes(lines, colors.theme(board).ink, 2.2, opacity=0.85)


def _routes(board: Board) -> Iterator[Trace]:
    look = colors.theme(board)
    routes = [route for route in board.drawing.routes if route.lines]
    yield strokes((line for route in routes for line in route.lines), look.route, 1.5, "4px,2px")
    ports = [route.lines[0][0] for route in routes] + [r.lines[-1][-1] for r in routes if not r.one_way]
    dot = {"size": 4.5, "color": look.paper, "line": {"color": look.route, "width": 1.3}}
    yield _trace(ports, "markers", marker=dot)
    tips = [route.lines[-1][-2:] for route in routes if route.one_way]
    angles = [heading(*tip) + 90 for tip in tips]
    arrow = {"symbol": "arrow", "size": 10, "angle": angles, "color": look.ink}
    yield _trace((tip[1] for tip in tips), "markers", marker=arrow)


def _names(board: Board, zoom: float) -> Iterator[Trace]:
    drawing, look = board.drawing, colors.theme(board)
    if drawing.lettering * zoom < SMALLEST_FONT:
        return
    # Each line is its own point, because Plotly sets the lines of one text too far apart for a map.
    points, texts, step = [], [], drawing.lettering * LINE_HEIGHT
    for label in drawing.labels.values():
        for row, line in enumerate(label.lines):
            points.append((label.at[0], label.at[1] + step * (row - (len(label.lines) - 1) / 2)))
            texts.append(escape(line))
    glow = ", ".join([f"0 0 2px {look.paper}"] * 3)
    font = {"size": drawing.lettering * zoom, "color": look.ink, "shadow": glow}
    yield _trace(points, "text", text=texts, textfont=font, name="names")


def _continent_names(board: Board, zoom: float) -> Iterator[dict[str, Any]]:
    drawing, zones = board.drawing, colors.continent_colors(board)
    size = 11 * zoom if drawing.invented else 1.1 * drawing.lettering * zoom
    for zone, (x, y) in drawing.continent_labels.items():
        yield {
            "x": x,
            "y": y,
            "text": f"<b>{escape(zone)}  {board.continents[zone].bonus:+}</b>",
            "showarrow": False,
            "font": {"size": min(max(size, SMALLEST_FONT), 20), "color": "#ffffff"},
            "bgcolor": colors.mix(zones[zone], "#101820", 0.3),
            "bordercolor": zones[zone],
            "borderpad": 2 if size > 8 else 0,
        }
