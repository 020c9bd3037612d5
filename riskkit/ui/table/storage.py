"""Autosave: each game on a table has a file of its own, rewritten after every move."""

import re
from contextlib import suppress
from datetime import datetime
from itertools import count
from pathlib import Path

import msgspec

from riskkit.engine import Game
from riskkit.engine.bots import bots_of
from riskkit.storage import write_atomically
from riskkit.ui.table.sitting import Seat, Sitting

FOLDER = "riskkit-saves"


def file_name(game: Game, ending: str) -> str:
    return f"{re.sub(r'[^a-z0-9]+', '-', game.name.lower())[:60]}-{ending}"


class Autosave:
    """A folder of saves. Beside each lies a small file that says which seats the bots had."""

    def __init__(self, folder: bool | str | Path) -> None:
        if not isinstance(folder, bool | str | Path):
            raise ValueError(f"autosave must be True, False or a folder; got {folder!r:.60}.")
        self.folder = Path(FOLDER if folder is True else folder).expanduser().resolve() if folder else None

    def keep(self, sitting: Sitting) -> None:
        """Write the game if it has changed since it came to the table or was last written."""
        now = sitting.game.prompt, [bot if isinstance(bot, str) else None for bot in sitting.bots]
        if self.folder is None or sitting.kept == now:
            return
        sitting.kept, before = now, sitting.kept
        if before is None:
            return
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            new = sitting.file is None
            sitting.file = sitting.file or self._free_name(self.folder, sitting.game)
            sitting.game.save(sitting.file)
            if new or before[1] != now[1]:
                write_atomically(sitting.file.with_suffix(".seats"), msgspec.json.encode(now[1]))
        except (OSError, ValueError) as error:
            self.folder = None
            raise ValueError(f"Autosave has stopped, so download the game under Game. {error}") from None

    @staticmethod
    def _free_name(folder: Path, game: Game) -> Path:
        stem = file_name(game, f"{datetime.now():%Y%m%d-%H%M}")
        paths = (folder / f"{stem}{f'-{n}' * (n > 1)}.json" for n in count(1))
        return next(path for path in paths if not path.exists())

    def recent(self, game: Game | None = None) -> list[Path]:
        """The saves, or those of the same game as this one, newest first."""
        found = self.folder.glob(file_name(game, "[0-9]*.json") if game else "*.json") if self.folder else ()
        return sorted(found, key=lambda path: -path.stat().st_mtime)


def saved_at(path: Path) -> str:
    return f"{datetime.fromtimestamp(path.stat().st_mtime):%b %d, %H:%M}"


def saved_seats(path: Path, game: Game) -> list[Seat] | None:
    """Who sat where when a game was autosaved, if that is known."""
    with suppress(OSError, msgspec.MsgspecError):
        seats = msgspec.json.decode(path.with_suffix(".seats").read_bytes(), type=list[str | None])
        known = bots_of(game.view(None).rules.setup.variant)
        if len(seats) == len(game.players):
            return [seat if seat in known else None for seat in seats]
    return None
