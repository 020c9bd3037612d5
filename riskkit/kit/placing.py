"""Putting new armies on the board."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from riskkit.engine import Action, Form, Move, Rules, Steps

PLACED = "{who:name} places {armies:army/armies} in {territory}."


class Place(Move):
    """Put new armies in a territory."""

    territory: str
    armies: int = 1
    says = "Place {armies:army/armies} in {territory}"


class Placing(Action[Rules[Any, Any], Place]):
    move, consistent = Place, True
    left: int
    room: dict[str, int]
    where: str
    most: int | None

    def forms(self) -> Iterable[Form[Place]]:
        return (Form(Place(name), armies=range(1, min(n, self.left) + 1)) for name, n in self.room.items())

    def check(self, move: Place) -> None:
        name, left = move.territory, self.left
        if name not in self.room:
            self.refuse(f"New armies go in {self.where}, and {name} is not one.")
        if not 1 <= move.armies <= left:
            self.refuse(f"Place from 1 to {left} armies, not {move.armies}.")
        if move.armies > self.room[name]:
            self.refuse(f"No more than {self.most} of these armies may go in {name}.")


def place_armies(
    rules: Rules[Any, Any],
    seat: int,
    armies: int,
    territories: Sequence[str],
    add: Callable[[str, int], None],
    rule: str,
    where: str,
    most: int | None = None,
) -> Steps[None]:
    """Let a player spread armies over `territories`, at `most` so many in each. What finds no room is lost.

    `where` says which territories those are, for a refused click: "a territory that you own".
    """
    room = dict.fromkeys(territories, armies if most is None else most)
    left, text = min(armies, sum(room.values())), "{who:name}, place {left:army/armies}."
    while left:
        placing = rules.action(Placing, seat, rule=rule, left=left, room=room, where=where, most=most)
        move = yield from rules.ask("place", seat, rule, text, placing, who=seat, left=left, room=room)
        left -= move.armies
        room[move.territory] -= move.armies
        add(move.territory, move.armies)
        placing.note(PLACED, kind="place", armies=move.armies, territory=move.territory)


def in_batches(armies: int, size: int | None) -> list[int]:
    """Armies in lots of that size, or with None in one lot."""
    step = size or max(armies, 1)
    return [min(step, left) for left in range(armies, 0, -step)]
