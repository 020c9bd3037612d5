"""The table widget: it takes messages from the screen, hands them to a tab, and paints the result."""

import traceback
import warnings
import weakref
from collections.abc import Callable
from functools import partial
from html import escape
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

from riskkit.arguments import match_name
from riskkit.engine import Game, IllegalMove
from riskkit.ui import story
from riskkit.ui.pieces import scene_svg
from riskkit.ui.svg import view_box
from riskkit.ui.table.controls import Controls, Handler
from riskkit.ui.table.play_tab import SPEEDS, PlayTab
from riskkit.ui.table.screen import Map, Screen, land_svg
from riskkit.ui.table.sitting import Seats, Sitting
from riskkit.ui.table.tab import Tab

TABS: tuple[type[Tab], ...] = (PlayTab,)


class Table(ipywidgets.Box):  # type: ignore[misc]
    """A game on a map, played with the mouse or the keyboard. `riskkit.play` makes one.

    `game` is the game on the table, and `errors` holds any exception that a click ran into.
    """

    def __init__(self, game: Game | None, bots: Seats, speed: str, autosave: object) -> None:
        self.speed = match_name("speed", speed, SPEEDS)
        self.errors: list[Exception] = []
        self.sitting: Sitting | None = None
        self.map, self.screen = Map(), Screen()
        self._handlers: dict[str, Handler] = {}
        self._notice, self._message, self._painted = "", "", None
        super().__init__([self.map, self.screen])
        for name in ("rk", "rk-table", *story.PLAIN_TEXT.split()):
            self.add_class(name)
        assert game is not None
        self.seat(game, bots)
        self.paint()
        self.screen.on_msg(self._receive)
        _repaint_after_cells(self)

    @property
    def game(self) -> Game | None:
        """The game on the table, or None while the lobby has started none."""
        return self.sitting.game if self.sitting else None

    def seat(self, game: Game, bots: Seats) -> None:
        """Put a game on the table."""
        sitting = Sitting(game, bots)
        sitting.deal()
        self.sitting = sitting
        self.tabs = {kind.name: kind(self) for kind in TABS}
        self.show("Play")

    def show(self, name: str) -> None:
        """Open a tab."""
        self.tabs[name].enter()
        self.tab = self.tabs[name]

    def say(self, text: str, tone: str = "news", more: str = "") -> None:
        """Show a notice until the next click. `more` is HTML."""
        self._notice = f'<div class="rk-notice rk-{tone}" role="alert">{escape(text)}{more}</div>'

    def download(self, name: str, data: bytes) -> None:
        """Hand a file to the browser that asked for it."""
        self.screen.send({"name": name, "answers": self._message}, [data])

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._message, name, value = message.get("id", ""), message["name"], message.get("value")
        if name == "tick":
            if value != self.screen.pulse["number"]:  # from a second view, or overtaken by a click
                return self._pulse(self.screen.pulse["wait"])
        else:
            self._notice = ""
        handler = self._handlers.get(name, lambda _: None)
        self._guard(partial(handler, (value, bytes(buffers[0])) if buffers else value))
        if not self._guard(self.paint) and not self._guard(self._paint_notice):
            self._pulse(None)

    def _guard(self, action: Callable[[], object]) -> bool:
        """Run an action, and show whatever goes wrong: an exception in a widget's callback is never seen."""
        try:
            with warnings.catch_warnings(record=True) as caught:
                warnings.simplefilter("always", UserWarning)
                action()
            for warning in (each for each in caught if each.category is UserWarning):
                self.say(str(warning.message))
            return True
        except IllegalMove as refusal:
            rule = story.rule_html(self.sitting.view(), refusal.rule) if self.sitting else ""
            self.say(refusal.reason, "refusal", f"<details><summary>The rule</summary>{rule}</details>")
        except (ValueError, OSError) as error:
            self.say(str(error), "refusal")
        except Exception as error:
            self.errors.append(error)
            more = f"<details><summary>Details</summary><pre>{escape(traceback.format_exc())}</pre></details>"
            self.say(f"Something went wrong, and the game is as it was: {error!r}", "error", more)
        play = self.tabs.get("Play")
        if (
            isinstance(play, PlayTab)
            and self.sitting
            and self.sitting.running
            and action == self._handlers.get("tick")
        ):
            play.paused = True
        return False

    def _paint_notice(self) -> None:
        """When a tab cannot be painted, show why, and a way back."""
        ui = Controls()
        self.screen.bar, self.screen.sheet = self._bar(ui, ""), ""
        self.screen.panel, self._handlers = self._notice, ui.handlers
        self._pulse(None)

    def paint(self) -> None:
        """Draw everything from the game as it stands. Only what has changed goes to the browser."""
        ui, tab, screen = Controls(), self.tab, self.screen
        ui.handlers["tick"] = lambda _: tab.tick()
        ui.handlers["territory"] = lambda click: tab.click(*click)
        ui.handlers["too large"] = lambda file: self.say(
            "{} has {:,} bytes, and a browser can send {:,}. Open it by its path with rk.play.".format(*file),
            "refusal",
        )
        with screen.hold_sync():
            screen.panel, screen.sheet = tab.panel(ui) + self._notice, tab.sheet(ui)
            heading, recolor = "<b>riskkit</b>", None
            if self.sitting:
                heading, recolor = self._paint_map(self.sitting, tab)
            screen.bar, self._handlers = self._bar(ui, heading), ui.handlers
            self._pulse(tab.wait())
        if recolor:
            recolor()

    def _paint_map(self, sitting: Sitting, tab: Tab) -> tuple[str, Callable[[], None]]:
        view, screen = tab.view(), self.screen
        board, scene = view.board, view.rules.scene()
        if board != self.map.board:
            screen.land = land_svg(board)
        bots = ["" if bot is None else bot if isinstance(bot, str) else "bot" for bot in sitting.bots]
        screen.pieces = (
            f'<svg class="rk-art" {view_box(board)}><g>{tab.marks()}</g>{scene_svg(board, scene)}'
            f"<g>{tab.labels()}</g></svg>"
        )
        screen.strip = story.legend_html(view, scene) + story.players_html(view, scene, bots)
        screen.tips = {
            name: "\n".join(story.tile_lines(view, name, tile)) for name, tile in scene.tiles.items()
        }
        self._painted = sitting.game.prompt
        return story.heading_html(view, scene), partial(self.map.paint, board, tab.fills(board, scene))

    def _bar(self, ui: Controls, heading: str) -> str:
        tabs = "".join(
            ui.button(
                name,
                partial(self.show, name),
                key=str(number),
                tip=tab.about,
                style="rk-on" * (tab is self.tab),
            )
            for number, (name, tab) in enumerate(self.tabs.items(), 1)
        )
        full = '<button class="rk-full" data-key="f" title="Full screen (F)" >Full screen</button>'
        return f'<div class="rk-heading">{heading}</div>{tabs}{full}'

    def _pulse(self, wait: int | None) -> None:
        number = self.screen.pulse.get("number", 0) + 1
        self.screen.pulse = {"number": number, "answers": self._message, "wait": wait}

    def catch_up(self) -> None:
        """Repaint if code has moved the game since the last painting."""
        if self.sitting and self.sitting.game.prompt is not self._painted:
            self.sitting.news = []
            self._guard(self.paint)

    def __repr__(self) -> str:
        return f"<Table of {self.game!r}>"


def _repaint_after_cells(table: Table) -> None:
    if shell := get_ipython():  # type: ignore[no-untyped-call]
        catch_up = weakref.WeakMethod(table.catch_up)
        shell.events.register("post_run_cell", lambda _: (catch_up() or (lambda: None))())
