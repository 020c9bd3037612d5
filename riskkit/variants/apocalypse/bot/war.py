"""The war after the apocalypse: one strong army, which attacks while the odds are good."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from riskkit.caching import cached_property
from riskkit.kit import Advice, Place
from riskkit.odds import Combat, win_table
from riskkit.odds.display import percent
from riskkit.variants.apocalypse.actions.attacking import attack_move, keeps_its_dice
from riskkit.variants.apocalypse.actions.borders import RemoveBarricade
from riskkit.variants.apocalypse.bot.routes import FAR, Distances
from riskkit.variants.apocalypse.bot.strategy import Ideas, Strategy
from riskkit.variants.apocalypse.state import Engagement

TABLE_SIZE = 40


@lru_cache(maxsize=64)
def _table(combat: Combat) -> NDArray[np.float64]:
    return win_table(TABLE_SIZE, TABLE_SIZE, combat)


class War(Strategy):
    @cached_property
    def owned(self) -> list[str]:
        return list(filter(self.owns, self.held))

    @cached_property
    def hostile(self) -> list[str]:
        return [name for name, armies in self.position.armies.items() if sum(armies) > armies[self.seat]]

    @cached_property
    def to_enemy(self) -> Distances:
        """Barricades can be broken or removed, so these routes ignore them."""
        return self.distances(self.hostile, walls=False)

    def chance(self, fight: Engagement) -> float:
        """Roughly, the chance of winning the whole fight: with these dice, and scaled down to the table."""
        armies, enemies = self.position.attackers(fight), self.position.defenders(fight)
        scale = min(1.0, TABLE_SIZE / max(armies, enemies))
        return float(_table(self.world.combat_of(fight))[int(armies * scale), max(1, int(enemies * scale))])

    def prospect(self, fight: Engagement, chance: float) -> str:
        """`chance` in words. It is quoted only where it is exact."""
        exact = (
            keeps_its_dice(self.world, fight)
            and max(self.position.attackers(fight), self.position.defenders(fight)) <= TABLE_SIZE
            and self.world.combat_of(fight, self.turn.defenses.get(fight.defender))
            == self.world.combat_of(fight)
            and not self.world.needed_to_pass(fight)
        )
        return f"This attack wins {percent(chance)} of the time." if exact else "The odds favor this attack."

    def softness(self, source: str) -> float:
        """How much weak land lies beside a territory."""
        near = (name for name in self.world.board.neighbors[source] if name in self.hostile)
        return sum(1 / self.position.rivals(name, self.seat) for name in near)

    def build(self) -> Ideas:
        for wall in self.position.barricades:
            if self.troops(wall.source) + self.troops(wall.target) > 2 * self.position.rivals(
                wall.target, self.seat
            ):
                yield Advice(RemoveBarricade(wall.source, wall.target), "This barricade is in your way.")
        yield from super().build()

    def place(self, room: list[str], left: int) -> Advice:
        best = max(
            room, key=lambda n: (-max(self.to_enemy.get(n, FAR), 1), self.troops(n) + 2 * self.softness(n))
        )
        return Advice(Place(best, left), f"{best} is where your attack is strongest.")

    def ideas(self) -> Ideas:
        ways = [(name, name) for name in self.held if name in self.hostile]
        ways += [(n, t) for n in self.owned if self.troops(n) > 1 for t in self.exits[n] if t in self.hostile]
        fights = [
            Engagement(self.seat, self.position.enemies(target, self.seat)[0], source, target)
            for source, target in ways
        ]
        for chance, fight in sorted(
            ((self.chance(fight), fight) for fight in fights), key=lambda each: -each[0]
        ):
            if chance >= self.style.odds:
                yield Advice(attack_move(fight, True), self.prospect(fight, chance))
        steps = self.to_enemy
        yield from self.sieges(steps, lambda name: self.position.rivals(name, self.seat))
        idle = [name for name in self.owned if steps.get(name, 0) > 1 and self.troops(name) > 1]
        for source in sorted(idle, key=self.troops, reverse=True) if self.turn.moves else ():
            for move in self.marches(
                source, steps, self.troops(source) - 1, self.marching.most_supplies(source)
            ):
                yield Advice(move, "These armies are needed at the front.")

    def is_safe(self, territory: str) -> bool:
        return territory not in self.hostile

    def may_storm(self, territory: str, armies: int) -> bool:
        return False

    def heading(self, source: str) -> tuple[Distances, int]:
        return self.distances(self.owned), 0

    def reason_to_stay(self, source: str, target: str) -> str:
        return (
            f"There is more to take from {source}." if self.softness(source) > self.softness(target) else ""
        )
