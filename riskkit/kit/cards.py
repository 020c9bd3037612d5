"""Territory cards. The deck is whatever nobody holds, so it has no hidden order to leak."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, filterfalse
from random import Random
from typing import Annotated, TypeAlias

from msgspec import Meta

from riskkit.board import Board
from riskkit.engine.position import HIDDEN as HIDDEN

Card: TypeAlias = Annotated[str, Meta(title="card")]
UNKNOWN = {HIDDEN: "(unknown)"}  # for `Rules.vocabulary`
WILD = "wild"
SYMBOLS = ("infantry", "cavalry", "artillery")
SET_SIZE = len(SYMBOLS)


def deck_left(territories: Iterable[str], wilds: int, *piles: Sequence[str]) -> list[str]:
    """The cards that are in none of the piles."""
    out = [card for pile in piles for card in pile]
    return [*filterfalse(set(out).__contains__, territories), *[WILD] * (wilds - out.count(WILD))]


def set_kinds(cards: Sequence[str], board: Board) -> list[int]:
    """The sets that cards can be: three of the symbol 0, 1 or 2, or with 3 one of each. A wild is any."""
    symbols: list[str] = [board.cards[card] for card in cards if card != WILD]
    fits = [*(symbols.count(each) == len(symbols) for each in SYMBOLS), len(set(symbols)) == len(symbols)]
    return [kind for kind, fit in enumerate(fits) if fit and len(cards) == SET_SIZE]


def sets_in(hand: Sequence[str], board: Board) -> Iterator[tuple[str, ...]]:
    """Each different set that a hand holds."""
    return (each for each in dict.fromkeys(combinations(sorted(hand), SET_SIZE)) if set_kinds(each, board))


def card_text(card: str, board: Board) -> str:
    return card if card == WILD else f"{card} ({board.cards[card]})"


def conceal_hands(hands: Sequence[list[str]], player: int | None) -> None:
    """Turn every other player's cards face down, for `Rules.conceal`."""
    own = None if player is None else hands[player]
    for hand in hands:
        if hand and hand is not own:
            hand[:] = [HIDDEN] * len(hand)


def redraw_hands(hands: Sequence[list[str]], unseen: list[str], rng: Random) -> None:
    """Deal unseen cards in place of those that lie face down, for `Rules.redraw` and `draw_unknown`."""
    if (wanted := sum(hand.count(HIDDEN) for hand in hands)) > len(unseen):
        raise ValueError(f"The position has {wanted} unknown cards, and their deck has {len(unseen)} left.")
    rng.shuffle(unseen)
    for hand in hands:
        hand[:] = [unseen.pop() if card == HIDDEN else card for card in hand]
