"""Blitzkrieg as a whole: its set-up, its turns, the checks of a position, and its rulebook."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from msgspec import structs

from riskkit.board import Board
from riskkit.caching import cached_property
from riskkit.engine import Choice, Setup
from riskkit.engine.position import MAX_COUNT
from riskkit.kit import END_TURN, SET_UP, Move, Steps, distances_from, open_exits, roll_for_first
from riskkit.kit.asking import phrases_for
from riskkit.odds.display import plural
from riskkit.variants.blitzkrieg.actions.economy import SPECIAL_TROOPS
from riskkit.variants.blitzkrieg.actions.priced import CONQUEST
from riskkit.variants.blitzkrieg.actions.set_up import Keep, Place
from riskkit.variants.blitzkrieg.actions.turn import ACTIONS, INCOME, open_actions
from riskkit.variants.blitzkrieg.rules.core import (
    COMMANDERS,
    DEVASTATION,
    ELIMINATION,
    EYES,
    FIGHTS,
    FRIENDLINESS,
    INFLUENCE,
    VICTORY,
    CoreRules,
)
from riskkit.variants.blitzkrieg.state import (
    HOME_TERRAIN,
    PARTS,
    SOCIETIES,
    BlitzkriegOptions,
    BlitzkriegState,
    Turn,
)

SOCIETY = "societies"
MOST_DICE = 100
WILD = "a wild card"
REDRAWS = 25  # on a board that nearly any draw would cut, a marker is dropped after this many
QUESTIONS = {
    "act": (ACTIONS, "{who:name}, you have {bank:resource/resources} to spend or save."),
    "conquer": (CONQUEST, "{who:name}, conquer {territory}."),
    "stranded": (FRIENDLINESS, "{who:name}, your troops in {places:list} must conquer or leave."),
}


def cuts(board: Board, lost: Sequence[str]) -> bool:
    """Whether losing these territories would close the last way between two others."""
    exits = open_exits(board.neighbors, lambda _, there: there not in lost)
    doors = (
        name for name, near in board.neighbors.items() if name not in lost and len(near) > len(exits[name])
    )
    return any(
        distances_from(board.neighbors, [door]).keys() - distances_from(exits, [door]).keys() - set(lost)
        for door in doors
    )


class BlitzkriegRules(CoreRules):
    @classmethod
    def blank(cls, setup: Setup) -> BlitzkriegState:
        options, count, board = setup.options, len(setup.players), setup.board
        assert isinstance(options, BlitzkriegOptions)
        needed = count * options.starting_cards + options.devastation * options.devastation_markers
        if len(board.territories) < needed:
            raise ValueError(
                f"Blitzkrieg for {count} players needs {needed} territories with these options, "
                f"and {board.name} has {len(board.territories)}."
            )
        position = super().blank(setup)
        position.dice, position.society = [options.starting_dice] * count, ["dictatorship"] * count
        return position

    # The set-up.

    def set_up(self) -> Steps[None]:
        position, options = self.position, self.options
        if options.devastation:
            yield from self.devastate()
        if options.societies and options.holy_land:
            position.holy_land = yield from self.draw(tuple(self.exits), SOCIETY, "Draw the Holy Land.")
            self.note(SOCIETY, "{territory} is the Holy Land.", territory=position.holy_land)
        rule, text = SOCIETY if options.societies else SET_UP, "{who:name}, choose what you lead."
        for seat in self.seats:
            if choices := self.actions_at("society", seat, rule=rule):
                yield from self.ask("society", seat, rule, text, *choices, who=seat)
        nations = [seat for seat in self.seats if not self.is_illuminatus(seat)]
        illuminati = [seat for seat in self.seats if self.is_illuminatus(seat)]
        deck = [*self.exits, *[WILD] * options.wild_cards]
        for seat in nations:
            yield from self.deal(seat, deck)
        for seat in nations:
            yield from self.offer_pawn(seat)
        for seat in nations:
            yield from self.place_divisions(seat)
        for seat in illuminati:
            choices = self.actions_at("eye", seat)
            yield from self.ask("eye", seat, EYES, "{who:name}, place your Eye anywhere.", *choices, who=seat)
        order = [*(yield from self.roll_for_order(nations)), *(yield from self.roll_for_order(illuminati))]
        position.order = [*order]
        self.note(SET_UP, "The order of play is {order:names}.", order=order)

    def devastate(self) -> Steps[None]:
        board, tries = self.board, 0
        while True:
            markers = self.options.devastation_markers - tries // REDRAWS
            lost = yield from self.draw_several(board.territories, markers, DEVASTATION, "Draw a wasteland.")
            if not (self.options.keep_connected and cuts(board, lost)):
                break
            text = "Losing {lost:list} would cut the board, so the draw is repeated."
            self.note(DEVASTATION, text, lost=lost)
            tries += 1
        self.position.devastated = lost
        for name in lost:
            self.note(DEVASTATION, "{territory} is devastated.", territory=name)

    def deal(self, seat: int, deck: list[str]) -> Steps[None]:
        """Deal a player's cards. One who gets only wild cards draws on for a territory."""
        options, dealt = self.options, 0
        while dealt < options.starting_cards or not self.lands(seat):
            cards = tuple(card for card in deck if dealt < options.starting_cards or card != WILD)
            card = yield from self.draw(cards, SET_UP, "Deal a card to {who:name}.", who=seat)
            deck.remove(card)
            dealt += 1
            if card == WILD:
                self.earn(seat, options.wild_card_value)
                text = "{who:name} draws a wild card, worth {n}."
                self.note(SET_UP, text, who=seat, n=options.wild_card_value)
            else:
                self.position.owner[card] = seat
                self.note(SET_UP, "{who:name} is dealt {territory}.", who=seat, territory=card)

    def offer_pawn(self, seat: int) -> Steps[None]:
        move, text = None, "{who:name}, keep your territories, or pawn or trade one."
        while move is None and len(self.lands(seat)) > 1:
            choices = self.actions_at("pawn", seat, turn=self.progress)
            move = yield from self.ask_openly("pawn", seat, SET_UP, text, Keep(), *choices, who=seat)

    def place_divisions(self, seat: int) -> Steps[None]:
        left, text = self.options.starting_divisions, "{who:name}, place {left:division/divisions}."
        while left:
            choices = self.actions_at("place", seat, left=left)
            move = yield from self.ask("place", seat, SET_UP, text, *choices, who=seat, left=left)
            left -= move.armies if isinstance(move, Place) else 0

    def roll_for_order(self, seats: list[int]) -> Steps[list[int]]:
        """The highest roll goes first, and the rest follow by seat."""
        first = seats.index((yield from roll_for_first(self, seats))) if seats else 0
        return seats[first:] + seats[:first]

    # A turn.

    @cached_property
    def progress(self) -> Turn:
        """This turn's. Offers add to it too, so it cannot be a local of the turn."""
        return Turn()

    def offers(self, player: int) -> Sequence[Choice]:
        if self.is_illuminatus(player) or not self.in_play(player):
            return ()
        return self.actions_at("offer", player, turn=self.progress)

    def turn(self) -> Steps[None]:
        seat = self.position.player
        assert seat is not None
        self.end_if_decided()
        phases = [self.ask_to_collect, self.ask_to_act]
        if self.is_illuminatus(seat):
            phases = [self.ask_to_plot]
            yield from self.roll_movement(seat)
        for ask in phases:
            move = None
            while self.in_play(seat) and not (move and move.ends):
                move = yield from ask(seat, self.progress)
                self.end_if_decided()

    def ask_to_collect(self, seat: int, turn: Turn) -> Steps[Move | None]:
        """The roll waits for the player's word, since a territory can be bought just before it."""
        text = "{who:name}, roll for resources. Trades may come first."
        choices = self.actions_at("collect", seat, turn=turn)
        return self.ask_openly("collect", seat, INCOME, text, *choices, who=seat)

    def ask_to_act(self, seat: int, turn: Turn) -> Steps[Move | None]:
        (kind, places), choices = open_actions(self, seat, turn)
        rule, text = QUESTIONS[kind]
        details = {
            "bank": self.position.bank[seat],
            "territory": turn.invaded,
            "places": places,
            "turn": turn,
        }
        return self.ask_openly(kind, seat, rule, text, *choices, who=seat, **details)

    def roll_movement(self, seat: int) -> Steps[None]:
        if sides := (self.options.movement_sides,) * len(self.eyes(seat)):
            dice = yield from self.roll(sides, EYES, "Roll for {who:name}'s movement.", who=seat)
            self.progress.movement = sum(dice)
            self.note(EYES, "{who:name} may move {n:step/steps}.", who=seat, n=sum(dice), dice=dice)
        for territory in self.eyes(seat):
            self.take_over(seat, territory)

    def ask_to_plot(self, seat: int, turn: Turn) -> Steps[Move | None]:
        choices: list[Choice] = [*self.actions_at("plot", seat, turn=turn), END_TURN]
        phrases = phrases_for(
            choices, move_eye="move an Eye ({left:step/steps} left)", force="force an action"
        )
        details: dict[str, Any] = {"who": seat, "left": turn.movement, "turn": turn, "phrases": phrases}
        return self.ask_openly("plot", seat, INFLUENCE, "{who:name}, {choices}.", *choices, **details)

    # Positions from outside.

    @property
    def position_labels(self) -> dict[str, str]:
        commanders = {name: name.capitalize() * self.has_commanders for name in HOME_TERRAIN}
        return (
            super().position_labels
            | commanders
            | {
                "bank": "Resources",
                "dice": "Resource dice",
                "diplomat": "Diplomat" * self.has_diplomats,
                "society": "Society" * (self.has_societies or self.has_illuminati),
                "holy_land": "Holy Land" * self.has_societies,
                "space_centers": "Space center" * self.has_space_centers,
                "devastated": "Devastated" * self.options.devastation,
                "eyes": "Eye" * self.has_illuminati,
                "pyramids": "Pyramid" * self.has_illuminati,
            }
        )

    @property
    def troop_sides(self) -> list[int | None]:
        return [*self.seats]

    def put_troops(self, seat: int | None, territory: str, count: int) -> bool:
        """A territory is held even without divisions, so a count of 0 takes it too."""
        assert seat is not None
        position, last = self.position, self.position.owner[territory]
        if last is not None:
            position.divisions[last].pop(territory, None)
        position.divisions[seat].pop(territory, None)
        position.divisions[seat].update({territory: count} if count else {})
        position.owner[territory] = seat
        return last not in (None, seat)

    def validate(self) -> None:
        position = self.position
        if None in position.order or any(self.in_play(s) and s not in position.order for s in self.seats):
            raise ValueError("position.order must hold every player who is in the game, and nobody else.")
        if sum(position.dice) > MOST_DICE or len(position.eyes) > MOST_DICE:
            raise ValueError(f"A position can have up to {MOST_DICE} resource dice and {MOST_DICE} Eyes.")
        for key in ("space_centers", "devastated"):
            if len(set(getattr(position, key))) < len(getattr(position, key)):
                raise ValueError(f"position.{key} names a territory twice.")
        used = [*position.space_centers, *(piece.territory for piece in position.eyes + position.pyramids)]
        for seat in self.seats:
            self.validate_seat(seat)
            used += [*self.lands(seat), *self.camps(seat)]
        for name in position.devastated:
            if name in used or name == position.holy_land:
                raise ValueError(f"{name} is devastated, so it can have no owner and nothing in it.")
        for name in position.space_centers:
            if position.owner[name] is None:
                raise ValueError(f"The space center in {name} needs an owner: the natives keep none.")

    def validate_seat(self, seat: int) -> None:
        position, name = self.position, self.names[seat]
        friends = position.friendly_to[seat]
        if seat in friends or len(set(friends)) < len(friends):
            raise ValueError(f"position.friendly_to[{seat}] must list other players, each once.")
        if sum(position.divisions[seat].values()) > MAX_COUNT:
            raise ValueError(f"{name} can have up to {MAX_COUNT:,} divisions.")
        if self.is_illuminatus(seat):
            if self.lands(seat) or self.camps(seat):
                raise ValueError(f"{name} leads the Illuminati, who own no territory and no troops.")
        elif any(piece.owner == seat for piece in position.eyes + position.pyramids):
            raise ValueError(
                f'{name} has an Eye or a Pyramid, so position.society[{seat}] must be "illuminati".'
            )

    # The rules in words.

    @property
    def summary(self) -> str:
        dice = "only commanders roll" if self.has_commanders else "armies need no dice"
        eyes = " That means killing every Eye of the Illuminati too." * self.has_illuminati
        return (
            f"Save up, then strike: moves have prices, and {dice} in a fight. Be the last player left.{eyes}"
        )

    @property
    def rulebook(self) -> Mapping[str, str]:
        """The rules that the options turn on, and those for any piece that is on the board without them."""
        options = self.options
        wild = (
            f" The deck also has {plural(options.wild_cards, 'wild card')}, worth {options.wild_card_value} "
            "each, and a player who is dealt nothing else draws on for a territory."
        )
        dice = plural(options.starting_dice, "resource die", "resource dice")
        book = {
            SET_UP: f"Each player takes {dice}, and is dealt {plural(options.starting_cards, 'card')} of the "
            f"territories to start in.{wild * (options.wild_cards > 0)} The highest roll plays first.",
            VICTORY: "The last player in the game wins. Native territory does not matter."
            + " If several Illuminati are all that is left, the game is undecided." * self.has_illuminati,
            DEVASTATION: self.devastation_rule() * bool(options.devastation or self.position.devastated),
            SOCIETY: self.society_rule() * self.has_societies,
        }
        for rule, text in [*super().rulebook.items(), *self.troop_rules().items()]:
            book[rule] = f"{book.get(rule, '')} {text}".strip()
        return {rule: text for rule, text in book.items() if text}

    def rule_text(self, rule: str) -> str:
        """The log can name the rule of a piece that has since left the board."""
        full = replace(self.setup, options=structs.replace(self.options, **dict.fromkeys(PARTS, True)))
        return super().rule_text(rule) or full.rules(self.position).rulebook.get(rule, "")

    def devastation_rule(self) -> str:
        options = self.options
        drawn = f" The set-up draws {plural(options.devastation_markers, 'territory', 'territories')}"
        again = ", and draws again if that would cut the board, with fewer if it keeps doing so"
        rule = "A devastated territory does not exist: nothing enters it, and its zone is whole without it."
        return rule + f"{drawn}{again * options.keep_connected}." * options.devastation

    def society_rule(self) -> str:
        geotheists = self.options.holy_land or "geotheistic" in self.position.society
        each = (
            f" {SOCIETIES[society]}: morale {morale}, {trait}."
            for society, (morale, trait) in self.options.society_terms().items()
            if geotheists or society != "geotheistic"
        )
        return (
            f"A society sets your morale against memetic attacks, and may change some prices.{''.join(each)} "
            "Straight after wiping out the defenders, a Utopia may conquer without survivors."
            + " The Holy Land is one territory, drawn in the set-up."
            * self.options.holy_land
        )

    def troop_rules(self) -> dict[str, str]:
        special = "A special troop moves as one division." + " A diplomat fights as one." * self.has_diplomats
        commanders = (
            f"In each fight a commander counts as a d{self.options.commander_sides}, or a "
            f"d{self.options.home_sides} on his own terrain: land for a general, water for an admiral, the "
            "Moon for a marshal. He ignores damage below his roll, and his owner chooses who takes the rest."
        )
        return {
            FIGHTS: "Each army loses as many divisions as the other has. Equal armies wipe each other out.",
            SPECIAL_TROOPS: special * (self.has_commanders or self.has_diplomats),
            COMMANDERS: commanders * self.has_commanders,
            FRIENDLINESS: "Troops left on unfriendly ground must conquer or leave first, if they can.",
            ELIMINATION: "A player with no territory and no troops is out, and their bank vanishes. Their "
            "resource dice go to the player who took the last of it by a fight, a conquest or a trade.",
        }
