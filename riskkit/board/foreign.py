"""Reads the .map files of Conquest and of Domination into riskkit's map format.

Both list each territory's own exits, so a border that only one side lists is one-way.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from riskkit.arguments import folded
from riskkit.board.names import Names, tidy
from riskkit.board.schema import MAX_NAME, MapError

HEADER = re.compile(r"\[([^\[\]]{1,30})\][\s,]*")
WHOLE = re.compile(r"[-+]?[0-9]{1,6}(?:\.0{1,6})?")
# Domination's names are one word, but files that people type may have spaces in them.
CONTINENT = re.compile(r"(.+?) ([-+]?[0-9]+)(?: [^ ]+)?")
COUNTRY = re.compile(r"([^ ]+) (.+?) ([0-9]+)(?: (-?[0-9]+) (-?[0-9]+))?")


class Row(NamedTuple):
    place: str
    text: str

    @property
    def words(self) -> str:
        """The text before any remark."""
        return self.text.partition(" ;")[0]

    def fault(self, cause: str) -> MapError:
        return MapError(f"{self.place}: {cause}.")

    def unlike(self, form: str) -> MapError:
        return self.fault(f"expected {form}; got {self.text!r:.60}")

    def whole(self, what: str, text: str) -> int:
        if not WHOLE.fullmatch(text.strip()):
            raise self.fault(f"{what} must be a whole number of up to 6 digits; got {text.strip()!r:.40}")
        return int(float(text))


class Draft:
    """A map as it is being read."""

    def __init__(self) -> None:
        self.names, self.zones = Names("territory"), Names("continent")
        self.continents: dict[str, dict[str, int]] = {}
        self.territories: dict[str, dict[str, Any]] = {}
        self.places: dict[str, dict[str, list[int]]] = {}

    def add_continent(self, row: Row, name: str, bonus: str) -> str:
        name = self.zones.add(name, row.place)
        self.continents[name] = {"bonus": row.whole(f"the bonus of {name!r}", bonus)}
        return name

    def add_territory(self, row: Row, name: str, zone: str, x: str | None, y: str | None) -> str:
        name = self.names.add(name, row.place)
        self.territories[name] = {"continent": zone, "one_way": []}
        if x and y:
            self.places[name] = {"anchor": [row.whole(f"x of {name!r}", x), row.whole(f"y of {name!r}", y)]}
        return name

    def add_exit(self, source: str, target: str) -> None:
        if target != source:  # a territory that lists itself means nothing by it
            self.territories[source]["one_way"].append(target)

    def finish(self) -> dict[str, Any]:
        inhabited = {entry["continent"] for entry in self.territories.values()}
        return {
            "continents": {zone: entry for zone, entry in self.continents.items() if zone in inhabited},
            "territories": self.territories,
            "drawing": {"territories": self.places if len(self.places) == len(self.territories) else {}},
        }


def read_foreign(text: str) -> dict[str, Any]:
    """The map in a Conquest or Domination file, as data for `Board.from_dict`."""
    sections = _sections(text)
    if "territories" in sections and "countries" in sections:
        raise MapError("It has both Conquest's [Territories] and Domination's [countries]. Keep one.")
    if "territories" in sections:
        return _conquest(sections)
    if "countries" in sections:
        return _domination(sections)
    raise MapError(
        "It has no [Territories] section (Conquest), no [countries] section (Domination), "
        "and does not begin with { (riskkit)."
    )


def _sections(text: str) -> dict[str, list[Row]]:
    """The rows under each [heading]; those before the first are under the empty name."""
    sections: dict[str, list[Row]] = defaultdict(list)
    rows = sections[""]
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), start=1):
        line = tidy(line)
        if header := HEADER.fullmatch(line):
            rows = sections[folded(header[1])]
        elif line.strip(", ") and not line.startswith(";"):
            rows.append(Row(f"Line {number}", line))
    return sections


def _conquest(sections: dict[str, list[Row]]) -> dict[str, Any]:
    draft = Draft()
    for row in sections["continents"]:
        name, equals, bonus = row.text.rpartition("=")
        if not equals:
            raise row.unlike("a continent as name=bonus")
        draft.add_continent(row, name, bonus.rstrip(", "))
    listed = []
    for row in sections["territories"]:
        if len(fields := _fields(row)) < 4:
            raise row.unlike("a territory as name,x,y,continent,neighbor,neighbor,...")
        name, x, y, zone, *neighbors = fields
        listed.append(
            (row, draft.add_territory(row, name, draft.zones.find(zone, row.place), x, y), neighbors)
        )
    for row, name, neighbors in listed:
        for other in dict.fromkeys(filter(None, neighbors)):
            draft.add_exit(name, draft.names.find(other, f"{row.place}, the neighbors of {name!r}"))
    author = _setting(sections["map"], "author", "=").strip(", ")
    return draft.finish() | {"about": author and f"By {author}."}


def _setting(rows: list[Row], key: str, separator: str) -> str:
    settings = (row.text.partition(separator) for row in rows)
    return next((value[:MAX_NAME] for name, _, value in settings if folded(name) == key), "")


def _fields(row: Row) -> list[str]:
    try:
        return [field.strip() for field in next(csv.reader([row.text], skipinitialspace=True))]
    except csv.Error as error:
        raise row.fault(str(error)) from None


def _domination(sections: dict[str, list[Row]]) -> dict[str, Any]:
    draft = Draft()
    zones = {
        number: draft.add_continent(row, *fields)
        for number, (row, fields) in enumerate(
            _matches(sections["continents"], CONTINENT, "a continent as: name bonus color"), start=1
        )
    }
    countries: dict[int, str] = {}
    for row, (index, name, zone, x, y) in _matches(
        sections["countries"], COUNTRY, "a country as: number name continent x y"
    ):
        if (number := row.whole("a country's number", index)) in countries:
            raise row.fault(f"the number {number} already belongs to {countries[number]!r}")
        if name in draft.names:  # borders go by number, so names may repeat
            name = f"{name} ({number})"
        countries[number] = draft.add_territory(row, name, _numbered(row, "continent", zone, zones), x, y)
    bordered = set()
    for row in sections["borders"]:
        source, *targets = (
            _numbered(row, "country", each, countries) for each in dict.fromkeys(row.words.split())
        )
        bordered.add(source)
        for target in targets:
            draft.add_exit(source, target)
    for number, name in countries.items():
        if name not in bordered:
            raise MapError(f"[borders] has no line for country {number}, {name!r}. Is the file cut short?")
    title = _setting(sections[""], "name", " ")
    return draft.finish() | ({"name": title} if title else {})


def _matches(rows: list[Row], pattern: re.Pattern[str], form: str) -> Iterator[tuple[Row, tuple[Any, ...]]]:
    for row in rows:
        if not (match := pattern.fullmatch(row.words)):
            raise row.unlike(form)
        yield row, match.groups()


def _numbered(row: Row, what: str, text: str, known: dict[int, str]) -> str:
    if (number := row.whole(f"a {what}'s number", text)) not in known:
        raise row.fault(f"there is no {what} number {number}; the file lists {len(known)}")
    return known[number]
