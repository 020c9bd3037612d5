"""The planner's answer to each kind of prompt: the move that raises the players' position most."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from itertools import product
from math import inf, sqrt
from operator import itemgetter
from random import Random
from typing import Any

from riskkit.engine import Decision, Prompt
from riskkit.kit import Accept, Action, Advice, Claim, Place, Refuse, View
from riskkit.kit.hordes import March, SeekCure
from riskkit.odds import Probability, Round
from riskkit.odds.display import percent
from riskkit.variants.apocalyte.actions import Attacking, Done, Marching, Quarantining
from riskkit.variants.apocalyte.bot.evaluation import Appraisal, Evaluation
from riskkit.variants.apocalyte.bot.hauling import distance_table
from riskkit.variants.apocalyte.bot.weights import PLAIN, Weights
from riskkit.variants.apocalyte.odds.fights import Aftermath, Border, changes, strongest_first
from riskkit.variants.apocalyte.rules import World

# A stack's hope, its rank on the board, its place and its size, and each target with its hope.
Stack = tuple[float, int, str, int, list[tuple[float, str]]]
Actions = list[Action[Any, Any]]
DONE = Done()
HELPING = Advice(Accept(), "The players win together, and this helps them.")
WORTH_MOVING = 0.01
WORTH_MOVING_AFAR = 1e-9  # far from the horde, every step toward it gains very little


def plan(view: View, rng: Random, weights: Weights = PLAIN) -> Advice:
    world: World = view.rules  # type: ignore[assignment]
    prompt = view.prompt
    assert isinstance(prompt, Decision)
    if not world.position.round:
        return _set_up(world, prompt, rng, weights)
    if prompt.kind in _DECISIONS:
        # They are only asked questions, and this game has no secrets, so they need not be copied.
        actions = [each for each in prompt.choices if isinstance(each, Action)]
        decide, judge = _DECISIONS[prompt.kind]
        return decide(judge(world, prompt.player, weights), prompt, actions)
    if HELPING.move in prompt.choices or HELPING.move in prompt.moves():
        return HELPING
    return Advice(rng.choice(prompt.moves()), "Nothing is known to favor one choice here.")


def _set_up(world: World, prompt: Decision, rng: Random, weights: Weights) -> Advice:
    distance, neighbors, armies = (
        distance_table(world.board, ()),
        world.board.neighbors,
        world.position.armies,
    )
    seat = prompt.player

    def remoteness(name: str) -> float:
        return sum(distance[name].values()) / len(distance[name])

    def appeal(name: str) -> float:
        worth = weights.stacking * armies[name][seat] - weights.central * remoteness(name)
        for near in map(armies.__getitem__, neighbors[name]):
            worth += weights.borders + weights.links * bool(near[seat])
            worth += (weights.together if near[seat] else weights.allied) * (sum(near) > 1)
        return worth

    if prompt.kind == "claim":
        free = (name for name in world.board.territories if not world.position.troops(name))
        return Advice(Claim(min(free, key=remoteness)), "It is the most central territory left.")
    if prompt.kind == "place":
        room = {name: count for name, count in prompt.details["room"].items() if count}
        if size := weights.starting_stack:
            short = {name: min(count, size + 1 - armies[name][seat]) for name, count in room.items()}
            room = {name: count for name, count in short.items() if count > 0} or room
        name = max(room, key=appeal)
        if weights.stacking < 0:
            return Advice(Place(name), "Armies that are spread out can carry supplies wherever they turn up.")
        move = Place(name, min(room[name], prompt.details["left"]))
        where = "stacks side by side" if weights.together > 0 else "large stacks near the center"
        return Advice(move, f"Movements are few, so armies do most in {where}.")
    return Advice(rng.choice(prompt.moves()), "Any scenario will do.")


def _place(values: Evaluation, prompt: Prompt, actions: Actions) -> Advice:
    armies, best = prompt.details["left"], (-inf, 0, "")
    hopes = [(values.hope(name), -rank, name) for rank, name in enumerate(prompt.details["room"])]
    for hope, rank, name in sorted(hopes, reverse=True):
        if hope * sqrt(armies) < best[0]:
            break
        best = max(best, (values.gain(name, armies), rank, name))
    name = best[2]
    return Advice(Place(name, armies), f"From {name} these armies can do the most good.")


def _march(values: Evaluation, prompt: Prompt, actions: Actions) -> Advice:
    marching = next((each for each in actions if isinstance(each, Marching)), None)
    if marching and (move := _fetch(values, marching)):
        return Advice(move, "No fight can be won until a stack has fetched supplies.")
    if marching and (move := _best_march(values, marching)):
        return Advice(move, _why(values, move))
    return Advice(DONE, "No movement would improve matters.")


@lru_cache(maxsize=1024)
def _splits(spare: int, full: int, fine: bool) -> list[tuple[int, int]]:
    """The (armies, supplies) that are worth trying to move."""
    sizes = [spare, min(spare, 3), 1, *([min(spare, 2), (spare + 1) // 2, max(1, spare - 1)] * fine)]
    return [*dict.fromkeys(product(sizes, [0, min(full, 1), full]))]


def _best_march(values: Evaluation, marching: Marching) -> March | None:
    """Of equal moves, the first in the order of the board."""
    best, most, first = None, WORTH_MOVING_AFAR if values.is_remote() else WORTH_MOVING, -1
    for hope, rank, source, spare, ends in _stacks(values, marching):
        if hope < most:
            break
        start, full = values.site(source), values.position.supplies[source] and marching.most_supplies(source)
        hauled: dict[tuple[str, int], float] = {}
        for armies, load in _splits(spare, full, values.weights.fine_splits):
            leaving, is_haul = start.worth(-armies, -load) - start.now, load and source in values.wanted
            size = sqrt(armies)
            for hope, target in ends:
                if is_haul and (target, load) not in hauled:
                    hauled[target, load] = values.hauled(source, target, load)[0]
                total = leaving + hauled[target, load] if is_haul else leaving
                if total + hope * size < most:
                    continue
                end = values.site(target)
                total += end.worth(armies, load) - end.now
                better = total > most or (total == most and rank < first)
                if better and marching.allows(move := March(source, target, armies, load)):
                    best, most, first = move, total, rank
    return best


def _stacks(values: Evaluation, marching: Marching) -> list[Stack]:
    """Those that can move, the most hopeful first."""
    position, seat, found = values.position, values.seat, []
    for rank, (source, present) in enumerate(position.armies.items()):
        if not (present[seat] and sum(present) + position.horde[source] > 1):
            continue
        if targets := values.open_to(marching.destinations(source), source):
            spare, ends = marching.spare(source), [(values.hope(name), name) for name in targets]
            may_gain_by_leaving = source in values.wanted or values.hope(source) == inf
            found.append(
                (inf if may_gain_by_leaving else max(ends)[0] * sqrt(spare), rank, source, spare, ends)
            )
    return sorted(found, key=itemgetter(0), reverse=True)


def _fetch(values: Evaluation, marching: Marching) -> March | None:
    """The largest stack's step toward the nearest supplies, if every fight needs more than any stack has."""
    if not values.lacks_supplies():
        return None
    position, distance = values.position, values.distance
    source = max(position.armies, key=marching.spare)
    piles = [name for name, count in position.supplies.items() if count and not position.horde[name]]
    if not (piles := [name for name in piles if name != source and name not in values.closed]):
        return None
    pile = min(piles, key=distance[source].__getitem__)
    closer = (name for name in marching.destinations(source) if distance[name][pile] < distance[source][pile])
    spare, load = marching.spare(source), marching.most_supplies(source)
    moves = (March(source, name, spare, load) for name in closer if not position.horde[name])
    return next(filter(marching.allows, moves), None)


def _why(values: Evaluation, move: March) -> str:
    horde, (hauled, depot) = values.position.horde, values.hauled(move.source, move.target, move.supplies)
    if depot and hauled > 0:
        return f"Supplies are needed in {depot}."
    if move.target in values.ships:
        return "New aliens come only through the mothership, so it should be destroyed."
    if horde[move.target] and values.researching:
        return f"Armies and a supply in {move.target} can seek the cure."
    if horde[move.target]:
        return f"No other fight in reach offers better odds than that in {move.target}."
    if horde[move.source]:
        return f"These armies can do more good elsewhere than in {move.source}."
    return f"From {move.target} these armies are better placed for what needs doing."


@lru_cache(maxsize=1024)
def _one_round(dice: Round, horde: int) -> tuple[float, float, float]:
    """An attack's mean net losses and net kills, and the chance that it clears the territory."""
    net = changes(dice, True)
    lost, killed = (float(net.expect(itemgetter(side))) for side in (0, 1))
    return lost, killed, sum(float(chance) for (_, kills), chance in net.items() if kills == horde)


def _attack(values: Appraisal, prompt: Prompt, actions: Actions) -> Advice:
    world, position, seat = values.world, values.position, values.seat
    for move in (move for each in actions if isinstance(each, Attacking) for move in each.forms()):
        name, horde = move.territory, position.horde[move.territory]
        if isinstance(move, SeekCure):
            return Advice(move, "An attempt at the cure risks nothing.")
        if name in prompt.details["owed"]:
            return Advice(move, f"One round in {name} is compulsory.")
        lost, killed, cleared = _one_round(world.dice(name, seat, attacking=True), horde)
        if values.weights.daring * ((values.kill + values.clearing(name) / horde) * killed + cleared) > lost:
            change = f"the horde by {0 - killed:+.2f} and your armies by {0 - lost:+.2f}"
            return Advice(move, f"On average a round changes {change}.")
    return Advice(DONE, "Another round would cost more than it gains.")


def _border(border: Border) -> tuple[Probability, list[Aftermath]]:
    """The chance that a quarantine holds, and the aftermaths with it and without."""
    return border.holds, [border.aftermath(True), border.aftermath(False)]


_known_border = lru_cache(maxsize=4096)(_border)


def _quarantine(values: Appraisal, prompt: Prompt, actions: Actions) -> Advice:
    if not (barring := next((each for each in actions if isinstance(each, Quarantining)), None)):
        return Advice(Refuse(), "No quarantine is possible.")
    # Neither a lucky terminal roll nor the end of the game is a reason to count a territory as clear.
    border = replace(barring.border(), whole_turn=False, last_armies=False)
    if values.world.setup.variant.shipped:  # its dice are the same in every round, so borders recur
        holds, ends = _known_border(
            replace(border, inside=strongest_first(border.inside)._replace(round=None))
        )
    else:
        holds, ends = _border(border)
    barred, left_open = (each.armies - values.kill * each.horde + 2 * each.clear for each in ends)
    if barred + values.weights.barring * holds >= left_open:
        return Advice(Accept(), f"It holds {percent(holds)} of the time, which is worth the risk.")
    return Advice(Refuse(), f"It holds {percent(holds)} of the time, and the players do better without it.")


_DECISIONS: dict[str, tuple[Callable[[Any, Prompt, Actions], Advice], type[Appraisal]]] = {
    "place": (_place, Evaluation),
    "move": (_march, Evaluation),
    "attack": (_attack, Appraisal),
    "quarantine": (_quarantine, Appraisal),
}
PROMPTS = {*_DECISIONS, "claim", "scenario", "permission", "mothership", "portal"}
