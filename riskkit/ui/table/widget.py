"""The table widget: it takes messages from the screen, hands them to a tab, and paints the result."""

import traceback
import warnings
from collections.abc import Callable
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

import ipywidgets
from IPython.core.getipython import get_ipython

from riskkit.arguments import folded, match_name
from riskkit.engine import Game, IllegalMove, Variant, load_game
from riskkit.engine.saves import parse_game
from riskkit.storage import write_atomically
from riskkit.ui import story
from riskkit.ui.pieces import scene_svg
from riskkit.ui.replay import replay_html
from riskkit.ui.svg import view_box
from riskkit.ui.table.controls import Controls, Handler
from riskkit.ui.table.edit_tab import EditTab
from riskkit.ui.table.game_tab import GameTab
from riskkit.ui.table.history_tab import HistoryTab
from riskkit.ui.table.lobby import Lobby
from riskkit.ui.table.luck_tab import LuckTab
from riskkit.ui.table.play_tab import SPEEDS, PlayTab
from riskkit.ui.table.rules_tab import RulesTab
from riskkit.ui.table.screen import Map, Screen, land_svg
from riskkit.ui.table.sitting import Seats, Sitting
from riskkit.ui.table.storage import Autosave, saved_seats
from riskkit.ui.table.tab import Tab
from riskkit.ui.table.threat_tab import ThreatTab

TABS: tuple[type[Tab], ...] = (PlayTab, ThreatTab, HistoryTab, LuckTab, RulesTab, EditTab, GameTab, Lobby)
TOO_LARGE = "{} has {:,} bytes, and a browser can send {:,}. Open it in a notebook, by its path."


class Table(ipywidgets.Box):  # type: ignore[misc]
    """A game on a map, played with the mouse or the keyboard. `riskkit.play` makes one.

    `game` is the game on the table, and `errors` holds any exception that a click ran into.
    """

    sitting: Sitting | None = None

    def __init__(
        self, game: Game | Path | None, bots: Seats, speed: str, autosave: bool | str | Path
    ) -> None:
        self.speed, self.autosave = match_name("speed", speed, SPEEDS), Autosave(autosave)
        self.errors: list[Exception] = []
        self.set_aside: list[Sitting] = []  # earlier games, and the other branches of this one
        self._handlers: dict[str, Handler] = {}
        self._notice, self._message, self._painted = "", "", object()
        self.tab: Tab = Lobby(self)
        self.tabs: dict[str, Tab] = {Lobby.name: self.tab}
        if isinstance(game, Path):
            self.open_file(game, bots)
        elif game is not None:
            self.seat(game, bots)
        self.map, self.screen = Map(), Screen()
        super().__init__([self.map, self.screen], _dom_classes=["rk", "rk-table", *story.PLAIN_TEXT.split()])
        self.paint()
        self.screen.on_msg(self._receive)
        if shell := get_ipython():
            shell.events.register("post_run_cell", lambda _: self.catch_up())

    @property
    def game(self) -> Game | None:
        """The game on the table, or None while the lobby has started none."""
        return self.sitting.game if self.sitting else None

    def save_replay(self, path: str | Path) -> None:
        """Write the whole game as one HTML page that works offline."""
        if self.game is None:
            raise ValueError("There is no game on the table yet.")
        write_atomically(path, replay_html(self.game).encode())

    def __repr__(self) -> str:
        return f"<Table of {self.game!r}>" if self.game else "<Table: the lobby>"

    # What the tabs call.

    def seat(self, game: Game, bots: Seats) -> None:
        """Put a game on the table."""
        sitting = Sitting(game, bots)
        sitting.deal()
        self.autosave.keep(sitting)
        self.sit(sitting)

    def sit(self, sitting: Sitting) -> None:
        """Turn to a game, and set aside the one that was on the table."""
        self.set_aside = [each for each in (*self.set_aside, self.sitting) if each and each is not sitting]
        self.sitting, sitting.revealed = sitting, None
        self.tabs = {kind.name: kind(self) for kind in TABS}
        self.show(PlayTab.name)

    def open_file(self, path: Path, bots: Seats = None) -> None:
        """Open a save. An autosave gets its seats back, and goes on in the same file."""
        game = self._read(partial(load_game, path))
        self.seat(game, saved_seats(path, game) if bots is None else bots)
        if self.sitting and path.resolve().parent == self.autosave.folder:
            self.sitting.file = path.resolve()

    def open_upload(self, name: str, data: bytes) -> None:
        self.seat(self._read(partial(parse_game, data, name)), None)
        self.say(f"Opened {name}. People have every seat; Game can give some to bots.")

    def _read(self, read: Callable[[Variant | None], Game]) -> Game:
        """A saved game, which may be of a user's own scenario if that one is on the table."""
        try:
            return read(None)
        except ValueError as error:
            if self.sitting and repr(folded(self.sitting.game.name)) in folded(str(error)):
                return read(self.sitting.setup.variant)
            raise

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

    # From the screen, and back to it.

    def _receive(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._message, name, value = message.get("id", ""), message["name"], message.get("value")
        if name != "tick":
            self._notice = ""
        elif value != self.screen.pulse["number"]:  # from a second view, or overtaken by a click
            return self._pulse(self.screen.pulse["wait"])
        handler = self._handlers.get(name, lambda _: None)
        fine = self._guard(partial(handler, (value, bytes(buffers[0])) if buffers else value))
        if not fine and self.tab.wait() is not None and (name == "tick" or self.game_moved):
            self.tab.paused = True  # or a bot's fault would come again at every tick
        self._repaint()

    @property
    def game_moved(self) -> bool:
        """Whether the game has moved since it was last painted."""
        return self.game is not None and self.game.prompt is not self._painted

    def catch_up(self) -> None:
        """Repaint if a cell has moved the game."""
        if self.sitting and self.game_moved:
            self.sitting.news, self.sitting.interrupter = [], None
            self.show(PlayTab.name)
            self._repaint()

    def _repaint(self) -> None:
        painted = self._guard(self.paint)
        if self.sitting and not self._guard(partial(self.autosave.keep, self.sitting)):
            painted = self._guard(self.paint)
        if not painted:  # show why, and leave the tabs as a way out
            ui = Controls()
            self.screen.bar, self.screen.sheet, self.screen.panel = self._bar(ui, ""), "", self._notice
            self._handlers = ui.handlers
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
            self.say(f"Something went wrong, but the game is safe: {error!r}", "error", more)
        return False

    def paint(self) -> None:
        """Draw everything from the game as it stands. Only what has changed goes to the browser."""
        ui, tab, screen = Controls(), self.tab, self.screen
        ui.handlers["tick"] = lambda _: tab.tick()
        ui.handlers["territory"] = lambda click: tab.click(*click)
        ui.handlers["too large"] = lambda file: self.say(TOO_LARGE.format(*file), "refusal")
        if self.sitting:
            self.sitting.cover_up()
        heading = "<b>riskkit</b> <span>Choose a game</span>"
        with screen.hold_sync():
            screen.panel, screen.sheet = tab.panel(ui) + self._notice, tab.sheet(ui)
            if self.sitting:
                view, self._painted = tab.view(), self.sitting.game.prompt
                board, scene = view.board, view.rules.scene()
                layers = f"<g>{tab.marks()}</g>{scene_svg(board, scene)}<g>{tab.labels()}</g>"
                screen.land, heading = land_svg(board), story.heading_html(view, scene)
                screen.colors = self.map.colors(board, tab.fills(board, scene))
                screen.pieces = (
                    f'<svg class="rk-art rk-on-{board.drawing.theme}" {view_box(board)}>{layers}</svg>'
                )
                screen.strip = story.legend_html(view, scene) + story.players_html(
                    view, scene, self.sitting.labels
                )
                screen.tips = {name: story.tile_text(view, name, tile) for name, tile in scene.tiles.items()}
            screen.bar, self._handlers = self._bar(ui, heading), ui.handlers
            self._pulse(None if tab.paused else tab.wait())

    def _bar(self, ui: Controls, heading: str) -> str:
        tabs = (
            ui.button(
                name, partial(self.show, name), key=str(n), tip=tab.about, style="rk-on" * (tab is self.tab)
            )
            for n, (name, tab) in enumerate(self.tabs.items(), 1)
        )
        full = (
            '<button class="rk-full" data-key="f" title="Full screen (F)" aria-label="Full screen">'
            '<svg class="rk-icon" viewBox="0 0 14 14">'
            '<path d="M1,5V1H5M9,1h4V5M13,9v4H9M5,13H1V9"/></svg></button>'
        )
        return story.div("rk-heading", heading) + "".join(tabs) * bool(self.sitting) + full

    def _pulse(self, wait: int | None) -> None:
        number = self.screen.pulse.get("number", 0) + 1
        self.screen.pulse = {"number": number, "answers": self._message, "wait": wait}
