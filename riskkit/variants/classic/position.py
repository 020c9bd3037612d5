"""The pieces of a game of conquest."""

from riskkit.engine import BySeat, ByTerritory, Count, Position, Seat

HIDDEN = "?"  # a card or a mission that the viewer may not know


class ConquestPosition(Position):
    """Who holds what. A territory without an owner is empty, and may be entered without a fight."""

    owner: ByTerritory[Seat | None] = {}
    armies: ByTerritory[Count] = {}
    missions: BySeat[str] = []  # "" for none

    def held_by(self, seat: int) -> list[str]:
        """A player's territories."""
        return [name for name, owner in self.owner.items() if owner == seat]


class ClassicPosition(ConquestPosition):
    """A card is a territory's name or "wild". The deck is every card that is not listed here."""

    hands: BySeat[list[str]] = []
    discards: list[str] = []
    sets_traded: Count = 0
