"""One round of combat, step by step. Games throw it, and the calculators count the same throws."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial
from itertools import product
from math import comb, prod
from operator import itemgetter
from typing import Any, TypeAlias

from riskkit.arguments import whole
from riskkit.caching import cached_property
from riskkit.frozen import FrozenDict
from riskkit.odds.dice import SIDES, Choice, Dice, Faces, Pair, Pool, Save, Side, all_faces
from riskkit.odds.distribution import Distribution
from riskkit.odds.solver import Array
from riskkit.odds.solver.budget import FEWER_DICE, Budget
from riskkit.odds.solver.counting import count_successes, counting_work
from riskkit.odds.solver.rerolls import Policy, policy_of, policy_work

Defense: TypeAlias = int | tuple[int, int]  # a number of dice, or (dice, armies) where fewer armies defend

LOSSES = ("attacker loses", "defender loses")
SUCCESSES = ("attacker's successes", "defender's successes")
THROWS_KEPT = 216  # those of three dice; more seldom recur, and a study meets many rounds
HITS_KEPT = 50_000


@dataclass(frozen=True)
class Round(Dice):
    """The dice that two given armies roll, and what comes of them. `Combat.round` makes one.

    >>> from riskkit.odds import Combat
    >>> Combat().round(3, 2).throw((6, 3, 1, 5, 3)).hits
    (1, 1)
    """

    kills: tuple[tuple[int, ...], ...]  # for each side, the hits that 0, 1, 2... successes inflict
    saves: tuple[Save | None, Save | None]
    converts: Side | None

    @cached_property
    def attack_sides(self) -> tuple[int, ...]:
        return self.pools[0].sides

    @cached_property
    def defense_sides(self) -> tuple[int, ...]:
        return self.pools[1].sides

    @cached_property
    def sides(self) -> tuple[int, ...]:
        return self.attack_sides + self.defense_sides

    @cached_property
    def _throws(self) -> dict[Faces, Throw]:
        return {}

    @cached_property
    def _dice(self) -> Dice:
        """Rounds with the same dice are counted once."""
        return Dice(self.pools, self.pairs, self.ties)

    def throw(self, faces: Faces) -> Throw:
        """The dice as they first fall: the attacker's faces, then the defender's."""
        faces = tuple(faces)
        if known := self._throws.get(faces):
            return known
        faces = _checked(faces, self.sides)
        split = len(self.attack_sides)
        throw = Throw(self, faces[:split], faces[split:])
        if self._throws or prod(self.sides) <= THROWS_KEPT:
            self._throws[faces] = throw
        return throw

    @cached_property
    def plain(self) -> bool:
        """Whether the first throw settles the round, with no re-rolls or saves."""
        return not (self.has_rerolls or any(self.saves))

    @cached_property
    def first_hits(self) -> Callable[[Faces], Pair]:
        """A quick `throw(faces).hits`, for faces that are known to be valid."""
        split = len(self.attack_sides)
        attack, defense = (
            lru_cache(HITS_KEPT)(partial(pool.values, pairs=self.pairs)) for pool in self.pools
        )

        @lru_cache(HITS_KEPT)
        def hits(attack_values: Faces, defense_values: Faces) -> Pair:
            winners = list(map(self.winner, attack_values, defense_values))
            return self.hits((winners.count("attacker"), winners.count("defender")))

        return lru_cache(HITS_KEPT)(lambda faces: hits(attack(faces[:split]), defense(faces[split:])))

    def winner(self, attack: int, defense: int) -> str:
        """Who wins a pair with these values: "attacker", "defender" or "nobody"."""
        return self.ties if attack == defense else SIDES[attack < defense]

    def _beaten(self, attack: tuple[Pair, ...], defense: tuple[Pair, ...]) -> tuple[Choice, Choice]:
        attack_dice: Choice = ()
        defense_dice: Choice = ()
        for pair, (value, die) in enumerate(attack):
            winner = self.winner(value, defense[pair][0])
            if winner == "defender":
                attack_dice += (die,)
            elif winner == "attacker":
                defense_dice += (defense[pair][1],)
        return attack_dice, defense_dice

    def hits(self, successes: Pair) -> Pair:
        """(attacker losses, defender losses) before saves."""
        return self.kills[1][successes[1]], self.kills[0][successes[0]]

    def losses_from(self, successes: Pair) -> Distribution[Pair]:
        """(attacker losses, defender losses) after saves, for these successes."""
        attack, defense = map(_unsaved, self.hits(successes), self.saves)
        pairs = product(attack._weights.items(), defense._weights.items())
        return Distribution({(a, d): ways * other_ways for (a, ways), (d, other_ways) in pairs}, LOSSES)

    @cached_property
    def successes(self) -> Distribution[Pair]:
        """(attacker's successes, defender's successes) once all re-rolls are made."""
        return _successes(self._dice)

    @cached_property
    def losses(self) -> Distribution[Pair]:
        """(attacker losses, defender losses) after saves and before conversions."""
        return self.successes.then(self.losses_from, LOSSES)

    def successes_against(self, attack: Faces) -> Distribution[Pair]:
        """`successes`, once the attack dice have fallen but not the defense dice."""
        return Distribution(policy_of(self._dice).against(_checked(attack, self.attack_sides)), SUCCESSES)

    @cached_property
    def _against(self) -> dict[Faces, Distribution[Pair]]:
        return {}

    def losses_against(self, attack: Faces) -> Distribution[Pair]:
        """`losses`, once the attack dice have fallen but not the defense dice."""
        if (attack := tuple(attack)) not in self._against:
            self._against[attack] = self.successes_against(attack).then(self.losses_from, LOSSES)
        return self._against[attack]

    @cached_property
    def moments(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """Each side's mean losses, and their variances. A game logs them to measure luck."""
        sides = [self.losses.map(itemgetter(side)) for side in range(2)]
        return tuple(float(each.mean) for each in sides), tuple(float(each.variance) for each in sides)

    def __reduce__(self) -> tuple[type[Round], tuple[object, ...]]:
        return Round, (self.pools, self.pairs, self.ties, self.kills, self.saves, self.converts)


@dataclass(frozen=True)
class LookingRound(Round):
    """A round whose defender sees the attack dice, and then picks one of the plain rounds in `defenses`.

    Its own dice are those of the first, the fullest defense. Its odds are those of the defender's `best`.

    >>> from riskkit.odds import Combat
    >>> round = Combat(defender_looks=True).round(10, 10)
    >>> round.best((6, 5, 1)), round.best((6, 2, 1)), round.defenses[1].throw((6, 5, 1, 6)).hits
    (1, 2, (1, 0))
    """

    defenses: FrozenDict[Defense, Round] = field(hash=False, repr=False)
    picks: bytes = field(repr=False)  # for each attack hand, the place of the best among the defenses

    plain = False

    def best(self, attack: Faces) -> Defense:
        """The defense that the calculators assume against these faces."""
        pool = self.pools[0]
        return list(self.defenses)[self.picks[pool.place(_checked(attack, pool.sides))]]

    def throw(self, faces: Faces) -> Throw:
        raise ValueError(
            "The defender looks before it rolls, so throw the defense that it picks: "
            "round.defenses[round.best(attack)].throw(faces)."
        )

    def _mixed(self, odds: Callable[[Round, Faces], Distribution[Pair]], label: Any) -> Distribution[Pair]:
        rounds, pool = list(self.defenses.values()), self.pools[0]
        return Distribution(pool.hands).then(
            lambda hand: odds(rounds[self.picks[pool.places[hand]]], hand), label
        )

    @cached_property
    def successes(self) -> Distribution[Pair]:
        return self._mixed(Round.successes_against, SUCCESSES)

    @cached_property
    def losses(self) -> Distribution[Pair]:
        return self._mixed(Round.losses_against, LOSSES)

    def __reduce__(self) -> tuple[type[Round], tuple[object, ...]]:
        return LookingRound, (*super().__reduce__()[1], self.defenses, self.picks)


# Equal rounds are one object, so that their odds and throws are worked out once.
shared_round = lru_cache(maxsize=4096)(Round)


def dice_work(dice: Dice) -> float:
    """What counting the successes takes, in the units of a `Budget`."""
    return policy_work(dice) if dice.has_rerolls else counting_work(dice)


@lru_cache(maxsize=4096)
def _successes(dice: Dice) -> Distribution[Pair]:
    Budget(FEWER_DICE).require(dice_work(dice))
    return Distribution(policy_of(dice).successes() if dice.has_rerolls else count_successes(dice), SUCCESSES)


@lru_cache(maxsize=1024)
def _choices(pool: Pool, lowest_first: tuple[int, ...], left: int) -> tuple[Choice, ...]:
    assert pool.reroll
    return pool.reroll.choices(lowest_first, left)


def _checked(faces: Faces, sides: tuple[int, ...]) -> Faces:
    if len(faces) != len(sides):
        raise ValueError(f"Give {len(sides)} faces, one for each die rolled; got {len(faces)}.")
    for die, face in enumerate(faces):
        if type(face) is not int or not 1 <= face <= sides[die]:
            break
    else:
        return tuple(faces)
    return tuple(whole(f"A face of a d{top}", face, 1, top) for face, top in zip(faces, sides, strict=True))


@lru_cache(maxsize=256)
def _unsaved(hits: int, save: Save | None) -> Distribution[int]:
    held = save.chance if save else 0
    return Distribution({n: comb(hits, n) * (1 - held) ** n * held ** (hits - n) for n in range(hits + 1)})


@dataclass(frozen=True)
class Offer:
    """A re-roll that waits to be made. A choice lists dice by their place in that side's faces."""

    side: Side
    forced: bool
    choices: tuple[Choice, ...]
    throw: Throw = field(repr=False, compare=False)

    @cached_property
    def best(self) -> Choice:
        """The choice that the calculators assume."""
        return self.choices[0 if self.forced else self.throw._chosen(policy_of(self.throw.round._dice))[0]]


@dataclass(frozen=True)
class Throw:
    """The natural faces on the table, in the order rolled, and any re-roll still to come.

    As the dice lie, `beaten` holds the attack dice that lose their pair and the defense dice that do,
    `successes` the pairs that each side wins, and `hits` the (attacker losses, defender losses) before saves.
    """

    round: Round = field(repr=False)
    attack: Faces
    defense: Faces
    turn: int = field(default=0, repr=False)  # who may re-roll next: 0 attacker, 1 defender, 2 nobody
    rerolled: int | None = field(default=None, repr=False)  # the die that side has re-rolled once already
    beaten: tuple[Choice, Choice] = field(init=False, repr=False, compare=False)
    successes: Pair = field(init=False, repr=False, compare=False)
    hits: Pair = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        (attack, defense), count = self.round.pools, self.round.pairs
        beaten = self.round._beaten(attack.ranked(self.attack, count), defense.ranked(self.defense, count))
        successes = len(beaten[1]), len(beaten[0])
        vars(self).update(beaten=beaten, successes=successes, hits=self.round.hits(successes))

    @cached_property
    def pairs(self) -> tuple[tuple[Pair, Pair], ...]:
        """The pairs compared, highest first, as ((attack value, die), (defense value, die))."""
        (attack, defense), count = self.round.pools, self.round.pairs
        return tuple(zip(attack.ranked(self.attack, count), defense.ranked(self.defense, count), strict=True))

    @cached_property
    def offer(self) -> Offer | None:
        """The next re-roll, or None when the dice stand."""
        for own in range(self.turn, 2):
            pool = self.round.pools[own]
            if pool.reroll and pool.reroll.applies(self.successes[own], self.successes[1 - own]):
                order, left = pool.order((self.attack, self.defense)[own])[::-1], pool.reroll.times
                if own == self.turn and self.rerolled is not None:
                    order, left = (self.rerolled,) if pool.reroll.die == "lowest" else order, 1
                return Offer(SIDES[own], pool.reroll.forced, _choices(pool, order, left), self)
        return None

    def sides(self, choice: Choice) -> tuple[int, ...]:
        """The sides of the dice that this choice throws again."""
        if not self.offer:
            raise ValueError("These dice stand: there is no re-roll to make.")
        if tuple(choice) not in self.offer.choices and sorted(choice) not in map(sorted, self.offer.choices):
            raise ValueError(f"The {self.offer.side} may re-roll one of {self.offer.choices}; got {choice}.")
        return tuple(map(self.round.pools[SIDES.index(self.offer.side)].sides.__getitem__, choice))

    @cached_property
    def _next(self) -> dict[tuple[Choice, Faces], Throw]:
        return {}

    def after(self, choice: Choice, new_faces: Faces = ()) -> Throw:
        """The dice once those in `choice` have been thrown again and show `new_faces`."""
        key = (tuple(choice), tuple(new_faces))
        if key not in self._next:
            self._next[key] = self._after(key[0], _checked(key[1], self.sides(key[0])))
        return self._next[key]

    def _after(self, choice: Choice, new_faces: Faces) -> Throw:
        assert self.offer
        own = SIDES.index(self.offer.side)
        reroll, new = self.round.pools[own].reroll, dict(zip(choice, new_faces, strict=True))
        faces = [self.attack, self.defense]
        faces[own] = tuple(map(new.get, range(len(faces[own])), faces[own]))
        first = own != self.turn or self.rerolled is None
        if first and reroll and len(choice) == 1 < reroll.times:
            return Throw(self.round, faces[0], faces[1], own, choice[0])
        return Throw(self.round, faces[0], faces[1], own + 1)

    def _chosen(self, policy: Policy) -> tuple[int, Array]:
        assert self.offer
        own = SIDES.index(self.offer.side)
        return policy.choose(own, (self.attack, self.defense), self.rerolled if own == self.turn else None)

    def outlook(self, choice: Choice | None = None, policy: Policy | None = None) -> Distribution[Pair]:
        """The final successes after `choice` (by default the best one), with best choices from then on."""
        if choice is not None:
            falls = Distribution(dict.fromkeys(all_faces(self.sides(choice)), 1))
            return falls.then(lambda faces: self._after(choice, faces).outlook(None, policy), SUCCESSES)
        if not self.offer:
            return Distribution({self.successes: 1}, SUCCESSES)
        policy = policy or policy_of(self.round._dice)
        return Distribution(
            dict(zip(policy.results, self._chosen(policy)[1].tolist(), strict=True)), SUCCESSES
        )

    def losses(self, choice: Choice | None = None) -> Distribution[Pair]:
        """The final (attacker losses, defender losses) after `choice`, saves included."""
        return self.outlook(choice).then(self.round.losses_from, LOSSES)
