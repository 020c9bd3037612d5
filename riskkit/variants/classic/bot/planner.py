"""The "planner" bot: it weighs each conquest's prize against its exact odds, and guards what it holds."""

from dataclasses import replace
from functools import cache, lru_cache, partial
from operator import countOf
from random import Random
from typing import Any

from riskkit.engine import Decision
from riskkit.kit import (
    END_TURN,
    Advice,
    Attack,
    Claim,
    Conquest,
    Defend,
    Defending,
    Fortify,
    MoveIn,
    Place,
    Planner,
    View,
    distances_to,
)
from riskkit.kit.cards import SET_SIZE
from riskkit.odds.dice import MOST_DICE
from riskkit.odds.display import percent
from riskkit.variants.classic.actions import Trade
from riskkit.variants.classic.bot.features import features
from riskkit.variants.classic.bot.hunting import best_hunt, hunt, spare_armies
from riskkit.variants.classic.bot.survey import HOPELESS, TABLE_SIZE, USUAL, Survey, Weights
from riskkit.variants.classic.goals import ChooseCapital

DEFENSES = [Defend(dice) for dice in range(1, MOST_DICE + 1)]
WAR_PROMPTS = ("claim", "place", "place_neutral", "attack", "defend", "move_in", "fortified")


def plan_conquest(view: View, rng: Random, weights: Weights = USUAL) -> Advice:
    prompt, seat = view.prompt, view.player
    assert isinstance(prompt, Decision) and seat is not None
    if prompt.kind == "defend":
        return defend(prompt)
    trades = prompt.moves(Trade) if prompt.kind in ("place", "trade") else ()
    if trades and (prompt.kind == "trade" or not weights.saves_cards):
        return Advice(trades[0], "Armies on the board now win ground that pays every turn.")
    rules: Conquest[Any, Any] = view.rules  # type: ignore[assignment]
    if prompt.kind == "claim":
        return claim(rules, seat, rng)
    if rules.has_fog:  # it plans on a guess, from the same seed throughout a turn
        rules = rules.copy()
        rules.redraw(seat, Random(rules.position.turn))
    if advice := follow_up(rules, prompt, weights):
        return advice
    survey = Survey(rules, seat, weights)
    if trades and (reason := reason_to_trade(survey, prompt.details["left"])):
        return Advice(trades[0], reason)
    if prompt.kind == "capital":
        name = max(survey.held, key=lambda name: survey.armies[name] - survey.threat(name))
        return Advice(ChooseCapital(name), f"{name} is the safest from its neighbors.")
    return plan_war(survey, prompt)


def styles_from(strong: Weights) -> dict[str, Weights]:
    """The strongest weights that were found, and three other ways to spend a turn."""
    return {
        "strong": strong,
        "bold": replace(strong, kill=0.6, hunt=4, nerve=0.3, safe=0.55, saves_cards=False),
        "cautious": replace(
            strong, territory=0, bonus=2, kill=-0.4, stake=5, muster=1, nerve=0.85, safe=0.85
        ),
        "continental": replace(strong, bonus=10, sweep=6, breach=4, stake=3, leader=1, saves_cards=False),
    }


STRONG = Weights(
    territory=0.1,
    bonus=2.5,
    stake=1.8,
    kill=-0.2,
    safe=0.62,
    onward=0.75,
    soften=0.3,
    share=0.7,
    hunt=2,
    nerve=0.55,
    saves_cards=True,
    regroup=0.3,
)
PLANNER = Planner(
    plan_conquest,
    (*WAR_PROMPTS, "trade", "capital"),
    closing=(Fortify,),
    styles={name: partial(plan_conquest, weights=each) for name, each in styles_from(STRONG).items()},
    features=features,
)


def reason_to_trade(survey: Survey, left: int) -> str | None:
    """Why a set should not wait until it is worth more."""
    rivals = [each for each in survey.rules.seats if survey.land[each] and each not in survey.team]
    if survey.rules.options.cards != "escalating" or not rivals[1:]:
        return "The set would gain little by waiting."
    worth, spare = round(SET_SIZE * survey.card_worth), spare_armies(survey)
    if found := best_hunt(survey, spare, left + worth, spare):
        return f"The set's armies can help to {found.aim} in this turn."
    hunter = max(survey.strength[each] - len(survey.land[each]) + survey.incomes[each] for each in rivals)
    if hunter + worth > survey.strength[survey.seat] + left + 1.5 * len(survey.held):
        return "A rival may be strong enough to eliminate you for your cards."
    return None


def follow_up(rules: Conquest[Any, Any], prompt: Decision, weights: Weights) -> Advice | None:
    """Move all in where nothing is left to guard. That takes no survey."""
    if (
        prompt.kind != "move_in"
        or weights.hunt
        or rules.targets(prompt.player, source := prompt.details["source"])
    ):
        return None
    return Advice(MoveIn(prompt.details["most"]), f"{source} has no enemy left to face.")


def plan_war(survey: Survey, prompt: Decision) -> Advice:
    """Answer any of the prompts that classic Risk and Devastation share."""
    details = prompt.details
    if survey.weights.hunt and survey.rules.position.round and (advice := hunt(survey, prompt)):
        return advice
    if prompt.kind == "place":
        return place(survey, details["left"])
    if prompt.kind == "place_neutral":
        return obstruct(survey, prompt)
    if prompt.kind == "move_in":
        source, target, left = details["source"], details["target"], details["most"] + 1
        armies = split(survey, source, target, left, splits(survey, source, target, left, details["least"]))
        return Advice(
            MoveIn(armies), f"This weighs what {target} can do next against the safety of {source}."
        )
    return (
        (attack(survey, details["taken"] is not None) if prompt.kind == "attack" else None)
        or (break_deadlock(survey) if prompt.kind == "attack" and survey.rules.army_cap else None)
        or fortify(survey, prompt)
        or Advice(END_TURN, "No attack is worth its cost.")
    )


def claim(rules: Conquest[Any, Any], seat: int, rng: Random) -> Advice:
    owner, armies, board = rules.position.owner, rules.position.armies, rules.board

    @cache
    def prospect(name: str) -> tuple[float, bool]:
        continent = board.continents[name]
        holders = [owner[each] for each in continent.territories]
        mine, free = holders.count(seat), sum(not armies[each] for each in continent.territories)
        theirs = len(holders) - mine - free
        blocks = free == 1 and not mine and len(set(holders)) == 2
        return continent.bonus * (1 + mine) / (len(holders) * (free + 2 * theirs)), blocks

    def appeal(name: str) -> float:
        company = countOf(map(owner.get, board.neighbors[name]), seat) / 20 + rng.random() / 20
        share, blocks = prospect(board.continent_of[name]) if name in board.continent_of else (0, False)
        return company + share + blocks

    best = max((name for name in owner if not armies[name]), key=appeal)
    return Advice(Claim(best), "It leads toward a whole continent, or denies one to another player.")


def defend(prompt: Decision) -> Advice:
    defending = next(each for each in prompt.choices if isinstance(each, Defending))
    armies = defending.attacking.armies(defending.attack.source, defending.attack.target)
    combats = map(defending.combat_with, DEFENSES[: prompt.details["most"]])
    return _defense(*[combat.round(*armies).moments[0] for combat in combats])


@lru_cache(maxsize=256)
def _defense(*losses: tuple[float, ...]) -> Advice:
    """The best of the defenses with these mean losses, for one die and then for more."""
    rates = [killed / lost if lost else HOPELESS + killed for killed, lost in losses]
    rate = max(rates)
    price = f"{rate:.2f} armies for each of yours" if rate < HOPELESS else "and you none"
    return Advice(DEFENSES[rates.index(rate)], f"So the attacker loses the most: {price}.")


def place(survey: Survey, left: int) -> Advice:
    mission = survey.mission
    if mission and mission.armies > 1 and len(survey.held) >= mission.territories:
        for name in survey.held:
            if survey.armies[name] < mission.armies:
                return Advice(Place(name), f"The mission needs {mission.armies} armies in each territory.")
    name, armies = best_post(survey, survey.held, sorted({left, (left + 1) // 2} if left > 3 else {left}))
    if not (targets := survey.targets(name)):
        armies = min(left, survey.rules.room(name))
        return Advice(Place(name, armies), "No border is open to them, so the armies wait here.")
    target = max(targets, key=lambda each: survey.net(name, each))
    return Advice(Place(name, armies), f"They guard {name}, and threaten {target} {survey.motive(target)}.")


def obstruct(survey: Survey, prompt: Decision) -> Advice:
    """Put neutral armies where the other player would gain more by a conquest than you would."""
    rival = Survey(survey.rules, 1 - survey.seat)

    def use(name: str) -> float:
        return (rival.prize(name) - survey.prize(name)) / survey.armies[name]

    name = max((form.suggested.territory for form in prompt.moves(Place).forms), key=use)
    armies = min((prompt.details["left"] + 2) // 3, survey.rules.room(name))
    return Advice(Place(name, armies), f"Neutral armies in {name} hinder your rival the most.")


def best_post(survey: Survey, territories: list[str], amounts: list[int]) -> tuple[str, int]:
    """Where more armies do the most good for each army, and how many of them."""
    options, territories = [], list(filter(survey.rules.room, territories))
    for name in list(filter(survey.targets, territories)) or territories:
        there, room = survey.armies[name], survey.rules.room(name)
        now = survey.post(name, there)
        # Where nothing gains yet, the largest stack is the nearest to being of use.
        for more in amounts:
            more = more if more < room else room
            options.append(((survey.post(name, there + more) - now) / more + there / 1e4, name, more))
    return max(options)[1:]


def splits(survey: Survey, source: str, target: str, armies: int, least: int) -> list[int]:
    """The numbers of a conquest's survivors that it could pay to move in, the largest first."""
    most = max(armies - 1, least)
    if most == least or survey.targets(source) in ([], [target]):
        return [most]
    half, guard = armies // 2, armies - survey.threat(source, target)
    return sorted({most, least, *[n for n in (half, guard) if least < n < most]}, reverse=True)


def split(survey: Survey, source: str, target: str, armies: int, amounts: list[int]) -> int:
    """Which of these amounts should move in."""

    def worth(moved: int) -> float:
        return survey.post(target, moved, target) + survey.post(source, max(armies - moved, 1), target)

    return max(amounts, key=worth) if amounts[1:] else amounts[0]


def attack(survey: Survey, conquered: bool) -> Advice | None:
    armies, card, options = survey.armies, 0 if conquered else survey.weights.card * survey.card_worth, []
    for source in [name for name in survey.held if armies[name] > 1]:
        for target in survey.targets(source):
            chance = survey.odds(source, target).win(armies[source] - 1, armies[target])
            if chance >= survey.weights.safe:
                options.append((chance * (survey.net(source, target) + card), chance, source, target))
    for worth, chance, source, target in sorted(options, reverse=True):
        if pays(survey, source, target, worth, chance):
            reason = "to earn a card" if card > survey.prize(target) else survey.motive(target)
            exact = max(armies[source] - 1, armies[target]) <= TABLE_SIZE
            exact &= not (survey.rules.army_cap and survey.odds(source, target).converts)
            outlook = f"the chance is {percent(chance)}" if exact else "the odds favor you"
            return Advice(Attack(source, target), f"Take {target} {reason}: {outlook}.")
    return None


def pays(survey: Survey, source: str, target: str, worth: float, chance: float) -> bool:
    """Whether an attack's worth, with the conquests that could follow, outweighs the risk that it adds."""
    left = max(round(survey.armies[source] - survey.odds(source, target).cost(survey.armies[target])), 2)
    amounts, now = splits(survey, source, target, left, 1), survey.risk(source, survey.armies[source])
    added = {
        n: survey.risk(target, n, target) + survey.risk(source, max(left - n, 1), target) - now
        for n in amounts
    }
    if worth > max(added.values()):  # however the survivors are split
        return True
    moved = split(survey, source, target, left, amounts)
    return worth + chance * (survey.weights.onward * survey.campaign(target, moved, target)) > added[moved]


def break_deadlock(survey: Survey) -> Advice | None:
    """Under a cap the odds never get better than those of a full territory."""
    room, armies = survey.rules.room, survey.armies
    borders = [name for name in survey.held if survey.targets(name)]
    options = [
        (survey.odds(source, target).win(armies[source] - 1, armies[target]), source, target)
        for source in borders
        if not room(source)
        for target in survey.targets(source)
    ]
    if not options or sum(map(room, borders)) >= survey.incomes[survey.seat]:
        return None
    _, source, target = max(options)
    return Advice(Attack(source, target), "Your borders are full, so new armies would go to waste.")


def fortify(survey: Survey, prompt: Decision) -> Advice | None:
    """Bring the largest idle stack to the front, or a step nearer. So any number of moves comes to an end."""
    if not (kind := next((each for each in prompt.kinds() if issubclass(each, Fortify)), None)):
        return None
    rules, exits = survey.rules, survey.rules.own_exits(survey.seat)
    steps = distances_to(exits, (name for name in survey.held if survey.targets(name)))
    idle = [name for name, far in steps.items() if far and survey.armies[name] > 1]
    least = survey.weights.regroup * max((survey.armies[name] - 1 for name in idle), default=1)
    if least and (advice := regroup(survey, kind, exits, least)):
        return advice
    for source in sorted(idle, key=lambda name: -survey.armies[name]):
        reached = [name for name in rules.destinations(exits, source) if name in steps and rules.room(name)]
        if (nearest := min(steps[name] for name in [source, *reached])) < steps[source]:
            posts = [name for name in reached if steps[name] == nearest]
            move = kind(source, *best_post(survey, posts, [survey.armies[source] - 1]))
            return Advice(move, f"No attack pays, and the armies in {source} are idle.")
    return None


def regroup(survey: Survey, kind: type[Fortify], exits: dict[str, list[str]], least: float) -> Advice | None:
    """Move armies from one border to another, where they gain more than `least`."""
    armies, post, best = survey.armies, cache(survey.post), None
    for source in sorted((name for name in survey.held if survey.targets(name)), key=armies.__getitem__)[-3:]:
        spare = armies[source] - 1
        for target in survey.rules.destinations(exits, source) if spare else ():
            now, room = post(source, armies[source]) + post(target, armies[target]), survey.rules.room(target)
            for moved in (
                sorted({min(spare, room), min(spare // 2, room)} - {0}) if survey.targets(target) else ()
            ):
                gain = post(source, armies[source] - moved) + post(target, armies[target] + moved) - now
                if gain > least:
                    least, best = gain, kind(source, target, moved)
    return Advice(best, f"No attack pays, and the armies do more good in {best.target}.") if best else None
