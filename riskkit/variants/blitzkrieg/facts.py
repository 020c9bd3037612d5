"""The prices and odds that go with a prompt, or with one of its moves."""

from collections.abc import Mapping
from fractions import Fraction

from riskkit.engine import Fact, Move, Prompt
from riskkit.odds.display import plural
from riskkit.variants.blitzkrieg.chances import contest_chances
from riskkit.variants.blitzkrieg.illuminati import Plot
from riskkit.variants.blitzkrieg.menu import DEEDS
from riskkit.variants.blitzkrieg.moves import Force, Lead, MoveEye, Pawn, Trade
from riskkit.variants.blitzkrieg.opening import pawn_value
from riskkit.variants.blitzkrieg.position import Society
from riskkit.variants.blitzkrieg.realm import Influence, Realm
from riskkit.variants.blitzkrieg.scene import income_words
from riskkit.variants.blitzkrieg.sweeps import danger, guards_of
from riskkit.variants.blitzkrieg.trade import after, lots
from riskkit.variants.paths import distances_from


def facts_for(realm: Realm, prompt: Prompt, move: Move | None) -> list[Fact]:
    seat, details = prompt.player, prompt.details
    if seat is None:
        return []
    match move:
        case None:
            return prompt_facts(realm, seat, prompt)
        case Trade():
            return [Fact("Price", str(lots(realm, move)[0]))]
        case Lead():
            return [society_fact(realm, move.society)]
        case Pawn():
            card = realm.board.cards[move.territory]
            return [Fact("Pays", f"{plural(pawn_value(realm, move.territory), 'resource')} ({card} card)")]
        case MoveEye():
            steps = distances_from(realm.exits, [move.source])[move.target]
            return [Fact("Price", f"{plural(steps, 'step')}, leaving {details['left'] - steps}")]
        case Force():
            return [Fact("Their bank", str(realm.position.bank[move.player]))]
    if type(move) not in DEEDS:
        return []
    actor, progress = details.get("actor", seat), details["progress"]
    facts = DEEDS[type(move)](realm, actor, progress).facts(move)
    if actor != seat and len(claims := Plot(realm, seat, progress).claims(actor, move)) > 1:
        facts.append(Fact("Happens if all rivals object", prevailing(realm, claims, seat)))
    return facts


def prompt_facts(realm: Realm, seat: int, prompt: Prompt) -> list[Fact]:
    details, options = prompt.details, realm.options
    match prompt.kind:
        case "collect":
            return [Fact("Income", income_words(realm, seat))]
        case "act":
            spare, rival = danger(realm, seat, guards_of(realm))
            return [Fact("Danger", f"{realm.names[rival]} might knock you out")] if spare >= 0 else []
        case "conquer":
            return [Fact("Price", plural(options.conquest_cost, "resource"))]
        case "pawn":
            return [Fact(f"Pawning {name} pays", str(pawn_value(realm, name))) for name in realm.lands(seat)]
        case "plot" if options.forced_actions is not None:
            return [Fact("Forced actions left", str(options.forced_actions - details["progress"].forced))]
        case "intervene":
            return [Fact("A refusal blocks it", 1 - prevailing(realm, details["claims"], details["forcer"]))]
        case "trade":
            future = after(realm, details["proposer"], details["trade"])
            return [
                Fact(
                    f"{realm.names[party]} would have",
                    f"bank {future.position.bank[party]}, income {income_words(future, party)}"
                    if future.in_play(party)
                    else "nothing, and be eliminated",
                )
                for party in (seat, details["proposer"])
            ]
    return []


def prevailing(realm: Realm, claims: Mapping[int, Influence], seat: int) -> Fraction:
    """An Illuminatus's chance against rivals whose kind of influence is no worse."""
    if any(kind > claims[seat][0] for kind, _ in claims.values()):
        return Fraction(0)
    chances = contest_chances([dice for _, dice in claims.values()], realm.options.influence)
    return chances[list(claims).index(seat)]


def society_fact(realm: Realm, society: Society) -> Fact:
    options = realm.options
    if society == "illuminati":
        return Fact("No land", "an Eye forces others to act")
    morale, trait = {
        "dictatorship": (options.morale, "no strength, no weakness"),
        "corporate": (options.corporate_morale, f"+{options.corporate_bonus} income"),
        "fanatic": (options.fanatic_morale, f"diplomacy costs × {options.fanatic_markup}"),
        "geotheistic": (options.exile_morale, f"{options.holy_morale} with the Holy Land"),
        "utopia": (
            options.utopia_morale,
            f"diplomacy ÷ {options.utopia_discount}, attacks +{options.utopia_surcharge}",
        ),
    }[society]
    return Fact(f"Morale {morale}", trait)
