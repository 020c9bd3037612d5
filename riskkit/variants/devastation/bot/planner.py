"""The "planner" bot's diplomacy and nuclear strategy. It fights as it does in classic Risk."""

from functools import partial
from random import Random

from riskkit.engine import Decision
from riskkit.kit import END_TURN, Accept, Advice, Fortify, Move, Place, Planner, Refuse, View
from riskkit.variants.classic.bot.features import features as war_features
from riskkit.variants.classic.bot.planner import (
    WAR_PROMPTS,
    best_post,
    claim,
    defend,
    follow_up,
    plan_war,
    styles_from,
)
from riskkit.variants.classic.bot.survey import USUAL, Survey, Weights
from riskkit.variants.devastation.actions.concession import HandOver, Occupy, Salvage
from riskkit.variants.devastation.actions.diplomacy import BreakingUp
from riskkit.variants.devastation.actions.nuclear import BuyNukes, HoldFire, Launch
from riskkit.variants.devastation.bot.diplomacy import alliance_pays, break_up, offer
from riskkit.variants.devastation.rules import DevastationRules

LONGEST_PACT = 10  # the turns beyond which it will not tie its hands
MARGIN = 1.25  # how much better than going alone an alliance must look


def plan_devastation(view: View, rng: Random, weights: Weights = USUAL) -> Advice:
    prompt, seat = view.prompt, view.player
    assert isinstance(prompt, Decision) and seat is not None
    if prompt.kind == "defend":
        return defend(prompt)
    rules: DevastationRules = view.rules  # type: ignore[assignment]
    if prompt.kind == "claim":
        return claim(rules, seat, rng)
    if advice := follow_up(rules, prompt, weights):
        return advice
    survey = Survey(rules, seat, weights)
    if answer := ANSWERS.get(prompt.kind):
        return answer(rules, survey, prompt)
    return (
        _garrison(rules, survey, prompt)
        or _break_out(rules, survey, prompt)
        or _strike(rules, survey, prompt)
        or plan_war(survey, prompt)
    )


def plan_with_offers(view: View, rng: Random, weights: Weights) -> Advice:
    """Once no attack is left to make, see what diplomacy could gain."""
    advice, prompt, seat = plan_devastation(view, rng, weights), view.prompt, view.player
    assert isinstance(prompt, Decision) and seat is not None
    closing = prompt.kind == "attack" and (advice.move.ends or isinstance(advice.move, Fortify))
    if not (closing or prompt.kind == "alliance") or not view.position.round:
        return advice
    rules: DevastationRules = view.rules  # type: ignore[assignment]
    survey = Survey(rules, seat, weights)
    if closing:
        return break_up(rules, survey) or offer(rules, survey, view) or advice
    return _verdict(
        alliance_pays(rules, survey, prompt.details["members"]),
        "You can expect clearly more points in this alliance.",
        "You can expect about as many points without it, or more.",
    )


def features(rules: DevastationRules, seat: int) -> dict[str, float]:
    """Those of classic Risk, with allies and nukes in place of teammates and cards."""
    found, position = war_features(rules, seat), rules.position
    del found["worth of the cards"], found["a set to trade"], found["teammates' strength"]
    allies, total = position.allies_of(seat), max(sum(position.armies.values()), 1)
    allied = sum(position.armies[name] for each in allies for name in position.held_by(each))
    nukes = sum(position.nukes[name] for name in rules.silos(seat)) * rules.options.nuke_kills
    return found | {"allies' strength": allied / total, "stock of nukes": nukes / (nukes + total)}


def _verdict(yes: bool, why: str, why_not: str) -> Advice:
    return Advice(Accept(), why) if yes else Advice(Refuse(), why_not)


def _alliance(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice:
    """Chances of winning are taken to go as the square of power."""
    members, points = prompt.details["members"], rules.options.points_each
    if not rules.position.round:
        return Advice(Refuse(), "It is too early to tell who will need an ally.")
    if not rules.may_dominate(len(members)):
        return Advice(Refuse(), "An alliance of all the players cannot dominate the world.")
    alone = points(1) * survey.power(survey.seat) ** 2
    together = points(len(members)) * sum(survey.power(seat) ** 2 for seat in members)
    return _verdict(
        together > MARGIN * alone,
        "A share of a stronger side's win is worth more than your chances alone.",
        "You can expect about as many points alone, or more.",
    )


def _pact(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice:
    theirs, mine = prompt.details["source"], prompt.details["target"]
    if prompt.details["turns"] > LONGEST_PACT:
        return Advice(Refuse(), "Too much can change in so many turns.")
    return _verdict(
        survey.armies[theirs] > survey.armies[mine],
        f"{theirs} is stronger than {mine}, so peace there favors you.",
        f"{mine} is at least as strong as {theirs}, so keep your hands free.",
    )


def _concession(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice:
    return Advice(Accept(), "You gain a territory without a fight.")


def _salvage(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice:
    name, _ = best_post(survey, survey.held, [prompt.details["armies"]])
    return Advice(Salvage(name), f"What you save does the most good in {name}.")


def _occupy(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice:
    territory = prompt.details["territory"]

    def spare(name: str) -> int:
        return min(survey.armies[name] - survey.threat(name), survey.armies[name] - 1)

    source = max(rules.senders(survey.seat, territory), key=spare)
    armies = max(min(spare(source), survey.threat(territory)), 1)
    return Advice(Occupy(source, armies), f"{source} can best spare a garrison.")


def _hand_over(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice:
    allies = rules.position.allies_of(survey.seat)
    heirs = rules.heirs(prompt.details["territory"], survey.seat)
    heir = min(heirs, key=lambda seat: (seat not in allies, survey.power(seat)))
    return Advice(
        HandOver(heir), "It does you the least harm in the hands of an ally, or of the weakest rival."
    )


def _intercept(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice:
    target, seat = prompt.details["target"], survey.seat
    friendly = survey.owner[target] in (seat, *rules.position.allies_of(seat))
    if friendly and survey.armies[target] <= rules.options.nuke_kills:
        return Advice(prompt.moves()[0], f"Otherwise {target} becomes a wasteland.")
    return Advice(HoldFire(), "Keep the nuke for a strike that would lay waste to your side's land.")


def _fortified(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice:
    return Advice(END_TURN, "A concession would cost a territory.")


ANSWERS = {
    "fortified": _fortified,
    "alliance": _alliance,
    "pact": _pact,
    "concession": _concession,
    "salvage": _salvage,
    "occupy": _occupy,
    "hand_over": _hand_over,
    "intercept": _intercept,
}
STRONG = Weights(
    territory=0.2,
    bonus=7,
    stake=4,
    kill=-0.3,
    safe=0.65,
    soften=0.3,
    share=0.5,
    impatience=0.025,
    leader=0.7,
    hunt=1,
    regroup=0.3,
)
PLANNER = Planner(
    plan_devastation,
    (*WAR_PROMPTS, *ANSWERS),
    closing=(Fortify,),
    styles={name: partial(plan_with_offers, weights=each) for name, each in styles_from(STRONG).items()},
    features=features,
)


def _garrison(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice | None:
    """Guard a sector's borders evenly: a neighbor who has yet to place looks weaker than it will be."""
    if rules.position.round or rules.options.setup != "sectors":
        return None
    borders = [name for name in survey.held if survey.targets(name)]
    if not borders:
        return None
    name, left = min(borders, key=survey.armies.__getitem__), prompt.details["left"]
    even = (left + sum(survey.armies[each] for each in borders)) // len(borders)
    move = Place(name, min(max(even - survey.armies[name], 1), left))
    return Advice(move, f"{name} is a way into your sector, and each of them gets an even guard.")


def _break_out(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice | None:
    """Leave the weakest ally when alliances close every border."""
    position = rules.position
    if (
        prompt.kind != "attack"
        or position.breakups
        or not position.alliances
        or not (breakups := BreakingUp(rules, survey.seat).forms())
    ):
        return None
    friends = (survey.seat, *position.allies_of(survey.seat))
    if any(survey.owner[each] not in friends for name in survey.held for each in rules.board.neighbors[name]):
        return None
    move: Move = min(breakups, key=lambda each: survey.power(each.ally))
    return Advice(move, "Allies hem you in on every side, and the alliance has not won.")


def _strike(rules: DevastationRules, survey: Survey, prompt: Decision) -> Advice | None:
    """A nuke kills fewer than an army does, so it is bought only to lay waste to a territory that matters."""
    seat, position, kills = survey.seat, rules.position, rules.options.nuke_kills
    if not rules.options.nuclear or not position.round:
        return None
    silos, spared = rules.silos(seat), (None, seat, *position.allies_of(seat))
    stock, offers = sum(position.nukes[name] for name in silos), prompt.moves(BuyNukes).forms
    for_sale = len(offers[0]) if offers else 0
    options = []
    for target, holder in survey.owner.items():
        continent = rules.board.continent_of.get(target, "")
        if holder in spared or not (len(survey.land[holder]) == 1 or continent in survey.holders):
            continue
        guards = (name for names in rules.interceptors(seat, target).values() for name in names)
        needed = -(-survey.armies[target] // kills) + sum(position.nukes[name] for name in guards)
        if len(survey.land[holder]) == 1:
            worth, reason = survey.incomes[holder], f"It is {rules.name_of(holder)}'s last territory."
        else:
            worth, reason = rules.board.continents[continent].bonus, f"A wasteland there breaks {continent}."
        if needed <= stock + for_sale and (worth := worth * rules.options.wasteland_rounds) > needed:
            options.append((worth - needed, needed, target, reason))
    if not options:
        return None
    _, needed, target, reason = max(options)
    if prompt.kind == "attack":
        return Advice(Launch(silos[0], target), reason)
    if needed > stock:
        base = max(survey.held, key=survey.armies.__getitem__)
        return Advice(BuyNukes(base, needed - stock), f"They can lay waste to {target}. {reason}")
    return None
