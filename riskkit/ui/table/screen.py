"""The two widgets behind a table: the Plotly board, and the screen of pieces and controls laid over it."""

from collections.abc import Mapping
from functools import lru_cache
from html import escape

import anywidget
import ipywidgets
import plotly.graph_objects as go
import traitlets

from riskkit.board import Board
from riskkit.ui.atlas import board_figure, fitting_width, territory_traces
from riskkit.ui.story import asset
from riskkit.ui.svg import shape_defs, shape_id, view_box


class Screen(anywidget.AnyWidget):
    """Shows the HTML of each region, and reports what is pressed. All of its state is the kernel's."""

    _esm = asset("table/screen.js")
    _css = asset("look.css") + asset("table/table.css")

    bar = traitlets.Unicode().tag(sync=True)
    land = traitlets.Unicode().tag(sync=True)  # the territories' outlines, which take the clicks
    pieces = traitlets.Unicode().tag(sync=True)
    strip = traitlets.Unicode().tag(sync=True)
    panel = traitlets.Unicode().tag(sync=True)
    sheet = traitlets.Unicode().tag(sync=True)  # covers the map, as the lobby does
    tips = traitlets.Dict().tag(sync=True)  # what each territory holds, in words
    pulse = traitlets.Dict().tag(sync=True)  # the painting's number, the message answered, the wait to a tick


class Map(ipywidgets.Box):  # type: ignore[misc]
    """The board as a Plotly figure whose territories change color."""

    def __init__(self) -> None:
        super().__init__()
        self.add_class("rk-board")
        self.board: Board | None = None
        self.figure: go.FigureWidget | None = None
        self._fills: dict[str, str] = {}

    def paint(self, board: Board, fills: Mapping[str, str]) -> None:
        """Recolor the territories that changed, or draw another board."""
        if self.figure is None or board != self.board:
            self._draw(board, fills)
        elif changed := [name for name in fills if fills[name] != self._fills[name]]:
            colors = {"fillcolor": [fills[name] for name in changed]}
            self.figure.plotly_restyle(colors, [self._traces[name] for name in changed])
            # Private API. Without it a reloaded page draws the colors that the figure was made with.
            self.figure._widget_data[:] = self.figure._data
        self._fills = dict(fills)

    def _draw(self, board: Board, fills: Mapping[str, str]) -> None:
        old, self.board = self.figure, board
        self.figure = go.FigureWidget(board_figure(board, fitting_width(board), fills=fills))
        self.figure._config = {**self.figure._config, "staticPlot": True, "responsive": False}
        self._traces = territory_traces(self.figure)
        self.children = (self.figure,)
        if old is not None:
            old.close()


@lru_cache(maxsize=16)
def land_svg(board: Board) -> str:
    """An unseen shape over each territory, for the mouse and the keyboard."""
    shapes = "".join(
        f'<use href="#{shape_id(board, name)}" data-territory="{escape(name)}" role="button" tabindex="-1" '
        f'aria-label="{escape(name)}" data-at="{x:.1f} {y:.1f}"/>'
        for name, (x, y) in board.drawing.anchors.items()
    )
    return (
        f'<svg class="rk-art" {view_box(board)} data-width="{fitting_width(board)}" tabindex="0" '
        f'aria-label="The map. Arrow keys move, and Enter picks.">{shape_defs(board)}{shapes}</svg>'
    )
