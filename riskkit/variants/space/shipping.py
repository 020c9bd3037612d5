"""Building, flying, loading and unloading."""

from collections import Counter
from collections.abc import Iterator, Sequence

from riskkit.engine import Form, IllegalMove
from riskkit.engine.words import listed
from riskkit.variants.common import require
from riskkit.variants.space.base import Progress, SpaceBase
from riskkit.variants.space.combat import Fleet
from riskkit.variants.space.moves import Build, Fly, Load, Unload
from riskkit.variants.space.position import Ship
from riskkit.variants.space.rulebook import BUILDING, CAP, FLYING, LOADING, NEW_SHIPS

KINDS = {"Transport": "transport", "Battleship": "battleship"}


def fleet_text(ships: Sequence[Ship]) -> str:
    """Ships in words: "2 battleships and 1 transport with 15 aboard"."""
    counts = Counter(map(str, ships))
    return listed(
        f"{n} {name if n == 1 else name.replace('ship', 'ships').replace('port', 'ports')}"
        for name, n in sorted(counts.items())
    )


def groups(fleet: Sequence[Ship], able: Sequence[int]) -> dict[str, tuple[int, ...] | None]:
    """The groups that the table offers out of the `able` ships: all, each kind, and each single ship."""
    kinds = [tuple(place for place in able if fleet[place].kind == kind) for kind in KINDS.values()]
    offered: dict[str, tuple[int, ...] | None] = {}
    for group in (tuple(able), *kinds, *((place,) for place in able)):
        if group:
            offered.setdefault(fleet_text([fleet[place] for place in group]), group if offered else None)
    return offered


class Shipping(SpaceBase):
    def chosen_ships(
        self, cell: str, wanted: tuple[int, ...] | None, able: Sequence[int], rule: str
    ) -> tuple[int, ...]:
        """The ships that a move means, out of those that are `able` to make it."""
        fleet = self.position.ships[cell]
        places = tuple(able or range(len(fleet))) if wanted is None else wanted
        if not places or len(set(places)) < len(places) or not all(0 <= n < len(fleet) for n in places):
            raise IllegalMove(rule, f"Name ships in {cell} once each, by number from 0 to {len(fleet) - 1}.")
        for place in places:
            if fleet[place].wait:
                raise IllegalMove(NEW_SHIPS, f"The {fleet[place].kind} in {cell} is new and must wait.")
            if place not in able:
                problem = "has flown as far as it can" if rule == FLYING else "cannot take part"
                raise IllegalMove(rule, f"The {fleet[place]} in {cell} {problem}.")
        return places

    def is_open(self, seat: int, cell: str) -> bool:
        """Whether a player's ships may enter a cell without a fight."""
        return self.position.owner[cell] in (None, seat)

    def check_open(self, seat: int, source: str, cell: str, rule: str) -> None:
        self.check_place(cell, rule, space=True)
        self.check_adjacent(source, cell, rule)
        if not self.is_open(seat, cell):
            raise IllegalMove(rule, f"{self.name_of(self.position.owner[cell])}'s ships hold {cell}.")

    def ready_ports(self, seat: int) -> list[str]:
        position = self.position
        return [
            port for port in position.held(seat, self.chart.ports) if position.ports[port] <= position.round
        ]

    def builds(self, turn: Progress) -> Iterator[Form[Build]]:
        for port in self.ready_ports(turn.seat):
            for cell in self.chart.lanes[port]:
                if self.is_open(turn.seat, cell):
                    yield Form(Build(port, cell), ship=KINDS)

    def check_build(self, turn: Progress, move: Build) -> None:
        port, position = move.source, self.position
        require(port in position.ports, BUILDING, f"{port} has no spaceport.")
        self.check_place(port, BUILDING, space=False, seat=turn.seat)
        ready = position.ports[port]
        require(ready <= position.round, BUILDING, f"The spaceport at {port} rests until round {ready}.")
        self.check_open(turn.seat, port, move.target, BUILDING)

    def build(self, turn: Progress, move: Build) -> None:
        position = self.position
        position.ports[move.source] = position.round + self.options.build_every
        position.add_ships(turn.seat, move.target, [Ship(move.ship, wait=self.options.ship_wait)])
        text = "{who:name} builds a {ship} at {source} and launches it into {target}."
        self.note(BUILDING, text, kind="build", who=turn.seat, **vars(move))

    def able_to_fly(self, cell: str) -> list[int]:
        fleet = self.position.ships[cell]
        return [place for place in self.position.ready(cell) if fleet[place].flown < self.options.ship_speed]

    def flights(self, turn: Progress) -> Iterator[Form[Fly]]:
        for cell in () if turn.attacked else self.cells_of(turn.seat):
            if ships := groups(self.position.ships[cell], self.able_to_fly(cell)):
                for target in self.chart.lanes[cell]:
                    if self.is_open(turn.seat, target):
                        yield Form(Fly(cell, target), ships=ships)

    def check_fly(self, turn: Progress, move: Fly) -> tuple[int, ...]:
        self.check_place(move.source, FLYING, space=True, seat=turn.seat)
        require(not turn.attacked, FLYING, "Ships fly at the start of a turn, before its first attack.")
        places = self.chosen_ships(move.source, move.ships, self.able_to_fly(move.source), FLYING)
        self.check_open(turn.seat, move.source, move.target, FLYING)
        return places

    def fly(self, turn: Progress, move: Fly) -> None:
        ships = self.position.remove_ships(move.source, self.check_fly(turn, move))
        for ship in ships:
            ship.flown += 1
        self.position.add_ships(turn.seat, move.target, ships)
        text = "{who:name} flies {ships} from {source} to {target}."
        where = {"source": move.source, "target": move.target, "ships": fleet_text(ships)}
        self.note(FLYING, text, kind="fly", only=None, who=turn.seat, **where)

    def holds(self, cell: str, loading: bool) -> dict[int, int]:
        """How many infantry each transport in a cell can take, or else give, the least first."""
        amounts = {
            place: self.options.capacity - ship.cargo if loading else ship.cargo
            for place, ship in enumerate(self.position.ships[cell])
            if ship.kind == "transport"
        }
        return {place: amounts[place] for place in sorted(amounts, key=amounts.__getitem__) if amounts[place]}

    def loads(self, turn: Progress) -> Iterator[Form[Load]]:
        for land in self.land_of(turn.seat):
            for cell in self.position.held(turn.seat, self.chart.lanes[land]):
                room = max(self.holds(cell, loading=True).values(), default=0)
                if most := min(room, self.position.armies[land] - 1):
                    yield Form(Load(land, cell, most), armies=range(1, most + 1))

    def unloads(self, turn: Progress) -> Iterator[Form[Unload]]:
        for cell in self.cells_of(turn.seat):
            cargo = max(self.holds(cell, loading=False).values(), default=0)
            for land in self.position.held(turn.seat, self.chart.shores[cell]):
                if most := min(cargo, self.room_in(land)):
                    yield Form(Unload(cell, land, most), armies=range(1, most + 1))

    def chosen_transport(self, cell: str, move: Load | Unload) -> Ship:
        """The transport that a move means, if it can take or give that many."""
        loading, fleet = isinstance(move, Load), self.position.ships[cell]
        require(Fleet.of(fleet).transports, LOADING, f"Only transports carry infantry, and {cell} has none.")
        holds = {n: amount for n, amount in self.holds(cell, loading).items() if move.ship in (None, n)}
        rule, lack = (CAP, "has room") if loading else (LOADING, "has infantry aboard")
        if not holds:
            which = "No transport" if move.ship is None else f"No transport numbered {move.ship}"
            raise IllegalMove(rule, f"{which} in {cell} {lack}.")
        self.check_count(move.armies, max(holds.values()), rule)
        return fleet[next(place for place, amount in holds.items() if amount >= move.armies)]

    def check_load(self, turn: Progress, move: Load) -> Ship:
        self.check_place(move.source, LOADING, space=False, seat=turn.seat)
        self.check_place(move.target, LOADING, space=True, seat=turn.seat)
        self.check_adjacent(move.source, move.target, LOADING)
        self.check_count(move.armies, self.check_spare(move.source, LOADING), LOADING)
        return self.chosen_transport(move.target, move)

    def check_unload(self, turn: Progress, move: Unload) -> Ship:
        self.check_place(move.source, LOADING, space=True, seat=turn.seat)
        self.check_place(move.target, LOADING, space=False, seat=turn.seat)
        self.check_adjacent(move.source, move.target, LOADING)
        self.check_room(move.target, move.armies)
        return self.chosen_transport(move.source, move)

    def load(self, turn: Progress, move: Load) -> None:
        self.check_load(turn, move).cargo += move.armies
        self.position.armies[move.source] -= move.armies
        text = "{who:name} loads {armies} infantry from {source} onto a transport in {target}."
        self.note(LOADING, text, kind="load", who=turn.seat, **vars(move))

    def unload(self, turn: Progress, move: Unload) -> None:
        self.check_unload(turn, move).cargo -= move.armies
        self.position.armies[move.target] += move.armies
        text = "{who:name} unloads {armies} infantry from {source} into {target}."
        self.note(LOADING, text, kind="unload", who=turn.seat, **vars(move))
