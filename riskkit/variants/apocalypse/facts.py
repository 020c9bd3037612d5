"""The exact odds that the table shows before each decision."""

from __future__ import annotations

from operator import itemgetter
from typing import TYPE_CHECKING

from riskkit.engine import Fact, Move, Prompt
from riskkit.engine.words import listed
from riskkit.odds import Combat, Probability, Round, battle
from riskkit.odds.display import number, plural
from riskkit.variants.apocalypse import combats
from riskkit.variants.apocalypse.attacking import Attacks
from riskkit.variants.apocalypse.borders import barricade_dice, opposing_dice, opposing_supplies
from riskkit.variants.apocalypse.combats import ATTACK_DICE, SUCCESSES_TO_BREAK, Strength, scoring
from riskkit.variants.apocalypse.fights import Fight, attackers, combat_of, defenders, ties
from riskkit.variants.apocalypse.marching import Marching
from riskkit.variants.apocalypse.moves import (
    Attack,
    AttackBarricade,
    AttackMothership,
    AttackWithin,
    Build,
    CloseBorder,
    Defend,
    Prepare,
    SeekCureAcross,
)
from riskkit.variants.apocalypse.scenarios.aliens import boarding_dice
from riskkit.variants.apocalypse.scenarios.plague import attempt_of, cure_dice, parts_of
from riskkit.variants.hordes.cure import part_chance
from riskkit.variants.hordes.moves import March, SeekCure

if TYPE_CHECKING:
    from riskkit.variants.apocalypse.rules import World

LARGEST_BATTLE = 1000


def facts(world: World, prompt: Prompt, move: Move | None) -> list[Fact]:
    seat, details = prompt.player, prompt.details
    if seat is None:
        return []
    if prompt.kind == "oppose" and move is None:
        return _opposing(world, details["fight"], details["armies"])
    if prompt.kind == "disclose" and move is None:
        return [
            Fact("Your secret parts", str(world.position.secret_parts[seat])),
            Fact("With the shared ones", f"{parts_of(world, seat)} of {world.options.cure_parts}"),
        ]
    if prompt.kind == "permission" and move is None and details["what"] == "enter":
        armies = world.position.armies[details["target"]]
        return [Fact("Troops there now", f"yours {armies[seat]}, theirs {armies[details['asker']]}")]
    if isinstance(move, Defend):
        return _defending(world, details["fight"], details["armies"], move.dice)
    if isinstance(move, Build):
        return _barricade(world, details["fight"], move.strength)
    if isinstance(move, Prepare):
        after = world.position.supplies[move.territory] + world.options.prepared_supplies
        return [Fact("Supplies there afterward", str(after))]
    if "progress" not in details:
        return []
    attacks = Attacks(world, seat, details["progress"])
    return _duties(attacks) if move is None else _of_turn(attacks, move)


def _duties(attacks: Attacks) -> list[Fact]:
    progress = attacks.progress
    found = [Fact("Before you end, you must attack within", listed(owed))] if (owed := attacks.owed()) else []
    if progress.supply_moves < progress.moves:
        found.append(Fact("Movements that may carry a supply", str(progress.supply_moves)))
    return found


def _of_turn(attacks: Attacks, move: Move) -> list[Fact]:
    world, seat = attacks.world, attacks.seat
    if isinstance(move, March):
        return _march(attacks, move)
    if isinstance(move, Attack | AttackWithin):
        return _attack(attacks, attacks.fight_of(move), move.dice)
    if isinstance(move, CloseBorder):
        return _closing(attacks, move)
    if isinstance(move, AttackBarricade):
        fight, barricade = attacks.siege_of(move), world.position.barricade(move.source, move.target)
        assert barricade
        dice = barricade_dice(world, fight, move.dice or attacks.most_dice(fight), barricade.strength)
        breaks = scoring(dice, SUCCESSES_TO_BREAK[barricade.strength])
        return [Fact("It breaks", breaks), Fact("You lose on average", number(_losses(dice, 0)))]
    if isinstance(move, SeekCure | SeekCureAcross):
        dice = cure_dice(world, attempt_of(seat, move))
        return [Fact("Two successes", scoring(dice, 2)), Fact("Finds a part", part_chance(dice))]
    if isinstance(move, AttackMothership):
        return [Fact("The mothership is destroyed", scoring(boarding_dice(world, seat, move.territory), 1))]
    return []


def _losses(dice: Round, side: int) -> Probability:
    return dice.losses.map(itemgetter(side)).mean


def _march(attacks: Attacks, move: March) -> list[Fact]:
    world, marching, found = attacks.world, Marching(attacks), []
    if asked := dict.fromkeys(world.names[request.seat] for request in marching.requests(move)):
        found.append(Fact("Needs the permission of", listed(asked)))
    room = marching.room(move.target)
    if room is not None and move.armies > room:
        found.append(Fact("Only passing through", f"{move.armies - room} must move on at once"))
    after = type(world)(world.setup, world.position.copy())
    ahead = Attacks(after, attacks.seat, attacks.progress.copy())
    Marching(ahead).carry_out(move)
    if turned := after.position.horde[move.target] - world.position.horde[move.target]:
        found.append(Fact("Turn into apocalytes on arrival", str(turned)))
    if move.target in ahead.owed():
        found.append(Fact("Then", "you must attack there"))
        found += _attack(ahead, Fight(attacks.seat, None, move.target, move.target), None)
    return found


def _attack(attacks: Attacks, fight: Fight, dice: int | None) -> list[Fact]:
    world, position = attacks.world, attacks.position
    combat, dice = combat_of(world, fight), dice or attacks.most_dice(fight)
    armies, enemies = attackers(position, fight), defenders(position, fight)
    losses = combat.round(dice, enemies).losses
    found = [
        Fact("Ties go to", {"attacker": "you", "defender": "the defender"}.get(ties(world, fight), "nobody")),
        Fact("One roll kills at least one", losses.chance(itemgetter(1))),
        Fact("One roll costs you at least one", losses.chance(itemgetter(0))),
    ]
    if combat.attack_reroll or combat.defense_reroll:
        yours, theirs = (each.times if each else 0 for each in (combat.attack_reroll, combat.defense_reroll))
        found.insert(1, Fact("Re-rolls", f"you {yours}, the defender {theirs}"))
    if fight.across and (supplies := opposing_supplies(world, fight)):
        needed = combats.successes_to_pass(supplies)
        found.insert(
            0, Fact("You get through if opposed", scoring(opposing_dice(world, fight, dice), needed))
        )
    if max(armies, enemies) <= LARGEST_BATTLE:
        found += _outcome(attacks, fight, combat.but(attack_dice=dice), armies, enemies)
    return found


def _outcome(attacks: Attacks, fight: Fight, combat: Combat, armies: int, enemies: int) -> list[Fact]:
    """The whole fight, if the ties and re-rolls stay as they are now."""
    rounds, label = None, "Fought to the end on these terms, you win"
    if fight.defender is None:
        rounds = attacks.world.options.attacks - attacks.progress.horde_attacks[fight.source]
        label = f"Cleared in {plural(rounds, 'attack')} on these terms"
    return [Fact(label, battle(armies, enemies, combat, rounds=rounds).win)]


def _closing(attacks: Attacks, move: CloseBorder) -> list[Fact]:
    world, cost = attacks.world, attacks.cost(move.strength)
    found = [Fact("Costs", f"{plural(cost, 'supply', 'supplies')}, and this territory's attacks")]
    if not (world.scenario.marches or world.position.prevented):
        return [*found, Fact(world.name_of(None).capitalize(), "cannot cross or break it")]
    after = type(world)(world.setup, world.position.copy())
    after.position.supplies[move.source] -= cost
    enemy = next(iter(attacks.enemies(move.target)), None) if world.position.prevented else None
    return [*found, *_barricade(after, Fight(enemy, attacks.seat, move.target, move.source), move.strength)]


def _barricade(world: World, fight: Fight, strength: Strength) -> list[Fact]:
    if fight.attacker is None and world.position.prevented:
        return []
    dice = barricade_dice(world, fight, ATTACK_DICE, strength)
    return [Fact("An attack at full strength breaks it", scoring(dice, SUCCESSES_TO_BREAK[strength]))]


def _opposing(world: World, fight: Fight, armies: int) -> list[Fact]:
    dice, needed = (
        opposing_dice(world, fight, armies),
        combats.successes_to_pass(opposing_supplies(world, fight)),
    )
    return [
        Fact("They need", plural(needed, "success", "successes")),
        Fact("The border holds", 1 - scoring(dice, needed)),
        Fact("Opposing costs you on average", number(_losses(dice, 1))),
    ]


def _defending(world: World, fight: Fight, armies: int, chosen: int) -> list[Fact]:
    combat = combat_of(world, fight).but(defense_dice=chosen)
    dice = combat.round(armies, defenders(world.position, fight))
    return [
        Fact("You lose nobody", dice.losses.chance(lambda both: not both[1])),
        Fact("Losses on average", f"you {number(_losses(dice, 1))}, they {number(_losses(dice, 0))}"),
    ]
