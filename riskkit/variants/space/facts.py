"""The exact odds and prices that the table shows before a move."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from riskkit.engine import Fact, Move, Prompt
from riskkit.odds import battle
from riskkit.variants.paths import distances_from
from riskkit.variants.space.base import Progress
from riskkit.variants.space.combat import Fleet, ground_combat
from riskkit.variants.space.fleet_odds import Sides, survivors
from riskkit.variants.space.moves import Attack, Build, Consolidate, Engage, Fly, Land, Trade

if TYPE_CHECKING:
    from riskkit.variants.space.rules import SpaceRules


def space_facts(rules: "SpaceRules", prompt: Prompt, move: Move | None) -> list[Fact]:
    if prompt.player is None:
        return []
    turn, position = Progress(prompt.player), rules.position
    match move:
        case Trade():
            return [Fact("Infantry", str(rules.trade_value(turn.seat, rules.check_trade(turn.seat, move))))]
        case Build():
            return [
                Fact("The spaceport builds again in", f"round {position.round + rules.options.build_every}")
            ]
        case Fly():
            return _danger(rules, turn.seat, move, rules.check_fly(turn, move))
        case Attack():
            return _assault(rules, move, position.armies[move.source] - 1) + _grounding(rules, prompt)
        case Land():
            return _assault(rules, move, rules.check_land(turn, move).cargo) + _grounding(rules, prompt)
        case Engage():
            ships = [position.ships[move.source][place] for place in rules.check_engage(turn, move)]
            return _engagement(rules, move, Fleet.of(ships)) + _grounding(rules, prompt)
        case Consolidate() if rules.options.consolidations == 1:
            return [Fact("Afterward", "your turn ends")]
    return []


def _grounding(rules: "SpaceRules", prompt: Prompt) -> list[Fact]:
    if prompt.details["attacked"] or not any(rules.flights(Progress(prompt.details["who"]))):
        return []
    return [Fact("Afterward", "your ships cannot fly in this turn")]


def _assault(rules: "SpaceRules", move: Attack | Land, fighters: int) -> list[Fact]:
    defenders = rules.position.armies[move.target]
    if not defenders:
        return [Fact("Defenders", "none")]
    combat = ground_combat(rules.options, isinstance(move, Land))
    dice = combat.round(fighters, defenders)
    odds = battle(fighters, defenders, combat, rounds=None if move.to_the_end else 1)
    return [
        Fact(f"Takes {move.target}" + ("" if move.to_the_end else " with this roll"), odds.win),
        Fact("Dice", f"{len(dice.attack_sides)} against {len(dice.defense_sides)}"),
        Fact("Infantry lost on average", f"{fighters - odds.attackers_left.mean:.1f}"),
    ]


def _engagement(rules: "SpaceRules", move: Engage, attack: Fleet) -> list[Fact]:
    defense, asteroids = Fleet.of(rules.position.ships[move.target]), move.target in rules.chart.asteroids
    ends = survivors(rules.options, attack, defense, asteroids, None if move.to_the_end else 1, exact=False)
    events: dict[str, Callable[[Sides], bool]] = {
        f"Clears {move.target}" + ("" if move.to_the_end else " with this roll"): lambda end: not end[1].size
    }
    if attack.transports:
        events["Loses a transport"] = lambda end: end[0].transports < attack.transports
    if defense.transports:
        events["Destroys a transport"] = lambda end: end[1].transports < defense.transports
    facts = [Fact(label, ends.chance(event)) for label, event in events.items()]
    facts.append(Fact("Ships lost on average", f"{ends.expect(lambda end: attack.size - end[0].size):.1f}"))
    return facts + _cover(rules, move.target)


def _cover(rules: "SpaceRules", cell: str) -> list[Fact]:
    cover = f"{rules.options.asteroid_defense:+} on each defending die"
    return [Fact("Asteroids", cover)] if cell in rules.chart.asteroids else []


def _danger(rules: "SpaceRules", seat: int, move: Fly, places: tuple[int, ...]) -> list[Fact]:
    """What each enemy's battleships within reach could do to the fleet where its flight ends."""
    position, chart, cell = rules.position, rules.chart, move.target
    fleet = Fleet.of([*(position.ships[move.source][place] for place in places), *position.ships[cell]])
    owner = {**position.owner, cell: seat}
    if len(places) == len(position.ships[move.source]):
        owner[move.source] = None
    facts = _cover(rules, cell)
    for near in chart.cells:
        raiders = Fleet(sum(ship.kind == "battleship" and not ship.wait for ship in position.ships[near]), 0)
        if not raiders.size or owner[near] == seat:
            continue
        passable = (None, owner[near])
        lanes = {here: [n for n in chart.lanes[here] if owner[n] in passable] for here in chart.cells}
        flights = [steps for at, steps in distances_from(lanes, [near]).items() if cell in chart.lanes[at]]
        if not flights or min(flights) > rules.options.ship_speed:
            continue
        ends = survivors(rules.options, raiders, fleet, cell in chart.asteroids, exact=False)
        if fleet.transports:
            label, chance = "Loses a transport", ends.chance(lambda end: end[1].transports < fleet.transports)
        else:
            label, chance = "Destroyed", ends.chance(lambda end: not end[1].size)
        facts.append(Fact(f"{label} if {near} {'closes in and ' if min(flights) else ''}attacks", chance))
    return facts
