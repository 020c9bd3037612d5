"""The set-up and the turn of Space Risk, what its actions ask of it, and the rules that are no action."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations
from random import Random
from typing import Any, ClassVar

from msgspec.structs import asdict

from riskkit import kit
from riskkit.arguments import match_name
from riskkit.caching import cached_property
from riskkit.engine import Setup
from riskkit.engine.position import Vocabulary
from riskkit.engine.words import listed, sentence
from riskkit.kit import SET_UP, Fight, Rules, Steps
from riskkit.kit.asking import phrases_for
from riskkit.kit.cards import SET_SIZE, UNKNOWN, card_text, set_kinds
from riskkit.kit.territories import put_holder
from riskkit.odds import Combat
from riskkit.variants.space.chart import Chart, chart_of
from riskkit.variants.space.combat import Fleet, FleetCombat, Unit, line_up, own_combat
from riskkit.variants.space.state import BATTLESHIP, Ship, ShipKind, SpaceOptions, SpaceState, SpaceTurn

INCOME, CARDS, MISSIONS, CAP = "reinforcements", "territory cards", "objectives and goals", "cap"
ATTACKING, BRIDGES, LANDING, SHIP_COMBAT = "attacking", "bridges", "landings", "ship combat"
TURN, LATE_START, NEW_SHIPS, FLYING = "the turn", "late start", "new ships", "flying"
MOVING_IN, CONSOLIDATING, ELIMINATION = "moving in", "consolidating", "elimination"
# For each number of players, the extra infantry of each place in the order. Tuned on games between planners.
LATE_START_BONUS = {2: (0, 14), 3: (0, 6, 11), 4: (0, 3, 6, 8), 5: (0, 1, 2, 3, 3), 6: (0, 0, 1, 1, 1, 1)}
PHRASES = {"engage": "attack", "land": "land troops", "build": "build a ship"}


class SpaceRules(Rules[SpaceState, SpaceOptions]):
    State: ClassVar[type[SpaceState]] = SpaceState
    Options: ClassVar[type[SpaceOptions]] = SpaceOptions
    Progress: ClassVar[type[SpaceTurn]] = SpaceTurn
    reveals = ("reward",)
    secret_fields = ("hands", "objectives", "goals")
    troops_label = "Infantry"

    # The land.

    @cached_property
    def chart(self) -> Chart:
        return chart_of(self.board)

    def land_of(self, seat: int) -> list[str]:
        return self.position.held(seat, self.chart.land)

    def cells_of(self, seat: int) -> list[str]:
        return self.position.held(seat, self.chart.cells)

    def planets_of(self, seat: int) -> list[str]:
        """The planets that a player holds whole."""
        held = set(self.land_of(seat))
        return [name for name, land in self.chart.planets.items() if held.issuperset(land)]

    def room_in(self, territory: str) -> int:
        """How many more infantry a territory can take."""
        return self.options.territory_cap - self.position.armies[territory]

    def room_of(self, seat: int) -> int:
        """How many more infantry a player's land can take."""
        return sum(map(self.room_in, self.land_of(seat)))

    def in_play(self, seat: int) -> bool:
        ashore = seat in map(self.position.owner.__getitem__, self.chart.land)
        return ashore or any(ship.cargo for ship in self.position.ships_of(seat))

    def take(self, seat: int, territory: str) -> None:
        """Mark a territory with a player's first infantry."""
        self.position.owner[territory], self.position.armies[territory] = seat, 1

    def reach(self, seat: int, source: str) -> tuple[str, ...]:
        """The land that infantry can get to from a territory: across a border, or a bridge."""
        position, chart = self.position, self.chart
        reach = chart.shores[source]
        for cell in chart.lanes[source]:
            ships = position.owner[cell] == seat and position.ships[cell]
            if ships and any(self.kinds[ship.kind].bridges and not ship.wait for ship in ships):
                reach += tuple(land for land in chart.shores[cell] if land != source and land not in reach)
        return reach

    def income(self, seat: int, *, planets: bool = True) -> int:
        """What a player's territories, and whole planets, earn."""
        earned = len(self.land_of(seat)) // self.options.territories_per_infantry
        worth = sum(self.board.continents[name].bonus for name in self.planets_of(seat)) if planets else 0
        return max(max(earned, self.options.least_income) + worth, 0)

    # The ships.

    def ship_kinds(self) -> Iterable[ShipKind]:
        """The ships of this game. A later kind replaces one of the same name."""
        return self.options.ship_kinds

    @cached_property
    def kinds(self) -> dict[str, ShipKind]:
        """`ship_kinds` by name."""
        kinds = list(self.ship_kinds() or ())
        if not kinds or not all(isinstance(kind, ShipKind) for kind in kinds):
            raise ValueError(f"ship_kinds must return a list of at least one ShipKind; got {kinds!r:.200}.")
        return {kind.name: kind for kind in kinds}

    def is_open(self, seat: int, cell: str) -> bool:
        """Whether a player's ships may enter a cell without a fight."""
        return self.position.owner[cell] in (None, seat)

    def _ways_out(self, seat: int, places: Iterable[str]) -> Iterator[tuple[str, list[str]]]:
        for place in places:
            if cells := [cell for cell in self.chart.lanes[place] if self.is_open(seat, cell)]:
                yield place, cells

    def launches(self, seat: int) -> Iterator[tuple[str, list[str]]]:
        """Each spaceport of a player's that can build, with the cells that it can launch into."""
        position, ports = self.position, self.position.held(seat, self.chart.ports)
        return self._ways_out(seat, (port for port in ports if position.ports[port] <= position.round))

    def flights(self, seat: int) -> Iterator[tuple[str, list[str]]]:
        """Each cell of a player's with ships that can fly, with the cells that they can enter."""
        return self._ways_out(seat, filter(self.able_to_fly, self.cells_of(seat)))

    def range_of(self, ship: Ship) -> int:
        """The cells that a ready ship can still fly in its turn."""
        left = (self.kinds[ship.kind].speed or self.options.ship_speed) - ship.flown
        return left if left > 0 else 0

    def able_to_fly(self, cell: str) -> list[int]:
        return [
            n for n, ship in enumerate(self.position.ships[cell]) if not ship.wait and self.range_of(ship)
        ]

    def ready_warships(self, cell: str) -> dict[int, Ship]:
        return {n: one for n, one in self.position.ready(cell).items() if not self.kinds[one.kind].capacity}

    def room_aboard(self, ship: Ship) -> int:
        return self.kinds[ship.kind].capacity - ship.cargo

    def holds(self, cell: str, loading: bool) -> dict[int, int]:
        """How many infantry each transport in a cell can take, or else give, the least first."""
        ships = enumerate(self.position.ships[cell])
        amounts = sorted((self.room_aboard(ship) if loading else ship.cargo, place) for place, ship in ships)
        return {place: amount for amount, place in amounts if amount}

    def landing_ships(self, cell: str) -> list[int]:
        """The ready transports in a cell that have infantry aboard, the fullest first."""
        ready = self.position.ready(cell)
        return sorted((place for place in ready if ready[place].cargo), key=lambda place: -ready[place].cargo)

    # Fights.

    def fight(self, seat: int | None, source: str, target: str) -> Fight:
        """The fight that an attack would be. Its `rule` tells what sort it is."""
        if source in self.position.ships:
            rule = SHIP_COMBAT if target in self.position.ships else LANDING
        else:
            rule = ATTACKING if target in self.chart.shores[source] else BRIDGES
        return Fight(seat, self.position.owner[target], target, rule, source, self.position.round)

    def combat(self, fight: Fight) -> Combat:
        """The dice of a fight, before any ship's or field's modifiers. Play, odds and bots ask here."""
        fighters: Any = {SHIP_COMBAT: "ships", LANDING: "landing"}.get(fight.rule, "infantry")
        return kit.chosen_combat(self, fight) or own_combat(self.options, fighters)

    def cover(self, cell: str) -> int:
        """What a cell adds to each defending die."""
        return self.options.asteroid_defense * (cell in self.chart.asteroids)

    def fleet_combat(self, fight: Fight) -> FleetCombat:
        return FleetCombat(self.combat(fight), self.cover(fight.target))

    def battle_order(self, ships: Iterable[Ship]) -> list[Ship]:
        """Ships in the order in which they take the dice."""
        return sorted(ships, key=lambda ship: (self.fleet([ship])[0].rank(), ship.cargo))

    def fleet(self, ships: Iterable[Ship], seat: int | None = None) -> Fleet:
        """Ships as the odds count them. Given their player, it matters if they carry the last infantry."""
        ships, vital = list(ships), False
        if seat is not None and not self.land_of(seat):
            vital = sum(s.cargo for s in ships) == sum(s.cargo for s in self.position.ships_of(seat))
        return line_up(Unit.of(self.kinds[ship.kind], ship.cargo > 0, vital) for ship in ships)

    def eliminate_beaten(self, *seats: int | None) -> None:
        """Clear away those of these players who have just lost their last infantry, and end a won game."""
        position = self.position
        beaten = [seat for seat in seats if seat is not None and not self.in_play(seat)]
        for seat in beaten:
            for cell in self.cells_of(seat):
                position.owner[cell], position.ships[cell] = None, []
            position.discards += position.hands[seat]
            position.hands[seat], position.objectives[seat], position.goals[seat] = [], [], []
            text = "{who:name} has no infantry left and is out."
            self.note(ELIMINATION, text, kind="elimination", who=seat)
        if beaten and len(left := [seat for seat in self.seats if self.in_play(seat)]) < 2:
            if not left:
                self.finish("undecided", (), ELIMINATION, "The last two players destroyed each other.")
            text = "{who:name} is the last player left, and wins."
            self.finish("won", left, ELIMINATION, text, who=left[0])

    # The cards.

    def sets_of(self, seat: int) -> list[tuple[str, ...]]:
        """The sets in a hand, the richest first."""
        threes = combinations(self.position.hands[seat], SET_SIZE)
        sets = (cards for cards in threes if set_kinds(cards, self.board))
        return sorted(sets, key=lambda cards: -self.set_value(seat, cards))

    def set_value(self, seat: int, cards: tuple[str, ...]) -> int:
        """The infantry that a player gets for a set."""
        bonus = self.options.card_bonus * len(self.position.held(seat, cards))
        return self.chart.set_value(self.position.sets_traded) + bonus

    def deck(self) -> list[str]:
        """The territory cards that are neither in a known hand nor discarded."""
        return kit.deck_left(self.chart.land, 0, *self.position.hands, self.position.discards)

    def earn_card(self, seat: int) -> Steps[None]:
        if not self.deck():
            self.position.discards = []
        if self.deck():
            card = yield from self.draw_secretly(self.deck, CARDS, "Draw a territory card.")
            self.position.hands[seat].append(card)
            self.note(CARDS, "{who:name} earns a territory card.", kind="card", who=seat)
            text = "The card is {card} ({symbol})."
            self.note(CARDS, text, only=(seat,), card=card, symbol=self.board.cards[card])

    def missions(self, seat: int) -> dict[str, list[str]]:
        """A player's objectives and goals, by the name of their deck."""
        return {"objective": self.position.objectives[seat], "goal": self.position.goals[seat]}

    def undealt(self, seat: int, deck: str) -> list[str]:
        """Each player draws from a full deck of their own, less the cards that they hold."""
        return [name for name in self.chart.decks[deck] if name not in self.missions(seat)[deck]]

    def mission_facts(self, seat: int, deck: str, name: str) -> dict[str, Any]:
        return {"who": seat, "deck": deck, "card": name, "task": self.chart.decks[deck][name].task}

    def draw_mission(self, seat: int, deck: str, slot: int) -> Steps[None]:
        """Fill a slot, or replace its card, if the deck has another."""
        if (undealt := partial(self.undealt, seat, deck))():
            name = yield from self.draw_secretly(undealt, MISSIONS, f"Draw the {deck}.")
            self.missions(seat)[deck][slot : slot + 1] = [name]
            text = "{who:name}'s new {deck} is {card}: {task}, for {reward} infantry."
            reward = self.chart.decks[deck][name].reward
            self.note(MISSIONS, text, only=(seat,), **self.mission_facts(seat, deck, name), reward=reward)

    def feats(self, turn: SpaceTurn) -> Counter[str]:
        """What a player has done in this turn, and has now."""
        position, chart, seat = self.position, self.chart, turn.seat
        land, ships = self.land_of(seat), position.ships_of(seat)
        feats = Counter(
            planets=len(self.planets_of(seat)),
            footholds=len(chart.planets) - sum(map(set(land).isdisjoint, chart.planets.values())),
            territories=len(land),
            spaceports=len(position.held(seat, chart.ports)),
            garrison=max((position.armies[name] for name in land), default=0),
            cells=len(self.cells_of(seat)),
            asteroid_fields=len(position.held(seat, chart.asteroids)),
            battleships=sum(ship.kind == BATTLESHIP for ship in ships),
            cargo=sum(ship.cargo for ship in ships),
        )
        feats.update(turn.feats)
        return feats

    def collect_rewards(self, turn: SpaceTurn) -> Steps[None]:
        """Check each objective and goal once, replace those that are met, and place their rewards."""
        seat, feats, planets = turn.seat, self.feats(turn), self.planets_of(turn.seat)
        for deck, cards in self.chart.decks.items():
            for slot in range(len(self.missions(seat)[deck])):
                name = self.missions(seat)[deck][slot]
                if (card := cards[name]).is_met(feats, planets):
                    turn.left += card.reward
                    text = "{who:name} meets the {deck} {card} ({task}) and receives {armies} infantry."
                    facts = self.mission_facts(seat, deck, name)
                    self.note(MISSIONS, text, kind="reward", **facts, armies=card.reward)
                    yield from self.draw_mission(seat, deck, slot)
        yield from self.place(turn, MISSIONS)

    @property
    def has_secrets(self) -> bool:
        return True

    def conceal(self, player: int | None) -> None:
        for piles in (self.position.hands, self.position.objectives, self.position.goals):
            kit.conceal_hands(piles, player)

    def redraw(self, player: int | None, rng: Random) -> None:
        kit.redraw_hands([*self.position.hands, self.position.discards], self.deck(), rng)
        for seat in self.seats:
            for deck, pile in self.missions(seat).items():
                kit.redraw_hands([pile], self.undealt(seat, deck), rng)

    # The set-up and the turn.

    @classmethod
    def blank(cls, setup: Setup) -> SpaceState:
        assert isinstance(setup.options, SpaceOptions)
        chart, players, infantry = chart_of(setup.board), len(setup.players), setup.options.starting_infantry
        if not players <= len(chart.land) <= players * infantry:
            raise ValueError(
                f"{players} players with starting_infantry={infantry} can share from {players} to "
                f"{players * infantry} territories on land, and this board has {len(chart.land)}."
            )
        position = super().blank(setup)
        position.armies, position.ports = dict.fromkeys(chart.land, 0), dict.fromkeys(chart.ports, 0)
        position.ships = {cell: [] for cell in chart.cells}
        return position

    @property
    def late_start(self) -> tuple[int, ...]:
        """The extra infantry of each place in the order of play."""
        players = len(self.seats)
        return LATE_START_BONUS[players] if self.options.late_start_bonus else (0,) * players

    def set_up(self) -> Steps[None]:
        options, drafted = self.options, self.options.setup == "drafted"
        if drafted:
            order = yield from self.roll_for_order()
        else:
            first = yield from self.draw(self.seats, SET_UP, "Draw the seat dealt to first.")
            order = self.starting_with(first)
        yield from (kit.draft if drafted else kit.deal)(self, self.chart.land, order, self.take)
        for seat in order:
            for deck, count in (("objective", options.objectives), ("goal", options.goals)):
                for slot in range(count):
                    yield from self.draw_mission(seat, deck, slot)
        for seat in order:
            left = options.starting_infantry - len(self.land_of(seat))
            yield from self.place(self.Progress(seat, left), SET_UP)
        if not drafted:
            order = yield from self.roll_for_order()
        for seat, extra in zip(order, self.late_start, strict=True):
            if extra:
                text = "{who:name} plays later, and receives {armies} extra infantry."
                self.note(LATE_START, text, who=seat, armies=extra)
                yield from self.place(self.Progress(seat, extra), LATE_START)

    def starting_with(self, first: int) -> list[int]:
        return [*self.seats[first:], *self.seats[:first]]

    def roll_for_order(self) -> Steps[list[int]]:
        order = self.starting_with((yield from kit.roll_for_first(self)))
        self.position.order = list(order)
        return order

    def turn(self) -> Steps[None]:
        seat = self.position.player
        assert seat is not None
        turn = self.Progress(seat, consolidations=self.options.consolidations)
        yield from self.begin_turn(turn)
        yield from self.place(turn)
        yield from self.act(turn)
        if self.in_play(seat):
            yield from self.end_turn(turn)

    def begin_turn(self, turn: SpaceTurn) -> Steps[None]:
        """What comes before a player places their new infantry."""
        seat = turn.seat
        # A planet is won only in its holder's own turn, so one held now was held all round, if there was one.
        income = self.income(seat, planets=self.position.round > 1)
        turn.left = turn.income = armies = self.receive(seat, income, INCOME, "{armies} infantry")
        # The question goes by the hand's size, since whether it holds a set is a secret.
        if not armies and len(self.position.hands[seat]) >= SET_SIZE and self.room_of(seat):
            text = "{who:name}, you have no infantry to place. Trade cards for some?"
            choices = self.actions_at("trade", seat, turn=turn)
            yield from self.ask("trade", seat, CARDS, text, *choices, who=seat)

    def place(self, turn: SpaceTurn, rule: str = INCOME) -> Steps[None]:
        """Let a player place new infantry. What finds no room is lost."""
        seat, usual = turn.seat, rule == INCOME
        phase, context = ("place", {}) if usual else ("place_extra", {"rule": rule})
        choices = self.actions_at(phase, seat, turn=turn, **context) if turn.left else []
        while turn.left and any(map(self.room_in, self.land_of(seat))):
            text = "{who:name}, place {left} infantry."
            yield from self.ask("place", seat, rule, text, *choices, who=seat, left=turn.left, trading=usual)
        if left := turn.left:
            self.note(CAP, "{who:name} has no room for {left} infantry, who are lost.", who=seat, left=left)
            turn.left = 0

    def act(self, turn: SpaceTurn) -> Steps[None]:
        """Everything between placing infantry and drawing cards."""
        seat, choices = turn.seat, self.actions_at("act", turn.seat, turn=turn)
        phrases = phrases_for([*choices, kit.END_TURN], **PHRASES)
        while self.in_play(seat) and not turn.over:
            if turn.consolidations == self.options.consolidations:
                kind, rule, text = "act", TURN, self.question(turn)
            elif turn.consolidations:
                kind, rule = "consolidate", CONSOLIDATING
                text = "{who:name}, {choices}."
                choices = self.actions_at(kind, seat, turn=turn)
                choices.sort(key=lambda action: action.rule != CONSOLIDATING)
                phrases = phrases_for([*choices, kit.END_TURN], **PHRASES)
            else:
                return
            details: dict[str, Any] = {"consolidations": turn.consolidations, "attacked": turn.attacked}
            details["phrases"] = phrases
            if (
                yield from self.ask(kind, seat, rule, text, *choices, kit.END_TURN, who=seat, **details)
            ).ends:
                return
            if turn.left:
                yield from self.place(turn, TURN)

    def question(self, turn: SpaceTurn) -> str:
        """The prompt, with a reminder of what is easily forgotten."""
        flies = not turn.attacked and any(map(self.able_to_fly, self.cells_of(turn.seat)))
        return "{who:name}, {choices}." + " Ships fly only before you attack." * flies

    def end_turn(self, turn: SpaceTurn) -> Steps[None]:
        """What follows a player's last move."""
        if turn.taken:
            yield from self.earn_card(turn.seat)
        yield from self.collect_rewards(turn)
        for ship in self.position.ships_of(turn.seat):
            ship.wait, ship.flown = max(ship.wait - 1, 0), 0

    # Positions from users, and the rules in words.

    def draw_unknown(self, rng: Random) -> None:
        self.redraw(None, rng)

    @property
    def vocabulary(self) -> Vocabulary:
        chart = self.chart
        return {
            "kind of ship": {name: name for name in self.kinds},
            "card": UNKNOWN | {card: card_text(card, self.board) for card in sorted(chart.land)},
            **{
                deck: UNKNOWN | {name: f"{name}: {card.task}" for name, card in cards.items()}
                for deck, cards in chart.decks.items()
            },
        }

    @property
    def position_labels(self) -> dict[str, str]:
        return super().position_labels | {
            "ships": "Ship",
            "cargo": "Infantry aboard",
            "wait": "Turns until ready",
            "flown": "Cells flown",
            "ports": "Spaceport builds from round",
            "hands": "Cards",
            "discards": "Cards traded",
            "objectives": "Objectives",
            "goals": "Goals",
        }

    @property
    def troop_sides(self) -> list[int | None]:
        return [*self.seats]

    def put_troops(self, seat: int | None, territory: str, count: int) -> bool:
        if territory not in self.chart.land:
            raise ValueError(f"{territory} is a cell of space, which holds only ships.")
        return put_holder(self.position.owner, self.position.armies, seat, territory, count)

    def validate(self) -> None:
        position, chart = self.position, self.chart
        for key, given, allowed, what in (
            ("armies", position.armies, chart.land, "land"),
            ("ships", position.ships, chart.cells, "a cell of space"),
            ("ports", position.ports, chart.ports, "a spaceport"),
        ):
            if wrong := [name for name in given if name not in allowed]:
                raise ValueError(f"position.{key} names {wrong[0]}, which is not {what}.")
        for name, owner in position.owner.items():
            key = "ships" if name in chart.cells else "armies"
            if (owner is None) == bool(pieces := getattr(position, key)[name]):
                what = "infantry" if key == "armies" else key
                lack = f"{what} but no owner" if pieces else f"an owner but no {what}"
                raise ValueError(f"{name} has {lack}: give it both in position.owner and position.{key}.")
            if key == "armies" and pieces > (cap := self.options.territory_cap):
                raise ValueError(f"{name} has {pieces} infantry, and the cap is {cap}.")
            for ship in position.ships.get(name, ()):
                ship.kind = match_name(f"kind of ship (in {name})", ship.kind, self.kinds)
                if ship.cargo > (most := self.kinds[ship.kind].capacity):
                    raise ValueError(f"A {ship.kind} in {name} has {ship.cargo} aboard, and holds {most}.")
        if sorted(map(str, position.order)) != list(map(str, self.seats)):
            raise ValueError(f"position.order must list each seat once, like {list(self.seats)}.")
        if position.player is None or not self.in_play(position.player):
            raise ValueError(f"position.player is {self.name_of(position.player)}, who has no infantry.")
        for seat in self.seats:
            if self.cells_of(seat) and not self.in_play(seat):
                raise ValueError(
                    f"{self.names[seat]} has ships but no infantry, and so would be out of the game."
                )
        if sum(map(self.in_play, self.seats)) < 2:
            raise ValueError("Only one player has infantry in this position, so its game would be over.")
        piles = [*position.hands, position.discards]
        if len(self.deck()) + sum(map(len, piles)) != len(self.chart.land):
            raise ValueError("A territory card appears twice in position.hands and position.discards.")
        for seat in self.seats:
            for deck, pile in self.missions(seat).items():
                if len(set(pile)) < len(pile):
                    raise ValueError(f"{self.names[seat]} holds the same {deck} twice.")

    @property
    def rulebook(self) -> Mapping[str, str]:
        """A position may hold cards or waiting ships that the options would not bring."""
        options, position, consolidating = self.options, self.position, self.options.consolidations > 0
        missions = options.objectives or options.goals or any(position.objectives) or any(position.goals)
        waiting = options.ship_wait or any(ship.wait for fleet in position.ships.values() for ship in fleet)
        bridge = " or ".join(name for name, kind in self.kinds.items() if kind.bridges)
        cards = ["{objectives:objective/objectives}"] * (options.objectives > 0)
        cards += ["{goals:goal/goals}"] * (options.goals > 0)
        placing = "Each player " + f"draws {listed(cards)}, and " * bool(cards)
        placing += "spreads {starting_infantry} infantry over their land. Space starts empty."
        templates = {
            SET_UP: f"The highest roll of a die claims land first, and plays first. {placing}"
            if options.setup == "drafted"
            else f"The land is dealt. {placing} Then the highest roll of a die plays first.",
            LATE_START: options.late_start_bonus
            and "To make up for playing later, players end the set-up by placing extra infantry. "
            "From the first player to the last, they receive {extra:list}.",
            TURN: "Trade cards and place infantry. Fly your ships before your first attack. Build, load, "
            "unload and attack in any order." + " Consolidate last, if you wish." * consolidating,
            "ships": "{ships}",
            NEW_SHIPS: waiting
            and "A new ship can be loaded and unloaded, and it defends itself. It flies, attacks, lands "
            "troops and bridges only after a wait"
            + " of {ship_wait:turn/turns} of yours, counting that of its launch" * (options.ship_wait > 0)
            + ".",
            BRIDGES: bridge
            and "Your infantry beside a cell with your {bridge} may attack"
            + ", or consolidate into," * consolidating
            + " any other land beside that cell.",
            CAP: "A territory holds at most {territory_cap} infantry, and a ship what its kind carries. New "
            "infantry without room are lost.",
            MISSIONS: missions
            and "At the end of your turn each of your secret objectives and goals that is met pays its "
            "infantry at once, and is replaced if your deck has another card. That is first checked a turn "
            "later.",
            ELIMINATION: "A player with no land and no infantry aboard is out at once. Their ships are "
            "removed, and their territory cards are discarded face up. The last player left wins.",
        }
        ships = " ".join(map(str, self.kinds.values()))
        terms = {**asdict(options), "extra": self.late_start, "ships": ships, "bridge": bridge}
        book = {name: sentence(template, terms) for name, template in templates.items() if template}
        return {SET_UP: book[SET_UP], TURN: book[TURN], **super().rulebook, **book}
