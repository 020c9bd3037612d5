"""Other ways to play, for the coach to try: the planner's decisions with other weights."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from random import Random

from riskkit.kit import Advice, View
from riskkit.variants.apocalyte.bot.decisions import plan
from riskkit.variants.apocalyte.bot.weights import Weights
from riskkit.variants.apocalyte.rules import World
from riskkit.variants.apocalyte.scenarios import Aliens, Demons, Infection, Meteor, Mutants, Zombies

MOPPING_UP = 6  # armies for each of the horde

# Found by an evolution strategy and a few trials, on the balanced presets with two to four players.
TUNED: Mapping[type, Weights] = {
    Zombies: Weights(
        kill=8.8, clearing=3.6, patience=0.992, attacking_share=0.64, teamwork=-0.25, pinning=15,
        supply_risk=0.58, daring=0.31, barring=2.8, per_step=0.4, allies=0, caution=0.28, drift=0.07,
        stocked=1.1, drift_step=0.75, gathering=1.6, fine_splits=True, central=0.98, stacking=0.71,
        together=-0.26, allied=-1.5, links=0.52, borders=-0.14,
    ),
    Infection: Weights(
        kill=5.1, clearing=44, patience=0.88, attacking_share=0.69, teamwork=0.68, pinning=2.1,
        supply_risk=-3.7, daring=1.8, barring=0.76, cure_part=110, lab_life=2.2, exposure=1.3, per_step=0.45,
        allies=0.01, drift=0.05, stocked=1, drift_step=0.45, gathering=-3.2, starting_stack=3, central=2,
        stacking=1, together=2.4, allied=-1.3, links=0.78, borders=0.02,
    ),
    Mutants: Weights(
        kill=6.2, clearing=8.4, patience=0.985, attacking_share=0.52, teamwork=0.27, pinning=0.31,
        supply_risk=2.5, daring=0.29, barring=1.9, per_step=0.31, allies=0, caution=0.2, drift=0.055,
        stocked=0.66, drift_step=0.95, gathering=0.77, central=0.4, stacking=0.56, together=0.01,
        allied=-0.22, links=0.99, borders=0.15,
    ),
    Aliens: Weights(
        kill=12, clearing=1.8, mothership=18, patience=0.992, attacking_share=0.43, teamwork=0.14,
        pinning=4.1, supply_risk=4.3, daring=0.13, barring=-0.94, per_step=0.62, allies=0, caution=0.34,
        drift=0.014, stocked=-0.02, rush=0.89, drift_step=0.6, gathering=2.5, central=1.9, stacking=0.8,
        together=0.23, allied=0.08, links=0.95, borders=0.53,
    ),
    Demons: Weights(
        kill=0.9, clearing=0.32, patience=0.986, attacking_share=0.55, teamwork=0.47, pinning=3.5,
        supply_risk=1.4, daring=0.85, barring=2.9, haul_step=59, blocked=3.3, courier=14, escort=1.5,
        per_step=0.42, allies=0.33, caution=1.3, drift=0.028, stocked=0.6, drift_step=0.48, gathering=1.1,
        central=0.81, stacking=-0.48, together=-0.15, allied=0.38, links=0.18, borders=-0.68,
    ),
    Meteor: Weights(
        patience=0.96, daring=1.5, haul_step=42, near_first=0.08, blocked=0.6, courier=4.8, escort=1.4,
        rioter=0.66, spare_supplies=2, per_step=0.34, allies=0.36, drift_step=0.05, central=0.74,
        stacking=-1.3, together=-0.48, allied=-0.36, links=0.27, borders=-0.15,
    ),
}  # fmt: skip


def _bold(weights: Weights) -> Weights:
    """All in on the goal, whatever the horde may do next."""
    return replace(
        weights,
        kill=2 * weights.kill,
        mothership=3 * weights.mothership,
        cure_part=3 * weights.cure_part,
        haul_step=3 * weights.haul_step,
        rush=2 * weights.rush,
        spare_supplies=0,
        daring=3,
        caution=0,
        supply_risk=0,
        blocked=0,
    )


def _careful(weights: Weights) -> Weights:
    """Guard what the horde threatens, bar the borders, and take only good fights."""
    return replace(
        weights,
        kill=weights.kill / 2,
        supply_risk=abs(weights.supply_risk) + 2,
        exposure=2 * weights.exposure,
        blocked=weights.haul_step / 3,
        spare_supplies=4,
        daring=0.3,
        caution=2.5,
        barring=3,
        pinning=0,
    )


def _massed(weights: Weights) -> Weights:
    """Gather large stacks with supplies, and look farther for a fight that several players can share."""
    return replace(
        weights,
        gathering=max(weights.gathering, 0) + 3,
        stocked=weights.stocked + 0.5,
        teamwork=max(weights.teamwork, 0) + 0.3,
        escort=2 * weights.escort,
        per_step=0.55,
        allies=0.5,
    )


def _is_mopping_up(world: World) -> bool:
    """Whether little of the horde is left. The planner hunts it down, where a style might wait."""
    position, scenario = world.position, world.revealed
    if not position.round or isinstance(scenario, Meteor):
        return False
    if (isinstance(scenario, Aliens) and position.markers) or (
        isinstance(scenario, Infection) and not world.has_cure
    ):
        return False
    return sum(map(sum, position.armies.values())) >= MOPPING_UP * sum(position.horde.values())


def _style(change: Callable[[Weights], Weights]) -> Callable[[View, Random], Advice]:
    """A plan with each scenario's tuned weights, changed. Any other horde starts from the planner's."""
    return partial(_styled, {kind: change(weights) for kind, weights in TUNED.items()}, change(Weights()))


def _styled(known: Mapping[type, Weights], other: Weights, view: View, rng: Random) -> Advice:
    world = view.rules
    assert isinstance(world, World)
    if _is_mopping_up(world):
        return plan(view, rng)
    kinds = type(world.revealed).__mro__
    return plan(view, rng, next((known[kind] for kind in kinds if kind in known), other))


STYLES = {
    "tuned": _style(lambda weights: weights),
    "bold": _style(_bold),
    "careful": _style(_careful),
    "massed": _style(_massed),
}
