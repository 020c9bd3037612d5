"""Armies and the arithmetic of a fight, which games and calculators share."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

from riskkit.engine.words import listed
from riskkit.odds.display import plural
from riskkit.variants.blitzkrieg.options import BlitzkriegOptions
from riskkit.variants.blitzkrieg.position import Special

HOME_TERRAIN = {"general": "land", "admiral": "water", "marshal": "moon"}


class Army(NamedTuple):
    """One player's troops in one place."""

    divisions: int = 0
    specials: tuple[Special, ...] = ()

    @property
    def size(self) -> int:
        """How many troops there are to move."""
        return self.divisions + len(self.specials)

    @property
    def commanders(self) -> tuple[Special, ...]:
        return tuple(each for each in self.specials if each != "diplomat")

    def sides(self, terrain: str, options: BlitzkriegOptions) -> tuple[int, ...]:
        """The die that each commander rolls."""
        return tuple(
            options.home_sides if HOME_TERRAIN[each] == terrain else options.commander_sides
            for each in self.commanders
        )

    def strength(self, rolls: Sequence[int]) -> int:
        """How many divisions it counts as, once its commanders have rolled."""
        return self.divisions + ("diplomat" in self.specials) + sum(rolls)

    def survivors(self, rolls: Sequence[int], damage: int) -> list["Army"]:
        """What can be left after `damage`, without needless deaths. The first spares special troops most.

        A commander who lives soaks up one less than his roll; one who dies, all of it.
        """
        if damage >= self.strength(rolls):
            return [Army()]
        wounds = max(0, damage - sum(rolls) + len(rolls))  # each takes one troop
        spare_last = sorted(self.specials, key=lambda each: each == "diplomat")
        return [
            Army(self.divisions - wounds + count, tuple(each for each in self.specials if each not in dead))
            for count in range(max(0, wounds - self.divisions), min(wounds, len(self.specials)) + 1)
            for dead in combinations(spare_last, count)
        ]

    def __str__(self) -> str:
        divisions = [plural(self.divisions, "division")] if self.divisions else []
        return listed([*divisions, *(f"the {each}" for each in self.specials)]) or "no troops"


def groups(specials: Sequence[Special]) -> Iterable[tuple[Special, ...]]:
    """Every selection of some special troops, the empty one first."""
    return (group for count in range(len(specials) + 1) for group in combinations(specials, count))


def contest_winner(rolls: Mapping[int, Sequence[int]], rule: str) -> int | None:
    """Who wins a contest of influence with these dice; None on a tie."""
    scores = {seat: sum(faces) if rule == "sum" else max(faces) for seat, faces in rolls.items()}
    best = [seat for seat, score in scores.items() if score == max(scores.values())]
    return best[0] if len(best) == 1 else None
