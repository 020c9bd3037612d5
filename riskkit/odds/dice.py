"""The parts of a combat: re-rolls, saves, and the dice that one side holds."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, islice, product
from math import comb, factorial, prod
from typing import Any, Literal, TypeAlias

from riskkit.arguments import match_name, whole
from riskkit.caching import cached_property
from riskkit.frozen import FrozenDict

Pair: TypeAlias = tuple[int, int]
Faces: TypeAlias = tuple[int, ...]
Choice: TypeAlias = tuple[int, ...]
Side: TypeAlias = Literal["attacker", "defender"]

SIDES: tuple[Side, Side] = ("attacker", "defender")
MOST_DICE = 6
MOST_SIDES = 100
MOST_ENTRIES = 30
FACES_KEPT = 1_296  # all those of four dice


def wholes(name: str, value: object, low: int, high: int) -> tuple[int, ...]:
    """One whole number or several, as a tuple."""
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes | dict)
    if several and (items := tuple(islice(value, MOST_ENTRIES + 1))):  # type: ignore[call-overload]
        if len(items) > MOST_ENTRIES:
            raise ValueError(f"{name} can list at most {MOST_ENTRIES} numbers.")
        return tuple(whole(f"each of {name}", item, low, high) for item in items)
    return (whole(name, value, low, high),)


def keywords(value: Any) -> str:
    """A dataclass as the call that makes it, without the defaults."""
    changed = (each.name for each in fields(value) if getattr(value, each.name) != each.default)
    return f"{type(value).__name__}({', '.join(f'{name}={getattr(value, name)!r}' for name in changed)})"


def flag(name: str, value: object) -> bool:
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False; got {value!r}.")
    return bool(value)


@dataclass(frozen=True)
class Reroll:
    """One side's re-roll, made after all dice are seen. The new face stands.

    die: "lowest", or "any" of the side's own dice.
    times: 1 or 2. Two re-rolls are two dice together, or one die and then, after a look, another
        re-roll (of that same die, if `die` is "lowest").
    forced: the side must re-roll its lowest die. Otherwise it may, and the odds assume its best choice.
    scored, conceded: the re-roll happens only when the side's own successes, or its opponent's, are
        this number or one of these numbers.
    score, hold: what "best" means. By default it is the most successes on average. `score=2` first makes
        two or more successes likeliest; `hold=2` first makes it likeliest that the opponent gets under two.
        Between equal choices the side keeps its dice, or else re-rolls the fewest and lowest.

    >>> print(Reroll(forced=True, conceded=(1, 2)))
    must re-roll its lowest die when the other side has 1 or 2 successes
    """

    die: Literal["lowest", "any"] = "lowest"
    times: int = 1
    forced: bool = False
    scored: int | tuple[int, ...] | None = None
    conceded: int | tuple[int, ...] | None = None
    score: int | None = None
    hold: int | None = None

    def __post_init__(self) -> None:
        tidy: dict[str, object] = {
            "die": match_name("die to re-roll", self.die, ("lowest", "any")),
            "times": whole("times", self.times, 1, 2),
            "forced": flag("forced", self.forced),
        }
        for name in ("scored", "conceded"):
            if getattr(self, name) is not None:
                tidy[name] = tuple(sorted(set(wholes(name, getattr(self, name), 0, MOST_DICE))))
        for name in ("score", "hold"):
            if getattr(self, name) is not None:
                tidy[name] = whole(name, getattr(self, name), 1, MOST_DICE)
        vars(self).update(tidy)
        if self.forced and (self.die == "any" or self.score or self.hold):
            raise ValueError(
                "A forced re-roll leaves no choice: it takes the lowest die, with no score or hold."
            )
        if self.score and self.hold:
            raise ValueError("A re-roll has one goal: give score or hold, not both.")

    def applies(self, scored: int, conceded: int) -> bool:
        """Whether dice that show these successes bring on the re-roll."""
        return (not isinstance(self.scored, tuple) or scored in self.scored) and (
            not isinstance(self.conceded, tuple) or conceded in self.conceded
        )

    @property
    def goal(self) -> str:
        """What `score` or `hold` asks for, in words."""
        if self.score:
            return f"score at least {self.score}"
        return f"hold the other side under {self.hold}" if self.hold else ""

    def merits(self, scored: int, conceded: int) -> tuple[int, int, int]:
        """What a result is worth to the side. Choices are compared by the means of these, in order."""
        met = scored >= self.score if self.score else conceded < self.hold if self.hold else False
        return int(met), scored, -conceded

    def choices(self, lowest_first: Sequence[int], left: int) -> tuple[Choice, ...]:
        """The dice that may be thrown again, in the order of preference between equal choices."""
        if self.forced:
            return ((lowest_first[0],),)
        counts = range(min(left, len(lowest_first)) + 1)
        if self.die == "lowest":
            return tuple([tuple(lowest_first[:count]) for count in counts])
        return tuple(choice for count in counts for choice in combinations(lowest_first, count))

    def __repr__(self) -> str:
        return keywords(self)

    def __str__(self) -> str:
        if self.die == "any":
            dice = "any one die" if self.times == 1 else "any two dice, together or in turn"
        elif self.times == 1:
            dice = "its lowest die"
        else:
            dice = "its lowest die up to twice" if self.forced else "its two lowest dice, or the lowest twice"
        words = f"{'must' if self.forced else 'may'} re-roll {dice}"
        triggers = [
            f"{who} has {' or '.join(map(str, counts))} success{'' if counts == (1,) else 'es'}"
            for who, counts in (("it", self.scored), ("the other side", self.conceded))
            if isinstance(counts, tuple)
        ]
        if triggers:
            words += f" when {' and '.join(triggers)}"
        if self.goal:
            return f"{words}, playing to {self.goal}"
        return words if self.forced else f"{words}, playing for the most successes"


@dataclass(frozen=True)
class Save:
    """A roll that cancels one loss: one die that shows `on` or more, or two dice `unless_doubles`.

    >>> Save(on=3).chance, Save(unless_doubles=True).holds((4, 4))
    (Fraction(2, 3), False)
    """

    on: int | None = None
    unless_doubles: bool = False
    die: int = 6

    def __post_init__(self) -> None:
        vars(self)["die"] = whole("die", self.die, 1, MOST_SIDES)
        if flag("unless_doubles", self.unless_doubles) == (self.on is not None):
            raise ValueError("A save is either Save(on=4), for 4 or more, or Save(unless_doubles=True).")
        if self.on is not None:
            vars(self)["on"] = whole("on", self.on, 1, self.die)

    @property
    def sides(self) -> tuple[int, ...]:
        """The dice that are rolled for each loss."""
        return (self.die,) * (2 if self.unless_doubles else 1)

    def holds(self, faces: Sequence[int]) -> bool:
        """Whether these faces save the army."""
        return faces[0] != faces[1] if self.on is None else faces[0] >= self.on

    @cached_property
    def chance(self) -> Fraction:
        results = [self.holds(faces) for faces in all_faces(self.sides)]
        return Fraction(sum(results), len(results))

    def __repr__(self) -> str:
        return keywords(self)

    def __str__(self) -> str:
        if self.on is None:
            return f"unless two d{self.die} show doubles"
        return f"on {self.on} or more on a d{self.die}"


def all_faces(sides: Iterable[int]) -> Iterable[Faces]:
    """Every way these dice can fall, each as likely as the next."""
    return product(*(range(1, each + 1) for each in sides))


@dataclass(frozen=True)
class Pool:
    """The dice that one side rolls in a round, and how their faces turn into values."""

    sides: tuple[int, ...]
    modifiers: tuple[int, ...]
    highest: int
    lowest: int
    clamp: bool
    resort: bool
    reroll: Reroll | None

    def limited(self, die: int, value: int) -> int:
        return min(max(value, 1), self.sides[die]) if self.clamp else value

    @cached_property
    def order(self) -> Callable[[Faces], tuple[int, ...]]:
        """The dice from highest to lowest. Of equal dice, that with more to gain by a re-roll is lower."""
        return lru_cache(FACES_KEPT)(self._order)

    @cached_property
    def ranked(self) -> Callable[[Faces, int], tuple[tuple[int, int], ...]]:
        """(value, die) for the dice that are compared in so many pairs, in the order of those."""
        return lru_cache(FACES_KEPT)(self._ranked)

    @cached_property
    def place(self) -> Callable[[Faces], int]:
        """Where the hand of some faces comes among `hands`."""
        return lru_cache(FACES_KEPT)(lambda faces: self.places[self.hand(faces)])

    def _order(self, faces: Faces) -> tuple[int, ...]:
        sides, modifiers = self.sides, self.modifiers
        keys = [(-face - modifiers[die], sides[die], modifiers[die]) for die, face in enumerate(faces)]
        return tuple(sorted(range(len(faces)), key=keys.__getitem__))

    def _ranked(self, faces: Faces, pairs: int) -> tuple[tuple[int, int], ...]:
        order = self.order(faces)
        values = [faces[die] + self.modifiers[die] for die in order]
        values[0] += self.highest
        values[pairs - 1] += self.lowest
        ranked = [(self.limited(die, value), die) for value, die in zip(values, order, strict=True)]
        if self.resort:
            ranked.sort(key=lambda entry: -entry[0])
        return tuple(ranked[:pairs])

    def values(self, faces: Faces, pairs: int) -> tuple[int, ...]:
        return tuple([value for value, _ in self.ranked(faces, pairs)])

    @cached_property
    def alike(self) -> tuple[tuple[int, ...], ...]:
        """The dice in groups that nothing tells apart."""
        groups: dict[tuple[int, int], list[int]] = {}
        for die, kind in enumerate(zip(self.sides, self.modifiers, strict=True)):
            groups.setdefault(kind, []).append(die)
        return tuple(map(tuple, groups.values()))

    def hand(self, faces: Sequence[int]) -> Faces:
        """The faces with like dice in rising order: all throws with the same hand have the same odds."""
        hand = list(faces)
        for group in self.alike:
            for die, face in zip(group, sorted(faces[die] for die in group), strict=True):
                hand[die] = face
        return tuple(hand)

    @cached_property
    def hand_count(self) -> int:
        return prod(comb(self.sides[group[0]] + len(group) - 1, len(group)) for group in self.alike)

    @cached_property
    def hands(self) -> dict[Faces, int]:
        """Each hand, and the number of ways to roll it."""
        dice = [die for group in self.alike for die in group]
        places = [dice.index(die) for die in range(len(dice))]
        hands = {}
        for parts in product(*(_like_hands(len(group), self.sides[group[0]]) for group in self.alike)):
            faces = [face for part, _ in parts for face in part]
            hands[tuple(faces[place] for place in places)] = prod(ways for _, ways in parts)
        return FrozenDict(hands)

    @cached_property
    def places(self) -> dict[Faces, int]:
        return FrozenDict((hand, place) for place, hand in enumerate(self.hands))

    @cached_property
    def _hash(self) -> int:
        return hash(self.__reduce__()[1])

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return Pool, tuple(getattr(self, each.name) for each in fields(self))


# Equal pools are one object, so that their hands are sorted once.
shared_pool = lru_cache(maxsize=256)(Pool)


@dataclass(frozen=True)
class Dice:
    """Both sides' dice and how they are compared: a round without its effects."""

    pools: tuple[Pool, Pool]
    pairs: int
    ties: str

    @property
    def matchups(self) -> int:
        """The pairs of an attack hand and a defense hand."""
        return self.pools[0].hand_count * self.pools[1].hand_count

    @property
    def has_rerolls(self) -> bool:
        return bool(self.pools[0].reroll or self.pools[1].reroll)


def _like_hands(dice: int, sides: int) -> list[tuple[Faces, int]]:
    return [
        (faces, factorial(dice) // prod(factorial(faces.count(face)) for face in set(faces)))
        for faces in combinations_with_replacement(range(1, sides + 1), dice)
    ]
