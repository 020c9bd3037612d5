"""The least that plays a game of Risk: four rush bots in one loop, with no prompts, checks, log or undo."""

from itertools import chain
from random import Random

import riskkit as rk

PLAYERS, STARTING_ARMIES, MAX_ROUNDS = 4, 30, 200
BOARD = rk.load_map("classic")


class BareGame:
    def __init__(self, seed: int) -> None:
        self.rng, self.rolls = Random(seed), 0
        dealt = self.rng.sample(BOARD.territories, len(BOARD.territories))
        self.owner = {name: dealt.index(name) % PLAYERS for name in BOARD.territories}
        self.armies = dict.fromkeys(BOARD.territories, 1)

    def held_by(self, seat: int) -> list[str]:
        return [name for name, holder in self.owner.items() if holder == seat]

    def reinforce(self, held: list[str], armies: int) -> None:
        inland = set(held).issuperset
        self.armies[self.rng.choice([name for name in held if not inland(BOARD.neighbors[name])])] += armies

    def next_attack(self, seat: int, taken: tuple[str, ...]) -> tuple[str, str] | None:
        for source in chain(taken, self.owner):
            if self.owner[source] == seat and (strength := self.armies[source]) > 1:
                for target in BOARD.neighbors[source]:
                    if self.owner[target] != seat and self.armies[target] < strength:
                        return source, target
        return None

    def dice(self, count: int) -> list[int]:
        return sorted([int(6 * self.rng.random()) for _ in range(count)], reverse=True)

    def storm(self, source: str, target: str) -> None:
        attackers, defenders = self.armies[source] - 1, self.armies[target]
        while attackers and defenders:
            self.rolls += 1
            for attack, defense in zip(
                self.dice(min(attackers, 3)), self.dice(min(defenders, 2)), strict=False
            ):
                attackers, defenders = (
                    (attackers, defenders - 1) if attack > defense else (attackers - 1, defenders)
                )
        self.armies[source], self.armies[target] = 1, attackers or defenders
        if attackers:
            self.owner[target] = self.owner[source]

    def play(self) -> int:
        """Play to the end, and return the number of rolls."""
        for seat in range(PLAYERS):
            self.reinforce(held := self.held_by(seat), STARTING_ARMIES - len(held))
        for seat in list(range(PLAYERS)) * MAX_ROUNDS:
            if len(held := self.held_by(seat)) == len(self.owner):
                break
            if held:
                whole = set(held).issuperset
                bonus = sum(each.bonus for each in BOARD.continents.values() if whole(each.territories))
                self.reinforce(held, max(len(held) // 3, 3) + bonus)
                attack = self.next_attack(seat, ())
                while attack:
                    self.storm(*attack)
                    attack = self.next_attack(seat, attack[1:])
        return self.rolls
