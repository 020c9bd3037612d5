"""The rules of one round of combat, as a value."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, Literal

from riskkit.arguments import match_name, whole
from riskkit.caching import cached_property
from riskkit.odds import display
from riskkit.odds.dice import (
    MOST_DICE,
    MOST_SIDES,
    SIDES,
    Pool,
    Reroll,
    Save,
    Side,
    flag,
    keywords,
    shared_pool,
    wholes,
)
from riskkit.odds.display import plural
from riskkit.odds.rounds import Defense, Round, shared_round
from riskkit.odds.solver.looking import LookingDefender

MOST_KILLS = 12
MOST_PARTS = 12
PREFIXES = ("attack", "defense")
TIES = {
    "defender": "Ties go to the defender.",
    "attacker": "Ties go to the attacker.",
    "nobody": "A tie hurts nobody.",
    "larger": "Ties go to the side with more armies, or else to the defender.",
}


@dataclass(frozen=True, kw_only=True, repr=False)
class Combat:
    """The rules of one round of dice. With no arguments it is the classic game.

    Each `attack_` keyword has a `defense_` twin.

    attack_dice: the most dice, at one an army (up to 6). Or a tuple: the dice rolled by 1, 2, 3... armies,
        whose last entry holds for all larger armies. `(2,)` is always two dice; `(2, 3)` is one extra.
    attack_sides: the sides of every die, or a tuple with the sides of each. Fewer dice are the first ones.
    attack_modifier: added to every die, or a tuple with an amount for each.
    attack_highest, attack_lowest: added to the highest, or the lowest, of the dice that are compared.
    clamp: a modified die stays between 1 and its number of sides.
    resort: dice are sorted again after the highest and lowest are modified.
    ties: "defender", "attacker", "nobody", or "larger" (the side with more armies, else the defender).
    pairs: the most pairs compared. It is never more than either side's dice or armies.
    attack_reroll: a `Reroll`. The attacker's comes first.
    attack_kills: the losses that 0, 1, 2... attacking successes inflict; the last entry holds for more.
        `(0, 0, 1)` needs two successes to kill one, `(0, 3)` kills three, `(0,)` never kills.
    attack_save: a `Save`, rolled for each loss that the attacker would take.
    converts: "attacker" or "defender", the side that gains each army the other loses.
    defender_looks: the defender sees the attack dice, and then picks the number of its own that is likeliest
        to hold in a fight to the end.
    ahead, lead: another Combat, which replaces this one while attackers - defenders >= `lead`.
        It may have an `ahead` of its own.
    one_pair: another Combat, which replaces this one in rounds that compare a single pair.
    name: what displays call it. It plays no part in equality.

    >>> print(Combat(defense_sides=8, ties="attacker"))
    The attacker rolls up to 3 d6. The defender rolls up to 2 d8. Ties go to the attacker.
    """

    attack_dice: int | tuple[int, ...] = 3
    defense_dice: int | tuple[int, ...] = 2
    attack_sides: int | tuple[int, ...] = 6
    defense_sides: int | tuple[int, ...] = 6
    attack_modifier: int | tuple[int, ...] = 0
    defense_modifier: int | tuple[int, ...] = 0
    attack_highest: int = 0
    defense_highest: int = 0
    attack_lowest: int = 0
    defense_lowest: int = 0
    clamp: bool = False
    resort: bool = True
    ties: Literal["defender", "attacker", "nobody", "larger"] = "defender"
    pairs: int | None = None
    attack_reroll: Reroll | None = None
    defense_reroll: Reroll | None = None
    attack_kills: tuple[int, ...] | None = None
    defense_kills: tuple[int, ...] | None = None
    attack_save: Save | None = None
    defense_save: Save | None = None
    converts: Side | None = None
    defender_looks: bool = False
    ahead: Combat | None = None
    lead: int = 1
    one_pair: Combat | None = None
    name: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        given = vars(self)
        for prefix in PREFIXES:
            self._check_side(prefix)
        for name in ("clamp", "resort", "defender_looks"):
            given[name] = flag(name, given[name])
        given["ties"] = match_name("rule for ties", self.ties, TIES)
        given["lead"] = whole("lead", self.lead, -1_000_000, 1_000_000)
        given["name"] = str(self.name)
        if self.pairs is not None:
            given["pairs"] = whole("pairs", self.pairs, 1, MOST_DICE)
        if self.converts is not None:
            given["converts"] = match_name("side that converts", self.converts, SIDES)
        for name in ("ahead", "one_pair"):
            self._check_kind(name, Combat, "Combat(ties='attacker')")
            if given[name] and given[name].converts != self.converts:
                raise ValueError(
                    f"Only one side may convert, so {name} needs converts={self.converts!r} too."
                )
            if given[name] and given[name].defender_looks and not self.defender_looks:
                raise ValueError(f"The defender looks in all rounds or none, so not in {name} alone.")
        if self._parts > MOST_PARTS:
            raise ValueError(f"With those in ahead and one_pair, there can be at most {MOST_PARTS} combats.")

    @property
    def _parts(self) -> int:
        return 1 + sum(other._parts for other in (self.ahead, self.one_pair) if other)

    def _check_kind(self, name: str, kind: type, example: str) -> None:
        if not isinstance(getattr(self, name), kind | None):
            raise ValueError(f"{name} must be None or like {example}; got {getattr(self, name)!r}.")

    def _check_side(self, prefix: str) -> None:
        given = vars(self)
        for part, low in (("dice", 1), ("sides", 1), ("modifier", -MOST_SIDES)):
            name = f"{prefix}_{part}"
            values = wholes(name, given[name], low, MOST_DICE if part == "dice" else MOST_SIDES)
            given[name] = values if hasattr(given[name], "__len__") else values[0]
            most = max(self._dice_table(prefix))
            if part != "dice" and isinstance(given[name], tuple) and len(values) != most:
                raise ValueError(
                    f"{name} lists {len(values)} dice, but {prefix}_dice allows {most}. "
                    f"Give one number, or one for each die, or set {prefix}_dice={len(values)}."
                )
        for name in (f"{prefix}_highest", f"{prefix}_lowest"):
            given[name] = whole(name, given[name], -MOST_SIDES, MOST_SIDES)
        if given[name := f"{prefix}_kills"] is not None:
            given[name] = wholes(name, given[name], 0, MOST_KILLS)
            if given[name][0]:
                raise ValueError(f"{name} lists the kills for 0, 1, 2... successes, so it starts with 0.")
        self._check_kind(f"{prefix}_reroll", Reroll, "Reroll('lowest')")
        self._check_kind(f"{prefix}_save", Save, "Save(on=4)")

    def _dice_table(self, prefix: str) -> tuple[int, ...]:
        dice = getattr(self, f"{prefix}_dice")
        return dice if isinstance(dice, tuple) else tuple(range(1, dice + 1))

    def _pool(self, prefix: str, armies: int, most: int | None) -> Pool:
        count = min(self._dice_table(prefix)[:armies][-1], most or MOST_DICE)
        sides, modifiers, highest, lowest, reroll = (
            getattr(self, f"{prefix}_{part}") for part in ("sides", "modifier", "highest", "lowest", "reroll")
        )
        sides, modifiers = (x[:count] if isinstance(x, tuple) else (x,) * count for x in (sides, modifiers))
        return shared_pool(sides, modifiers, highest, lowest, self.clamp, self.resort, reroll)

    def but(self, **changes: Any) -> Combat:
        """These rules with some keywords changed."""
        known = [each.name for each in fields(self)]
        changes = {match_name("Combat keyword", name, known): value for name, value in changes.items()}
        return replace(self, **{"name": "", **changes})

    def capped(self, attack_dice: int | None = None, defense_dice: int | None = None) -> Combat:
        """These rules, for sides that choose to roll no more than so many dice.

        >>> Combat(attack_sides=(8, 6, 6)).capped(attack_dice=2)
        Combat(attack_dice=2, attack_sides=(8, 6))
        """
        changes: dict[str, Any] = {}
        for prefix, most in zip(PREFIXES, (attack_dice, defense_dice), strict=True):
            if most is not None and most < max(self._dice_table(prefix)):
                dice = getattr(self, f"{prefix}_dice")
                changes[f"{prefix}_dice"] = tuple(min(n, most) for n in dice) if type(dice) is tuple else most
                for name in (f"{prefix}_sides", f"{prefix}_modifier"):
                    if isinstance(each := getattr(self, name), tuple):
                        changes[name] = each[:most]
        for name in ("ahead", "one_pair"):
            if other := getattr(self, name):
                changes[name] = other.capped(attack_dice, defense_dice)
        return replace(self, **changes) if changes else self

    def to_dict(self) -> dict[str, Any]:
        """The keywords that differ from the classic game, as plain data for `from_dict`."""
        given = {each.name: v for each in fields(self) if (v := getattr(self, each.name)) != each.default}
        for name, value in given.items():
            if isinstance(value, Combat | Reroll | Save):
                given[name] = value.to_dict() if isinstance(value, Combat) else asdict(value)
        return given

    @staticmethod
    def from_dict(data: Mapping[str, Any]) -> Combat:
        """The combat that `to_dict` gave."""
        parts: dict[str, Any] = {"reroll": Reroll, "save": Save}
        given = dict(data)
        for name, value in data.items():
            if isinstance(value, Mapping):
                kind = parts.get(str(name).partition("_")[2])
                try:
                    given[name] = kind(**value) if kind else Combat.from_dict(value)
                except TypeError as error:
                    raise ValueError(f"The combat's {name} is not valid: {error}") from None
        return Combat().but(**given)

    @cached_property
    def _plenty(self) -> tuple[int, int]:
        """The attackers and defenders beyond which more change nothing, except by their lead."""
        tables = [self._dice_table(prefix) for prefix in PREFIXES]
        pairs = min(*map(max, tables), self.pairs or MOST_DICE)
        suffered = self.defense_kills or (), self.attack_kills or ()
        own = tuple(max(len(table), pairs, *kills) for table, kills in zip(tables, suffered, strict=True))
        every = [own, *(other._plenty for other in (self.ahead, self.one_pair) if other)]
        return max(each[0] for each in every), max(each[1] for each in every)

    @cached_property
    def _leads(self) -> tuple[int, ...]:
        """The values of attackers - defenders at which the rules change, in rising order."""
        leads = {1} if self.ties == "larger" else set()
        if self.ahead:
            leads |= {self.lead, *self.ahead._leads}
        if self.one_pair:
            leads |= set(self.one_pair._leads)
        return tuple(sorted(leads))

    def _kind(self, attackers: int, defenders: int) -> tuple[int, int, int]:
        """Armies of the same kind have the same dice."""
        most_attackers, most_defenders = self._plenty
        return (
            attackers if attackers < most_attackers else most_attackers,
            defenders if defenders < most_defenders else most_defenders,
            bisect_right(self._leads, attackers - defenders) if self._leads else 0,
        )

    @property
    def _defender(self) -> LookingDefender:
        return _looking_defender(self)

    @cached_property
    def _rounds(self) -> dict[tuple[int, int], Round]:
        return {}

    @cached_property
    def _kinds(self) -> dict[tuple[int, int, int], Round]:
        return {}

    def round(self, attackers: int, defenders: int) -> Round:
        """The round that these armies fight, to be thrown step by step or asked for its odds."""
        if type(attackers) is int is type(defenders) and (known := self._rounds.get((attackers, defenders))):
            return known
        attackers, defenders = whole("attackers", attackers, 1), whole("defenders", defenders, 1)
        if len(self._rounds) > 20_000:
            self._rounds.clear()
        if self.defender_looks:
            found = self._defender.round(attackers, defenders)
        elif type(self) is not Combat:
            found = self.build_round(attackers, defenders)
        elif (kind := self._kind(attackers, defenders)) in self._kinds:
            found = self._kinds[kind]
        else:
            found = self._kinds[kind] = self.build_round(attackers, defenders)
        self._rounds[attackers, defenders] = found
        return found

    def defenses(
        self, attackers: int, defenders: int, attack_dice: int | None = None
    ) -> dict[Defense, Round]:
        """The round for each way to defend, the usual one first.

        Fewer armies compare fewer pairs, which is a choice of its own where they roll more than a die each.
        """
        usual = self.build_round(attackers, defenders, attack_dice)
        found: dict[Defense, Round] = {}
        for armies in (defenders, *range(min(defenders - 1, self._plenty[1]), 0, -1)):
            for most in range(MOST_DICE, 0, -1):
                round = self.build_round(attackers, defenders, attack_dice, most, armies)
                # The attack dice have fallen, so a choice that would call for others is none.
                if round.attack_sides == usual.attack_sides and round not in found.values():
                    dice = len(round.defense_sides)
                    found.setdefault(dice if armies == defenders else (dice, armies), round)
        return found

    def build_round(
        self,
        attackers: int,
        defenders: int,
        attack_dice: int | None = None,
        defense_dice: int | None = None,
        defending: int | None = None,
    ) -> Round:
        """The round, in which a side may roll no more than so many dice, and only so many armies defend.

        Every round is made here, so a subclass overrides this for a rule that the keywords cannot say. Its
        rounds may differ only among armies too few to roll all their dice.
        """
        choices = attack_dice, defense_dice, defending
        if self.ahead and attackers - defenders >= self.lead:
            return self.ahead.build_round(attackers, defenders, *choices)
        defending = defending or defenders
        attack = self._pool("attack", attackers, attack_dice)
        defense = self._pool("defense", defending, defense_dice)
        pairs = min(len(attack.sides), len(defense.sides), attackers, defending, self.pairs or MOST_DICE)
        if self.one_pair and pairs == 1:
            return self.one_pair.build_round(attackers, defenders, *choices)
        larger = "attacker" if attackers > defenders else "defender"
        kills = tuple(
            tuple(min(table[: count + 1][-1] if table else count, victims) for count in range(pairs + 1))
            for table, victims in ((self.attack_kills, defenders), (self.defense_kills, attackers))
        )
        ties = larger if self.ties == "larger" else self.ties
        saves = (self.attack_save, self.defense_save)
        return shared_round((attack, defense), pairs, ties, kills, saves, self.converts)

    @cached_property
    def _hash(self) -> int:
        return hash(tuple(getattr(self, each.name) for each in fields(self) if each.compare))

    def __hash__(self) -> int:
        return self._hash

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __str__(self) -> str:
        return " ".join(_sentences(self))

    def __repr__(self) -> str:
        return keywords(self)

    def _repr_html_(self) -> str:
        return display.table(self.name or "Combat", [(sentence,) for sentence in _sentences(self)])


@lru_cache(maxsize=8)
def _looking_defender(combat: Combat) -> LookingDefender:
    """Equal combats share one, so that each state is solved once."""
    return LookingDefender(combat.defenses, combat._kind, combat._plenty, combat.converts)


def _listed(items: Iterable[object], form: str = "{}") -> str:
    return ", ".join(map(form.format, items))


def _dice(combat: Combat, prefix: str, who: str) -> str:
    dice, sides, modifier, highest, lowest = (
        getattr(combat, f"{prefix}_{part}") for part in ("dice", "sides", "modifier", "highest", "lowest")
    )
    kind = f"dice ({_listed(sides, 'd{}')})" if isinstance(sides, tuple) else f"d{sides}"
    if isinstance(dice, int):
        words = f"The {who} rolls {'up to ' if dice > 1 else ''}{dice} {kind}"
    elif len(dice) == 1:
        words = f"The {who} always rolls {dice[0]} {kind}"
    else:
        words = (
            f"The {who} rolls {_listed(dice)} {kind} with {_listed(range(1, len(dice) + 1))} or more armies"
        )
    if isinstance(modifier, tuple):
        words += f", modified by {_listed(modifier, '{:+}')} in turn"
    elif modifier:
        words += f", {modifier:+} on each"
    if highest:
        words += f", {highest:+} on the highest"
    if lowest:
        words += f", {lowest:+} on the lowest compared"
    return words + "."


def _effects(combat: Combat, prefix: str, who: str) -> Iterator[str]:
    reroll, kills, save = (getattr(combat, f"{prefix}_{part}") for part in ("reroll", "kills", "save"))
    if reroll:
        yield f"The {who} {reroll}."
    if kills and any(kills):
        steps = (f"{dead} with {plural(n, 'success', 'successes')}" for n, dead in enumerate(kills) if n)
        yield f"The {who} kills {_listed(steps)}."
    elif kills:
        yield f"The {who} kills nothing."
    if save:
        yield f"The {who} saves each loss {save}."
    if combat.converts == who:
        yield f"Each army that the {who} defeats joins it."


def _lead(lead: int) -> str:
    if lead > 1:
        return f"the attacker leads by {lead} or more"
    if lead < 0:
        return f"the attacker trails by no more than {-lead}"
    return "the attacker has more armies" if lead else "the attacker has at least as many armies"


def _sentences(combat: Combat) -> list[str]:
    """One sentence for each rule."""
    sentences = [_dice(combat, "attack", "attacker"), _dice(combat, "defense", "defender")]
    if combat.clamp:
        sentences.append("A modified die stays within its faces.")
    if not combat.resort:
        sentences.append("Dice keep their order when modified.")
    if combat.pairs:
        sentences.append(f"At most {plural(combat.pairs, 'pair is', 'pairs are')} compared.")
    sentences += [TIES[combat.ties], *_effects(combat, "attack", "attacker")]
    sentences += _effects(combat, "defense", "defender")
    usual = set(sentences)
    for other, when in ((combat.one_pair, "only one pair is compared"), (combat.ahead, _lead(combat.lead))):
        if other:
            theirs = _sentences(replace(other, defender_looks=False))
            if usual <= set(theirs):
                sentences.append(f"While {when}, also: {' '.join(s for s in theirs if s not in usual)}")
            else:
                shared = theirs[:2] == sentences[:2]
                sentences.append(f"While {when}, only this applies: {' '.join(theirs[2 * shared :])}")
    if combat.defender_looks:
        sentences.append("The defender picks its dice after seeing the attack.")
    return sentences
