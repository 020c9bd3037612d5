"""How the team stands as a turn begins, for the coach's evaluation. More of each is meant to be better."""

from collections.abc import Callable
from functools import lru_cache
from math import log, log1p

from riskkit.board import Board
from riskkit.variants.apocalypse.bot.routes import roads
from riskkit.variants.apocalypse.rules.combats import ATTACK_DICE, useful
from riskkit.variants.apocalypse.rules.world import World
from riskkit.variants.apocalypse.scenarios import Aliens, Demons, Meteors, Mutants, Plague, Zombies
from riskkit.variants.apocalypse.scenarios.mutants import fallout, mutating

REMOTE = 9  # the steps counted to what cannot be reached
MAKING = 3  # a Prepare is about as much trouble as so many steps


def _ratio(ours: float, theirs: float) -> float:
    return log((ours + 1) / (theirs + 1))


class _Survey:
    """The totals that several features need."""

    def __init__(self, world: World) -> None:
        position, options = world.position, world.options
        self.world, self.position, self.options = world, position, options
        self.troops = {name: sum(armies) for name, armies in position.armies.items()}
        self.horde = {name: count for name, count in position.horde.items() if count}
        self.fallen = [name for name in self.horde if not self.troops[name]]
        self.armies, self.enemies = sum(self.troops.values()), sum(self.horde.values())
        self.homes = [n for n in position.headquarters if n not in self.horde and self.troops[n]]
        land = [0] * len(world.names)
        for name, armies in position.armies.items():
            if self.troops[name] and name not in self.horde:
                land[armies.index(max(armies))] += 1
        least, per_army = options.least_reinforcements, options.territories_per_army
        self.income = sum(max(count / per_army, least) for count in land if count)

    def around(self, places: list[str]) -> int:
        """The armies that are in these territories, or free to attack them from next door."""
        near = {other for name in places for other in self.world.borders[name]}.difference(places)
        troops = self.troops
        return sum(troops[name] for name in places) + sum(troops[name] - 1 for name in near if troops[name])

    def builders(self) -> int:
        """How many players can prepare supplies."""
        return len({self.position.owner(name) for name in self.homes} - {None})

    def common(self) -> dict[str, float]:
        position, order = self.position, self.position.order
        waiting = len(order) - order.index(position.player) if position.player is not None else 0
        return {
            "armies": log1p(self.armies),
            "income": log1p(self.income),
            "thinning the horde": -log1p(self.enemies),
            "confining the horde": -log1p(len(self.horde)),
            "supplies": log1p(sum(n for name, n in position.supplies.items() if n and self.troops[name])),
            "headquarters": log1p(len(self.homes)),
            "turns before the horde's": waiting / len(self.world.names),
        }

    def front(self) -> dict[str, float]:
        return {
            "armies at the front": _ratio(self.around(list(self.horde)), self.enemies),
            "share of all armies": self.armies / max(self.armies + self.enemies, 1),
            "breaking up large stacks": -log1p(max(self.horde.values(), default=0)),
            "striking power": log1p(sum(count - 1 for count in self.troops.values() if count > ATTACK_DICE)),
        }


def _zombies(survey: _Survey) -> dict[str, float]:
    growth = survey.options.zombie_growth * len(survey.fallen)
    return {**survey.front(), "outgrowing the horde": _ratio(survey.income, growth)}


@lru_cache(maxsize=64)
def _cut_off(board: Board, ground_zeros: tuple[str, ...]) -> list[str]:
    """The land beyond the ground zeros. Planners do not cross one, so mutants there seldom die."""
    return [name for part in board.survey.parts(ground_zeros)[1:] for name in part]


def _mutants(survey: _Survey) -> dict[str, float]:
    world, options, troops = survey.world, survey.options, survey.troops
    zeros = tuple(survey.position.markers)
    zone, cut_off = fallout(world.board, zeros), _cut_off(world.board, zeros)
    exposed = [(dose, troops[name]) for name in zone if troops[name] and (dose := mutating(world, name))]
    turning = sum(map(min, exposed))
    births = options.fallen_births * sum(survey.horde[name] > 1 for name in survey.fallen)
    births += options.contested_births * (len(survey.horde) - len(survey.fallen))
    return {
        **survey.front(),
        "outgrowing the horde": _ratio(survey.income, births + 2 * turning),
        "shelter from radiation": -log1p(turning),
        "armies out of the fallout": -log1p(sum(count for _, count in exposed)),
        "ground clear of fallout": 1 - len(zone) / len(troops),
        "shelters": log1p(sum(useful(survey.position.stores(name)) for name in zone if troops[name])),
        "keeping the horde in the fallout": -log1p(sum(name not in zone for name in survey.horde)),
        "land within reach": -log1p(len(cut_off)),
        "keeping the horde within reach": float(survey.horde.keys().isdisjoint(cut_off)),
        "armies beside every stack": -log1p(
            sum(count / (survey.around([name]) + 1) for name, count in survey.horde.items())
        ),
    }


def _aliens(survey: _Survey) -> dict[str, float]:
    position, options, ship = survey.position, survey.options, survey.position.markers
    food = sum(
        options.aliens_per_supply * position.supplies[name]
        + options.aliens_per_headquarters * (name in position.headquarters)
        for name in survey.fallen
    )
    guards = sum(position.horde[name] for name in ship)
    sides = [n for s in ship for n in survey.world.borders[s] if survey.troops[n] and not position.horde[n]]
    steps = roads(survey.world.board, (), ()).steps_to(tuple(ship))
    return {
        **survey.front(),
        "outgrowing the horde": _ratio(survey.income, (options.alien_growth + food) * len(ship)),
        "destroying the mothership": float(not ship),
        "thinning the mothership's guard": -log1p(guards),
        "armies around the mothership": _ratio(survey.around(ship), guards),
        "a foothold at the mothership": log1p(sum(survey.troops[name] for name in ship)),
        "supplies at the mothership": sum(useful(position.stores(n)) for n in ship if survey.troops[n]),
        "supplies around the mothership": max(
            (useful(position.stores(name)) for name in sides if survey.troops[name] > 1), default=0
        ),
        "sides to strike the mothership from": sum(1 + useful(position.stores(name)) for name in sides),
        "players beside the mothership": len({position.owner(name) for name in sides} - {None}),
        "nearness of the mothership": -sum(steps.values()) / len(survey.troops),
    }


def _plague(survey: _Survey) -> dict[str, float]:
    world, position, options, troops = survey.world, survey.position, survey.options, survey.troops
    lacking = max(options.cure_parts - position.shared_parts - sum(position.secret_parts), 0)
    labs = [
        min(troops[name] - (name not in survey.horde), ATTACK_DICE) / ATTACK_DICE
        for name in troops
        if troops[name] > 1
        and position.stores(name)
        and (name in survey.horde or not survey.horde.keys().isdisjoint(world.borders[name]))
    ]
    gaps = (
        sum(not position.barricade(name, other) for other in world.borders[name])
        for name in {wall.source for wall in position.barricades}
        if troops[name] and name not in survey.horde
    )
    return {
        "share of all armies": survey.armies / max(survey.armies + survey.enemies, 1),
        "progress on the cure": -log1p(lacking),
        "having the cure": float(not lacking),
        "labs at work": log1p(sum(labs)) if lacking else 0,
        "pace of research": -log1p(lacking / (sum(labs) + 1)),
        "a sealed refuge": 0 if options.cure_required else 1 / (1 + min(gaps, default=REMOTE)),
        "freedom to wait it out": float(not (lacking and options.cure_required)),
    }


def _supplies(survey: _Survey) -> list[str]:
    return [name for name, count in survey.position.supplies.items() if count for _ in range(count)]


def _hauls(survey: _Survey, site: str, supplies: list[str], needed: int, banned: tuple[str, ...]) -> float:
    """The steps that bring a site its supplies, made ones included. Those used leave `supplies`."""
    steps = roads(survey.world.board, banned, ()).steps_to((site,))
    fresh = min((steps.get(name, REMOTE) for name in survey.homes), default=REMOTE)
    making = fresh + MAKING / survey.options.prepared_supplies
    supplies.sort(key=lambda name: steps.get(name, REMOTE))
    used = [steps[name] for name in supplies[:needed] if steps.get(name, making) < making]
    del supplies[: len(used)]
    return sum(used) + making * (needed - len(used))


def _demons(survey: _Survey) -> dict[str, float]:
    position, options, troops = survey.position, survey.options, survey.troops
    supplies, portals, price = _supplies(survey), position.markers, options.portal_supplies
    lacking = max(price * len(portals) - len(supplies), 0) / options.prepared_supplies
    guarded = sum(min(troops[name], 2 * options.demon_kills) for name in supplies) / options.demon_kills
    guards = guarded / max(len(supplies), 1)
    order = sorted(portals, key=lambda name: -position.supplies[name])
    work = sum(_hauls(survey, site, supplies, price, ()) for site in order)
    return {
        "closing portals": -len(portals) / 2,
        "portals about to close": len(position.stockpiles),
        "supplies at the portals": -log1p(sum(max(price - position.supplies[name], 0) for name in portals)),
        "nearness of the supplies": -work / (10 * len(survey.world.names)),
        "supplies made": -log1p(lacking / (survey.builders() + 0.5)),
        "guards for the supplies": guards,
        "armies for the work left": _ratio(survey.armies / (survey.enemies + 1), work),
        "carriers": log1p(sum(count - 1 for count in troops.values() if count)),
    }


def _meteors(survey: _Survey) -> dict[str, float]:
    world, position, needed = survey.world, survey.position, survey.options.missile_supplies
    supplies, craters = _supplies(survey), tuple(position.markers)
    piles = sorted(dict.fromkeys([*supplies, *survey.homes]), key=lambda name: -position.stores(name))[:3]
    work, site = min(
        ((_hauls(survey, name, list(supplies), needed, craters), name) for name in piles),
        default=(REMOTE * needed, world.board.territories[0]),
    )
    pace = len(world.names) * max(world.scenario.supply_moves(world), 0.5)
    return {
        "the stockpile": -log1p(max(needed - position.supplies[site], 0)),
        "nearness of the supplies": -log1p(work / pace),
        "supplies made": -log1p(max(needed - len(supplies), 0) / (survey.builders() + 0.5)),
        "a missile about to launch": float(bool(position.stockpiles)),
        "calm at the stockpile": -log1p(position.horde[site]),
        "guards for the stockpile": log1p(survey.around([site])),
        "time left": -len(craters) / 10,
    }


# A subclass is measured like its parent, and any other scenario by its front.
MEASURES: dict[type, Callable[[_Survey], dict[str, float]]] = {
    Zombies: _zombies,
    Plague: _plague,
    Mutants: _mutants,
    Aliens: _aliens,
    Demons: _demons,
    Meteors: _meteors,
}


def features(world: World, seat: int) -> dict[str, float]:
    """The same for every seat. Each scenario has keys of its own, and the war afterward has none."""
    if world.position.prevented:
        return {}
    survey, scenario = _Survey(world), world.scenario
    measure = next((each for base, each in MEASURES.items() if isinstance(scenario, base)), _Survey.front)
    return survey.common() | measure(survey)
