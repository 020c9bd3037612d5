"""Classic Risk: conquest, with cards, missions and a neutral army for two."""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from random import Random
from statistics import fmean

from riskkit.engine import Setup
from riskkit.engine.position import Vocabulary
from riskkit.kit import HIDDEN, SET_UP, WILD, Steps, Turn, conceal_hands, deal, deck_left, draft, redraw_hands
from riskkit.kit.cards import SET_SIZE, UNKNOWN, card_text, set_kinds
from riskkit.kit.placing import in_batches
from riskkit.kit.territories import ELIMINATION, VICTORY
from riskkit.variants.classic.missions import MISSIONS, MissionRules
from riskkit.variants.classic.state import ClassicOptions, ClassicState, ClassicTurn

CARDS, NEUTRAL = "cards", "neutral army"
OWN_PER_NEUTRAL = 2  # the starting armies that a player places for each neutral one


class ClassicRules(MissionRules[ClassicState, ClassicOptions]):
    secret_fields = ("missions", "hands", "capitals")
    State, Options, Progress = ClassicState, ClassicOptions, ClassicTurn
    asks_first = True

    @classmethod
    def blank(cls, setup: Setup) -> ClassicState:
        assert isinstance(setup.options, ClassicOptions)
        for name in (WILD, HIDDEN):
            if name in setup.board.neighbors and setup.options.cards != "none":
                raise ValueError(f'A card cannot be named {name!r}: rename it, or use cards="none".')
        return super().blank(setup)

    @property
    def fortifies_along_paths(self) -> bool:
        return self.options.fortify == "path"

    @property
    def fortify_moves(self) -> int | None:
        return self.options.fortify_moves

    @property
    def army_cap(self) -> int | None:
        return self.options.army_cap

    @property
    def any_elimination_counts(self) -> bool:
        return self.options.any_elimination_counts

    # The set-up.

    @property
    def has_neutral(self) -> bool:
        return self.options.neutral and len(self.seats) == 2

    @property
    def neutral_share(self) -> int:
        """The territories that are left once each player has a third of the board."""
        return len(self.board.territories) - 2 * round(len(self.board.territories) / 3)

    @property
    def starting_armies(self) -> int:
        return self.options.starting_armies or super().starting_armies

    @property
    def own_batch(self) -> int | None:
        batch = self.options.setup_batch
        return batch and batch * (OWN_PER_NEUTRAL if self.has_neutral else 1)

    def share_out(self, order: list[int]) -> Steps[dict[int, int]]:
        yield from self.deal_missions(order)
        yield from self.share_land(order)
        return dict.fromkeys(order, self.starting_armies)

    def share_land(self, order: list[int]) -> Steps[None]:
        if self.has_neutral:
            count, text = self.neutral_share, "Deal a territory to the neutral army."
            for name in (yield from self.draw_several(self.board.territories, count, NEUTRAL, text)):
                self.position.armies[name] = 1
            self.note(NEUTRAL, "The neutral army is dealt {count:territory/territories}.", count=count)
        free = [name for name in self.board.territories if not self.position.armies[name]]
        yield from (deal if self.options.setup == "dealt" else draft)(self, free, order, self.take)

    def place_starting_armies(self, starting: dict[int, int]) -> Steps[None]:
        """With a neutral army, at each go a player places their own, and then neutral ones."""
        if not (neutral := self.position.neutral_territories()):
            yield from super().place_starting_armies(starting)
            return
        armies, batch = self.starting_armies - len(neutral), self.options.setup_batch
        own = in_batches(
            self.starting_armies - len(self.position.held_by(next(iter(starting)))), self.own_batch
        )
        halves = in_batches(armies // 2, batch), in_batches(armies - armies // 2, batch)
        for mine, *neutrals in zip_longest(own, *halves, fillvalue=0):
            for seat, theirs in zip(starting, neutrals, strict=True):
                yield from self.place(self.Progress(seat, mine), SET_UP)
                yield from self.place_neutral(Turn(seat, theirs))

    def place_neutral(self, turn: Turn) -> Steps[None]:
        seat, text = turn.seat, "{who:name}, place {left:neutral army/neutral armies}."
        choices = self.actions_at("place_neutral", seat, turn=turn)
        while self.fit(turn, self.neutral_posts(seat), NEUTRAL):
            yield from self.ask("place_neutral", seat, NEUTRAL, text, *choices, who=seat, left=turn.left)

    def neutral_posts(self, seat: int) -> list[str]:
        """Where a player may place neutral armies."""
        return self.position.neutral_territories()

    # The cards.

    def deck(self) -> list[str]:
        """The cards that are neither in a known hand nor discarded."""
        position = self.position
        return deck_left(self.board.territories, self.options.wild_cards, *position.hands, position.discards)

    def next_set(self) -> int:
        """The armies for the next set, where each is worth more than the last."""
        values, number = self.options.escalating_values, self.position.sets_traded + 1
        if self.options.cards == "rising":
            return values[0] + number - 1
        return values[:number][-1] + self.options.escalating_step * max(number - len(values), 0)

    def set_value(self, cards: Sequence[str]) -> int:
        """The armies for these cards, or 0 if they are no set. A wild does its best."""
        if not (kinds := set_kinds(cards, self.board)):
            return 0
        fixed = self.options.cards == "fixed"
        return max(self.options.fixed_values[kind] for kind in kinds) if fixed else self.next_set()

    def card_worth(self) -> float:
        """About how many armies one card is worth."""
        if self.options.cards == "fixed":
            return fmean(self.options.fixed_values) / SET_SIZE
        return 0 if self.options.cards == "none" else self.next_set() / SET_SIZE

    def force_trades(self, turn: Turn) -> Steps[None]:
        while (held := len(self.position.hands[turn.seat])) >= self.options.must_trade_at:
            text = "{who:name} holds {held} cards, and must trade in a set."
            choices = self.actions_at("trade", turn.seat, turn=turn, forced=True)
            yield from self.ask("trade", turn.seat, CARDS, text, *choices, who=turn.seat, held=held)

    # The turn.

    def begin_turn(self, turn: Turn) -> Steps[None]:
        yield from super().begin_turn(turn)
        yield from self.force_trades(turn)

    def eliminate(self, turn: Turn, loser: int, by: int) -> Steps[None]:
        yield from super().eliminate(turn, loser, by)
        hands = self.position.hands
        if captured := hands[loser]:
            hands[loser], hands[by] = [], hands[by] + captured
            self.note(
                CARDS, "{who:name} captures {count:card/cards}.", kind="capture", who=by, count=len(captured)
            )
            self.note(CARDS, "The captured cards: {cards:list}.", only=(by, loser), cards=captured)
            if len(hands[by]) > self.options.must_trade_at:
                yield from self.force_trades(turn)
                yield from self.place(turn, CARDS)

    def end_turn(self, turn: Turn) -> Steps[None]:
        """A turn with a conquest earns one card."""
        if self.options.cards == "none" or turn.taken is None:
            return
        if not self.deck() and self.position.discards:
            self.position.discards = []
            self.note(CARDS, "The traded cards are shuffled into a new deck.")
        if self.deck():
            card = yield from self.draw_secretly(self.deck, CARDS, "Draw a card.")
            self.position.hands[turn.seat].append(card)
            self.note(CARDS, "{who:name} earns a card.", kind="card", who=turn.seat)
            text = "{who:name}'s new card is {card}."
            self.note(CARDS, text, only=(turn.seat,), who=turn.seat, card=card_text(card, self.board))

    def check_victory(self) -> None:
        for seat in self.accomplished() if self.options.missions else ():
            text = "{who:name} wins by completing the mission to {mission}."
            self.finish("won", [seat], MISSIONS, text, who=seat, mission=self.mission_text(seat))
        super().check_victory()

    # Secrets, and positions from outside.

    @property
    def has_secrets(self) -> bool:
        options = self.options
        if options.cards != "none" or options.missions or options.fog:
            return True
        return options.capitals and not self.position.round

    def conceal(self, player: int | None) -> None:
        super().conceal(player)
        conceal_hands(self.position.hands, player)

    def redraw(self, player: int | None, rng: Random) -> None:
        super().redraw(player, rng)
        redraw_hands(self.position.hands, self.deck(), rng)

    def draw_unknown(self, rng: Random) -> None:
        super().draw_unknown(rng)
        redraw_hands([*self.position.hands, self.position.discards], self.deck(), rng)

    @property
    def vocabulary(self) -> Vocabulary:
        cards = {card: card_text(card, self.board) for card in [*sorted(self.board.territories), WILD]}
        return {**super().vocabulary, "card": UNKNOWN | cards}

    @property
    def position_labels(self) -> dict[str, str]:
        cards = {"hands": "Cards", "discards": "Cards traded", "sets_traded": "Sets traded"}
        labels = dict.fromkeys(cards, "") if self.options.cards == "none" else cards
        return super().position_labels | labels | {"capitals": "Capital" * self.options.capitals}

    def validate(self) -> None:
        super().validate()
        position = self.position
        piles = [*position.hands, position.discards]
        if self.options.cards == "none" and any(piles):
            raise ValueError('The position holds cards, and the option is cards="none".')
        out = [card for pile in piles for card in pile]
        for card in out:
            if out.count(card) > (copies := self.options.wild_cards if card == WILD else 1):
                raise ValueError(f"The card {card!r} appears {out.count(card)} times; the deck has {copies}.")

    # The rules that are no action.

    @property
    def sharing(self) -> str:
        dealt = super().sharing
        return dealt if self.options.setup == "dealt" else dealt.replace("are dealt", "claim in turn")

    @property
    def rulebook(self) -> Mapping[str, str]:
        options, book = self.options, dict(super().rulebook)
        if options.cards != "none":
            book[ELIMINATION] += (
                f" Their conqueror takes their cards, and with {options.must_trade_at + 1} or more trades "
                f"down to {options.must_trade_at - 1} or fewer at once."
            )
        if options.missions:
            book[MISSIONS] = f"The first player to complete their secret mission wins. {self.mission_rule}"
        book[VICTORY] += " The neutral army need not be beaten." * self.has_neutral
        return book

    @property
    def aims(self) -> list[str]:
        """The ways to win, for the summary."""
        goal = "Eliminate the other player" if self.has_neutral else "Conquer the world"
        return [goal, *["complete your secret mission"] * self.options.missions]

    @property
    def summary(self) -> str:
        options, moves = self.options, self.fortify_moves
        often = f"up to {moves} times a turn" if moves else "as often as you like"
        rising = f" Sets of cards start at {options.escalating_values[0]}, and rise by one."
        return (
            f"{', or '.join(self.aims)}."
            + " A neutral army stands between you." * self.has_neutral
            + f" No territory holds more than {self.army_cap} armies." * bool(self.army_cap)
            + f" Fortify {often}." * (moves != 1)
            + rising * (options.cards == "rising")
        )
