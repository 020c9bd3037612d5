"""Devastation's pieces and papers."""

from typing import Annotated

from msgspec import Meta, Struct

from riskkit.engine import BySeat, ByTerritory, Count, Seat, Territory
from riskkit.variants.classic.position import ConquestPosition


class Alliance(Struct, forbid_unknown_fields=True):
    """A secret that only its members know."""

    members: list[Seat]
    consultation: bool = False


class Breakup(Struct, forbid_unknown_fields=True):
    """One player's secret decision, which is announced as the ally's next turn begins."""

    by: Seat
    ally: Seat


class Pact(Struct, forbid_unknown_fields=True):
    """Peace on one border until both `players` have had their `turns`. The turn `signed` does not count."""

    players: tuple[Seat, Seat]
    border: tuple[Territory, Territory]
    turns: tuple[Count, Count]
    signed: Count | None = None


class Wasteland(Struct, forbid_unknown_fields=True):
    """It loses a coin whenever play comes around to the `launcher`'s seat."""

    coins: Annotated[int, Meta(ge=1, le=1000)]
    launcher: Seat
    former_owner: Seat


class DevastationPosition(ConquestPosition):
    """Nukes belong to whoever holds their territory. `points` are filled in when the game is won."""

    alliances: list[Alliance] = []
    breakups: list[Breakup] = []
    pacts: list[Pact] = []
    nukes: ByTerritory[Count] = {}
    wastelands: dict[Territory, Wasteland] = {}
    points: BySeat[Count] = []

    def allies_of(self, seat: int) -> list[int]:
        """Everybody who shares an alliance with a player."""
        tied = {member for each in self.alliances if seat in each.members for member in each.members}
        return sorted(tied - {seat})

    def pact_on(self, seat: int, source: str, target: str) -> Pact | None:
        """The pact between a player and the holder of `target` on this border, if there is one."""
        for pact in self.pacts:
            if {source, target} == set(pact.border) and {seat, self.owner[target]} == set(pact.players):
                return pact
        return None
