"""The "planner" bot: a loyal ally during the apocalypse, and an enemy after it."""

from functools import lru_cache, partial
from random import Random

from riskkit.engine import Prompt
from riskkit.kit import Accept, Advice, Claim, Place, Planner, Refuse, View
from riskkit.variants.apocalypse.actions.building import PlaceHeadquarters, PlaceSupply
from riskkit.variants.apocalypse.actions.defending import Defend
from riskkit.variants.apocalypse.bot.assaults import Assaults, Boarding
from riskkit.variants.apocalypse.bot.fallout import Containment
from riskkit.variants.apocalypse.bot.features import features
from riskkit.variants.apocalypse.bot.front import AgainstAliens, AgainstMutants, Front
from riskkit.variants.apocalypse.bot.labs import ONE_DIE, SHARING, Healing, Research, RovingLabs
from riskkit.variants.apocalypse.bot.missile import AgainstMeteors, Countdown
from riskkit.variants.apocalypse.bot.portals import AgainstDemons
from riskkit.variants.apocalypse.bot.strategy import Strategy
from riskkit.variants.apocalypse.bot.styles import PLAIN, STYLES, Style
from riskkit.variants.apocalypse.bot.war import War
from riskkit.variants.apocalypse.rules.world import World
from riskkit.variants.apocalypse.scenarios import Aliens, Demons, Meteors, Mutants, Plague
from riskkit.variants.apocalypse.scenarios.plague import has_cure

# The planner's strategy and the styles'. A subclass is played like its parent, and any other scenario by
# fighting its horde.
STRATEGIES: dict[type, tuple[type[Strategy], type[Strategy]]] = {
    Plague: (Research, RovingLabs),
    Mutants: (AgainstMutants, Containment),
    Aliens: (AgainstAliens, Boarding),
    Demons: (AgainstDemons, AgainstDemons),
    Meteors: (AgainstMeteors, Countdown),
    object: (Front, Assaults),
}
PROMPTS = (
    "claim", "place", "headquarters", "supply", "scenario", "aftermath", "build", "turn", "move on",
    "move in", "permission", "defend", "oppose", "strengthen", "disclose",
)  # fmt: skip
HELPING = Advice(Accept(), "Nobody wins unless the apocalypse is prevented.")


def _set_up(world: World, prompt: Prompt, seat: int, rng: Random, style: Style) -> Advice:
    """The scenario comes after the set-up, so the planner does not look at it yet."""
    position, near, details = world.position, world.board.neighbors, prompt.details

    def friends(name: str) -> int:
        return sum(position.armies[other][seat] > 0 for other in near[name])

    if prompt.kind == "claim":
        free = (name for name in near if not position.troops(name))
        return Advice(Claim(max(free, key=friends)), "Territories that touch can help each other.")
    if prompt.kind == "place":
        best = max(details["room"], key=lambda name: (-position.armies[name][seat], len(near[name])))
        return Advice(
            Place(best, min(style.stack, details["left"])), "A stack at a crossroads can reach most trouble."
        )
    if prompt.kind in ("headquarters", "supply"):
        best = max(
            details["free"],
            key=lambda name: (position.armies[name][seat], position.stores(name)),
        )
        move = PlaceSupply(best) if prompt.kind == "supply" else PlaceHeadquarters(best)
        return Advice(move, "Tokens are safest, and of most use, with the most armies.")
    if prompt.kind == "aftermath":
        return Advice(Refuse(), "A shared win is likelier than a sole one.")
    return Advice(rng.choice(prompt.moves()), "Any apocalypse will do.")


def _defend(world: World, prompt: Prompt) -> Advice:
    if isinstance(world.scenario, Plague) and not world.position.prevented:
        return ONE_DIE
    standing = world.options.combat is None  # a house rule may allow more dice in the next fight
    return Advice(Defend(prompt.details["most"], standing), "More dice trade losses better than fewer.")


@lru_cache(maxsize=64)
def _strategies(scenario: type) -> tuple[type[Strategy], type[Strategy]]:
    return next(kinds for base, kinds in STRATEGIES.items() if issubclass(scenario, base))


def _strategy(world: World, prompt: Prompt, seat: int, style: Style) -> Strategy:
    scenario: type = type(world.scenario)
    kind = _strategies(scenario)[style is not PLAIN]
    if world.position.prevented:
        kind = War
    elif isinstance(world.scenario, Plague) and has_cure(world, seat):
        kind = Healing
    return kind(world, prompt, style)


def plan(view: View, rng: Random, style: Style = PLAIN) -> Advice:
    world: World = view.rules  # type: ignore[assignment]
    prompt, seat = view.prompt, view.player
    assert prompt is not None and seat is not None
    if not world.position.round:
        return _set_up(world, prompt, seat, rng, style)
    if prompt.kind == "permission":
        if world.position.prevented:
            return Advice(Refuse(), "An enemy's troops inside would help in an attack on you.")
        return HELPING
    if prompt.kind == "disclose":
        return SHARING
    if prompt.kind == "defend":
        return _defend(world, prompt)
    strategy = _strategy(world, prompt, seat, style)
    match prompt.kind:
        case "turn":
            return strategy.first_legal(strategy.finish_turn())
        case "build":
            return strategy.first_legal(strategy.build())
        case "move on":
            return strategy.first_legal(strategy.move_on())
        case "place":
            return strategy.place(list(prompt.details["room"]), prompt.details["left"])
        case "move in":
            return strategy.move_in()
        case "oppose":
            return strategy.oppose()
    return strategy.strengthen()


PLANNER = Planner(
    plan,
    PROMPTS,
    styles={name: partial(plan, style=style) for name, style in STYLES.items()},
    features=features,
)
