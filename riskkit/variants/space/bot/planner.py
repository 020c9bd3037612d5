"""The planner: it wins a planet, fills transports, and ships the invasion."""

from functools import partial
from random import Random

from riskkit.engine import Decision
from riskkit.kit import END_TURN, Advice, Planner, View
from riskkit.variants.space.actions.fleets import Advance
from riskkit.variants.space.actions.infantry import Consolidate, KeepCards
from riskkit.variants.space.bot.features import features
from riskkit.variants.space.bot.ground import GroundPlan
from riskkit.variants.space.bot.ships import ShipPlan
from riskkit.variants.space.bot.styles import STYLES, StyledPlan
from riskkit.variants.space.bot.survey import Style
from riskkit.variants.space.rules import SpaceRules


class Plan(ShipPlan, GroundPlan):
    """The planner's own play. Only a turn's actions need the ships."""


def plan(view: View, rng: Random, style: Style | None = None) -> Advice:
    prompt, seat = view.prompt, view.player
    assert isinstance(prompt, Decision) and seat is not None
    if prompt.kind == "advance":
        return Advice(Advance(), "A fleet is strongest together.")
    rules: SpaceRules = view.rules  # type: ignore[assignment]
    kind, details = Plan if prompt.kind == "act" else GroundPlan, prompt.details
    side = StyledPlan(rules, seat, style) if style else kind(rules, seat)
    match prompt.kind:
        case "claim":
            return side.claim(rng)
        case "place":
            return side.place(details["left"], details["trading"])
        case "trade":
            return side.trade() or Advice(KeepCards(), "The cards make no set.")
        case "move_in":
            return side.move_in(details["source"], details["target"], details["most"])
    advice = None
    if prompt.kind == "act":
        assert isinstance(side, ShipPlan)
        advice = side.load() or (None if details["attacked"] else side.fly()) or side.build()
        advice = advice or side.unload(prompt) or side.strike() or side.engage()
    advice = advice or (side.consolidate() if rules.options.consolidations else None)
    return advice or Advice(END_TURN, "No attack is likely enough, and no move helps.")


PROMPTS = ("claim", "place", "trade", "act", "move_in", "advance", "consolidate")
PLANNER = Planner(
    plan,
    PROMPTS,
    closing=(Consolidate,),
    styles={name: partial(plan, style=style) for name, style in STYLES.items()},
    features=features,
)
