"""Finds, reads and writes map files."""

import json
import os
import re
from collections import Counter
from functools import cache
from pathlib import Path, PurePath
from typing import Any

from riskkit.arguments import folded, match_name
from riskkit.board.foreign import read_foreign
from riskkit.board.model import Board
from riskkit.board.schema import MAX_BYTES, MAX_DEPTH, MAX_NAME, MapError, parse
from riskkit.resources import shipped
from riskkit.storage import text_of

JSON_START = re.compile(r"\s*(\{|//|```)")  # a comment or a code fence gets JSON's error, with its line


def shipped_maps() -> list[str]:
    """The names that `load_map` knows without a path, the classic board first.

    >>> shipped_maps()[:2]
    ['classic', '2210']
    """
    return sorted(_shipped_names(), key=lambda name: (name != "classic", name))


@cache
def _shipped_names() -> tuple[str, ...]:
    return tuple(path.stem for path in shipped("maps").glob("*.json"))


def load_map(source: str | os.PathLike[str] | Board = "classic") -> Board:
    """A shipped board by name, or the board in a riskkit, Conquest or Domination file.

    >>> load_map("classic")
    <Board 'Classic': 42 territories, 6 continents>
    """
    if isinstance(source, Board):
        return source
    if isinstance(source, str) and folded(source) in shipped_maps():
        return _load_shipped(folded(source))
    if not isinstance(source, str | os.PathLike):
        raise MapError(f"A map is a path or one of {', '.join(shipped_maps())}; got {source!r:.60}.")
    path = os.path.expanduser(source)
    if not os.path.exists(path) and not (Path(path).suffix or Path(path).parent.parts):
        return _load_shipped(match_name("map", path, shipped_maps()))
    try:
        with open(path, "rb") as file:
            return read_map(file.read(MAX_BYTES + 1), Path(path).name)
    except OSError as error:
        raise MapError(f"Cannot read the map {path}: {error.strerror}.") from None


def read_map(data: bytes | bytearray | memoryview, filename: str = "Untitled") -> Board:
    """The board in the bytes of a map file, such as an upload. Its content tells its format.

    >>> read_map(b"[Continents]\\nIsle=2\\n[Territories]\\nA,0,0,Isle,B\\nB,9,0,Isle,A", "Tiny.map")
    <Board 'Tiny': 2 territories, 1 continent>
    """
    if not isinstance(data, bytes | bytearray | memoryview):
        raise MapError(f"read_map takes bytes, not {type(data).__name__}. For a path, use load_map.")
    try:
        if len(data) > MAX_BYTES:
            raise MapError(f"A map file may have at most {MAX_BYTES:,} bytes.")
        text = text_of(bytes(data)).strip("\ufeff\x1a")
        if not text.strip():
            raise MapError("It is empty, or is not text.")
        content = _read_json(text) if JSON_START.match(text) else read_foreign(text)
        name = content.get("name") or PurePath(filename).stem.strip()[:MAX_NAME] or "Untitled"
        return Board.from_dict(content | {"name": name})
    except MapError as error:
        raise MapError(f"Cannot read the map {filename}. {error}") from None


def _read_json(text: str) -> dict[str, Any]:
    try:
        content: dict[str, Any] = json.loads(text, object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        cause = "the file ends too soon" if error.pos >= len(text.rstrip()) else error.msg.removesuffix(" at")
        if text[: error.pos].rstrip().endswith(",") and text[error.pos : error.pos + 1] in ("}", "]"):
            cause = "there is a comma too many before it"
        raise MapError(f"Line {error.lineno}, column {error.colno} is not JSON: {cause}.") from None
    except RecursionError:
        raise MapError(f"A map may nest at most {MAX_DEPTH} levels deep.") from None
    except ValueError as error:  # a repeated key, or a number of thousands of digits
        raise MapError(str(error)) from None
    return content


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(content := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise MapError(f"The key {key!r:.100} is given twice in one object.")
    return content


@cache
def _load_shipped(name: str) -> Board:
    return Board(parse(json.loads((shipped("maps") / f"{name}.json").read_bytes())), shipped=name)


def to_text(data: object, depth: int = 0, key: str = "") -> str:
    """Map data as JSON for a person to edit: one territory, continent or route on each line."""
    entries = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    listing = key == "continents" or all(isinstance(entry, dict) for entry in entries)
    spread = depth < 2 or (depth == 2 and listing)
    if not (spread and data and isinstance(data, dict | list)):
        drawn = isinstance(data, dict) and ("shape" in data or "lines" in data)
        return json.dumps(data, ensure_ascii=False, separators=(",", ":") if drawn else None)
    if isinstance(data, dict):
        lines, ends = [f"{to_text(k)}: {to_text(v, depth + 1, k)}" for k, v in data.items()], "{}"
    else:
        lines, ends = [to_text(item, depth + 1) for item in data], "[]"
    indent = "\n" + "  " * depth
    return ends[0] + ",".join(f"{indent}  {line}" for line in lines) + indent + ends[1]
