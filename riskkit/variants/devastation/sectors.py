"""The four world sectors."""

from riskkit.board import Board

_CONTINENTS = {
    "North America": ("North America",),
    "South America/Africa": ("South America", "Africa"),
    "Eurasia": ("Europe",),
    "Asia/Australia": ("Asia", "Australia"),
}
_ALSO_EURASIA = ("Ural", "Siberia")


def sectors(board: Board) -> dict[str, list[str]]:
    """Each sector's territories. Raises ValueError if the board is not the classic world."""
    sector_of = {continent: sector for sector, parts in _CONTINENTS.items() for continent in parts}
    found: dict[str, list[str]] = {sector: [] for sector in _CONTINENTS}
    for name in board.territories:
        if sector := "Eurasia" if name in _ALSO_EURASIA else sector_of.get(board.continent_of.get(name, "")):
            found[sector].append(name)
    if not all(found.values()) or sum(map(len, found.values())) < len(board.territories):
        raise ValueError(
            f'setup="sectors" needs a board whose continents are {", ".join(sector_of)}. '
            f'On {board.name!r} use setup="drafted".'
        )
    return found
