"""How the team stands as a turn begins, in a few numbers that the coach fits a chance of winning to."""

from math import ceil, log, log1p, tanh

from riskkit.kit import distances_from
from riskkit.variants.apocalyte.bot.hauling import FAR, distance_table, hauls
from riskkit.variants.apocalyte.bot.prospects import odds_in, part_chances
from riskkit.variants.apocalyte.rules import World
from riskkit.variants.apocalyte.scenarios import Aliens, Demons, Infection, Meteor, Mutants, Zombies
from riskkit.variants.apocalyte.state import WELL_SUPPLIED

NEARNESS = 0.6  # an army one border farther from the horde counts this much less


def features(world: World, seat: int) -> dict[str, float]:
    """The team's standing; the seat makes no difference. The keys depend only on the scenario."""
    position, scenario = world.position, world.scenario
    troops = {name: sum(armies) for name, armies in position.armies.items()}
    players = sum(map(any, zip(*position.armies.values(), strict=True)))
    armies, horde = sum(troops.values()), sum(position.horde.values())
    to_come = position.order[position.order.index(position.player) :]
    found = {
        "armies": log1p(armies),
        "armies against the horde's": log((armies + 1) / (horde + 1)),
        "armies free to move": log1p(sum([count - 1 for count in troops.values() if count])),
        "players in play": players / len(world.names),
        "turns before the horde's": (position.player is not None) * len(to_come) / len(world.names),
    }
    if isinstance(scenario, Meteor):
        return found | _missile(world, troops, players)
    found |= _fights(world, troops)
    income, growth = players * world.options.reinforcements, 0
    if isinstance(scenario, Infection):
        return found | _cure(world, troops)
    if isinstance(scenario, Zombies):
        cards = ceil(len(position.fallen()) / world.options.zombie_growth_divisor)
        growth = min(cards, world.options.zombie_growth_limit) * world.options.zombie_growth
    elif isinstance(scenario, Mutants):
        growth = world.options.mutant_growth
        found["freedom from mutant nests"] = 0.5 ** len(set(position.fallen()) - set(position.markers))
        found["emptying the ground zeros"] = -log1p(sum(position.horde[name] for name in position.markers))
    elif isinstance(scenario, Aliens):
        growth = world.options.alien_growth * len(position.markers)
        found |= _sources(world, troops, "the mothership")
    elif isinstance(scenario, Demons):
        growth = world.options.demon_growth * len(position.markers)
        found |= _sources(world, troops, "the portals") | _portals(world)
    return found | {"growth against the horde's": log((income + 1) / (growth + 1))}


def _fights(world: World, troops: dict[str, int]) -> dict[str, float]:
    position, odds = world.position, odds_in(world)
    hordes = {name: count for name, count in position.horde.items() if count}
    total = sum(hordes.values()) + 1
    steps = distances_from(world.board.neighbors, hordes)
    near = supplied = kills = losses = 0.0
    for name, count in troops.items():
        if count > 1:
            share = (count - 1) * NEARNESS ** steps.get(name, FAR)
            near += share
            supplied += share * min(position.supplies[name], WELL_SUPPLIED) / WELL_SUPPLIED
        if count and name in hordes:
            killed, lost, _ = odds.prospect(count, hordes[name], position.supplies[name])
            kills, losses = kills + killed, losses + lost
    return {
        "armies near the horde": log((near + 1) / total),
        "supplied armies near the horde": log((supplied + 1) / total),
        "kills to come": tanh(kills / total),
        "armies safe from losing fights": -tanh(losses / (sum(troops.values()) + 1)),
        "supplies in hand": log1p(sum([count for name, count in position.supplies.items() if troops[name]])),
        "land free of the horde": 1 - len(hordes) / len(troops),
        "the horde pinned down": sum([count for name, count in hordes.items() if troops[name]]) / total,
        "the largest stack": log1p(max(troops.values())),
    }


def _sources(world: World, troops: dict[str, int], what: str) -> dict[str, float]:
    """How near the players are to stopping the places that the horde comes from."""
    markers, horde, distance = world.position.markers, world.position.horde, distance_table(world.board, ())
    pressure = 0.0
    for site in markers:
        steps = distance[site]
        near = sum([(count - 1) * NEARNESS ** steps[name] for name, count in troops.items() if count > 1])
        pressure += (near + 1) / (near + 1 + horde[site])
    return {
        f"stopping {what}": 1 / (1 + len(markers)),
        f"pressure on {what}": pressure / len(markers) if markers else 1.0,
        f"a foothold at {what}": sum(troops[site] > 0 for site in markers) / len(markers) if markers else 1.0,
    }


def _portals(world: World) -> dict[str, float]:
    position, distance = world.position, distance_table(world.board, ())
    needed, steps = len(position.markers) * world.options.portal_supplies, 0.0
    for name, wanted in hauls(world, distance).items():
        for depot, count in wanted:
            steps += count * distance[name][depot]
            steps += count * (name != depot and position.horde[name] >= position.troops(name))
    return {
        "supplies near the portals": -log1p(steps / len(world.names)),
        "supplies to spare": tanh((sum(position.supplies.values()) - needed) / 4),
    }


def _cure(world: World, troops: dict[str, int]) -> dict[str, float]:
    position, options, scenario = world.position, world.options, world.scenario
    assert isinstance(scenario, Infection)
    missing, chances = (
        max(0, options.cure_parts - position.cure_parts),
        part_chances(scenario.cure_roll(options)),
    )
    parts = 0.0  # roughly, those that the labs find before they fall
    for name in position.contested():
        if position.supplies[name]:
            rounds = troops[name] + 3 / position.horde[name]
            parts += rounds * sum([chances[min(count, 3)] for count in position.armies[name]])
    healthy = [name for name, count in troops.items() if count and not position.horde[name]]
    return {
        "the cure": float(not missing),
        "parts of the cure": -log1p(missing),
        "research under way": parts / (parts + missing) if missing else 1.0,
        "armies clear of the infected": log1p(sum([troops[name] for name in healthy])),
        "safe ground": 1 - 0.5 ** len(healthy),
    }


def _missile(world: World, troops: dict[str, int], players: int) -> dict[str, float]:
    position, options = world.position, world.options
    distance, needed = distance_table(world.board, tuple(position.markers)), options.missile_supplies
    trips: list[tuple[int, str]] = []
    site = world.largest_pile()
    for name, wanted in hauls(world, distance).items():
        site = wanted[0].depot
        trips += [(distance[name][site], name)] * wanted[0].supplies
    lacking, trips = max(0, needed - len(trips)), sorted(trips)[:needed]
    work = sum(steps for steps, _ in trips) / max(1, options.meteor_supplies_per_move)
    places = {site, *(name for _, name in trips)}
    rioters = sum(position.horde[name] for name in places)
    unmanned = sum(name != site and troops[name] < 2 + position.horde[name] for name in places)
    pace = max(1, players * options.moves)
    rounds = (work + unmanned + rioters / 2 + 10 * lacking) / pace
    spare = sum(position.supplies.values()) - needed
    return {
        "nearness of the supplies": -log1p(work / pace),
        "time to spare": tanh(
            log((max(0, options.meteorites - len(position.markers)) + 0.5) / (rounds + 0.5))
        ),
        "enough supplies": float(not lacking),
        "supplies to spare": tanh(spare / 5),
        "safety from one meteorite": -log1p(
            sum(count > spare for count in position.supplies.values() if count)
        ),
        "the largest pile": min(1, position.supplies[site] / needed),
        "supplies free of rioters": -log1p(rioters),
        "couriers in place": -log1p(unmanned),
        "the guard at the pile": tanh((troops[site] - 2 * position.horde[site]) / 6),
        "a missile ready to fly": float(position.supplies[site] >= needed and not position.horde[site]),
    }
