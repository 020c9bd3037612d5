"""Finds, reads and writes map files."""

import json
import os
from functools import cache
from pathlib import Path

from riskkit.arguments import folded, match_name
from riskkit.board.model import Board
from riskkit.board.schema import parse
from riskkit.resources import shipped


def shipped_maps() -> list[str]:
    """The names that `load_map` knows without a path."""
    return sorted(path.stem for path in shipped("maps").glob("*.json"))


def load_map(source: str | os.PathLike[str] | Board = "classic") -> Board:
    """A shipped board by name, or the board in a file.

    >>> load_map("classic")
    <Board 'Classic': 42 territories, 6 continents>
    """
    if isinstance(source, Board):
        return source
    if (isinstance(source, str) and folded(source) in shipped_maps()) or not Path(source).is_file():
        return _load_shipped(match_name("map", source, shipped_maps()))
    return Board.from_dict(json.loads(Path(source).read_bytes()))


@cache
def _load_shipped(name: str) -> Board:
    return Board(parse(json.loads((shipped("maps") / f"{name}.json").read_bytes())), shipped=name)


def to_text(data: object, depth: int = 0, key: str = "") -> str:
    """Map data as JSON for a person to edit: one territory, continent or route on each line."""
    spread = depth < 2 or (depth == 2 and key in {"territories", "continents", "routes", "decorations"})
    if not (spread and data and isinstance(data, dict | list)):
        return json.dumps(data, ensure_ascii=False, separators=(",", ":") if depth > 2 else None)
    if isinstance(data, dict):
        lines, ends = [f"{to_text(k)}: {to_text(v, depth + 1, k)}" for k, v in data.items()], "{}"
    else:
        lines, ends = [to_text(item, depth + 1) for item in data], "[]"
    indent = "\n" + "  " * depth
    return ends[0] + ",".join(f"{indent}  {line}" for line in lines) + indent + ends[1]
