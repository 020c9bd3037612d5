"""The bots that can play every game."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import blake2s
from math import inf
from random import Random
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from riskkit.arguments import match_name
from riskkit.engine.actions import Action
from riskkit.engine.fight import DEFENSE_DICE, REROLL
from riskkit.engine.moves import IllegalMove, Move, MoveList
from riskkit.engine.prompts import Decision, Prompt
from riskkit.engine.rules import Bot, Rules, Variant, is_shipped
from riskkit.engine.view import View

T = TypeVar("T")
MOST_OFFERS = 3  # in a turn, since each may be a question to a person
MOVES_TRIED, ROLLS_TRIED = 12, 3  # of an action that the planner does not know
WIN = 1e6  # the worth of a win


def random_bot(view: View, rng: Random) -> Move:
    """Pick a kind of move, then a move of that kind, so that turns end. It makes few offers in a turn."""
    prompt = view.prompt
    assert isinstance(prompt, Decision)
    kinds = prompt.kinds()
    rng.shuffle(kinds)
    for kind in kinds:
        if moves := prompt.moves(kind):
            move = rng.choice(moves)
            if not prompt.is_offer(move) or view._offers_made() < MOST_OFFERS:
                return move
    raise RuntimeError(f"The rules offer no move at {prompt}.")


class Advice(NamedTuple):
    """A move, and the reason for it in one sentence."""

    move: Move
    reason: str


@dataclass(frozen=True)
class Planner:
    """A bot that can say why it plays a move. `plan` answers the kinds of prompt in `prompts`.

    It copes with house rules. It makes any move that an action suggests. Other moves that `plan` does not
    know are tried on a copy of the game and weighed by `value(rules, seat)`, or else the rules' `worth`:
    before a move of the `closing` classes or one that ends a phase, and in place of one that is illegal.

    For the coach it may have `styles`, which are other plans by name, the strongest first. Each is also a
    bot, such as "planner/bold". `features(rules, seat)` measures how a player stands as a turn begins.

    >>> import riskkit as rk
    >>> rk.new_game("classic", seed=1, max_rounds=1).run(Planner()).outcome  # it has no plan at all
    'undecided'
    """

    plan: Callable[[View, Random], Advice] | None = None
    prompts: Collection[str] | None = None  # None for all
    value: Callable[[Any, int], float] | None = None
    closing: tuple[type[Move], ...] = ()
    styles: Mapping[str, Callable[[View, Random], Advice]] = field(default_factory=dict, hash=False)
    features: Callable[[Any, int], Mapping[str, float]] | None = None

    def advise(self, view: View, rng: Random) -> Advice:
        """The move and its reason, which the table shows as a hint."""
        prompt = view.prompt
        assert isinstance(prompt, Decision)
        if prompt.kind in (REROLL, DEFENSE_DICE):
            return Advice(prompt.usual(), "No other choice does better with these dice.")
        if self.plan and view.setup.variant.shipped:
            return self.plan(view, rng)
        actions = view.actions()
        for action in actions:
            if (move := action.suggest()) is not None and is_legal(prompt, move):
                return Advice(move, f"The rule of {action.rule} suggests it.")
        if self.plan and (self.prompts is None or prompt.kind in self.prompts):
            advice = self.plan(view, rng)
            if is_legal(prompt, advice.move):
                last = advice.move.ends or isinstance(advice.move, self.closing)
                if not last and any(kind.ends for kind in prompt.kinds()):
                    return advice
                new = [action for action in actions if not is_shipped(action.move)]
                return self._best(view, new, rng, 0) or advice
            for form in prompt.moves(type(advice.move)).forms:
                if form.suggested.path == advice.move.path:
                    return Advice(form.suggested, advice.reason)
        ending = [move for kind in prompt.kinds() if kind.ends for move in prompt.moves(kind)]
        tried = self._best(view, [each for each in actions if not each.move.ends], rng, 0 if ending else -inf)
        return tried or Advice(ending[0] if ending else prompt.usual(), "No other move was seen to gain.")

    def _best(self, view: View, actions: list[Action[Any, Any]], rng: Random, least: float) -> Advice | None:
        """The move that gains the most in a few tries, if that is more than `least`."""
        if not actions:
            return None
        rules, seat = view.rules.copy(), actions[0].seat
        rules.redraw(seat, rng)
        now, best = self._worth(rules, seat), None
        for action in (each.on(rules) for each in rng.sample(actions, len(actions))):
            forms = MoveList(action.listed()).forms
            for form in rng.sample(forms, min(len(forms), MOVES_TRIED)):
                ends = [action.sample(form.suggested, rng)]
                ends += [action.sample(form.suggested, rng) for _ in range(ROLLS_TRIED * bool(ends[0].rolls))]
                if (gain := fmean(self._worth(end, seat) for end in ends) - now) > least:
                    least, best = gain, form.suggested
        return best and Advice(
            best, "Of the moves that were tried on a copy of the game, it gained the most."
        )

    def _worth(self, rules: Rules[Any, Any], seat: int) -> float:
        if rules.result:
            return WIN if seat in rules.result.winners else -WIN
        return self.value(rules, seat) if self.value else rules.worth(seat)

    def __call__(self, view: View, rng: Random) -> Move:
        return self.advise(view, rng).move


def is_legal(prompt: Prompt, move: Move) -> bool:
    try:
        prompt.check(move)
    except IllegalMove:
        return False
    return True


# Bots for every game that play on samples of it. The coach adds its expert.
SEARCHING: dict[str, Bot] = {}


def only_glances(bot: Bot) -> bool:
    """Whether a bot is a shipped game's own. Those change nothing, and need no samples of the game."""
    code = (bot.plan or bot) if type(bot) is Planner else bot
    code = code.func if type(code) is partial else code
    return str(getattr(code, "__module__", "")).startswith(("riskkit.engine.", "riskkit.variants."))


def bots_of(variant: Variant) -> dict[str, Bot]:
    """The bots that a game knows by name."""
    own = variant.bots or {"planner": Planner()}
    return {**own, "random": random_bot, **{name: own.get(name, bot) for name, bot in SEARCHING.items()}}


def styles_of(variant: Variant) -> dict[str, Planner]:
    """The planner in each of its styles, by their names as bots."""
    planner = variant.bots.get("planner")
    if not isinstance(planner, Planner):
        return {}
    return {f"planner/{name}": replace(planner, plan=plan) for name, plan in planner.styles.items()}


def bot_name(variant: Variant, name: object) -> str:
    """A bot's or a style's name, as the game spells it."""
    return match_name(f"{variant.title} bot", name, [*bots_of(variant), *styles_of(variant)])


def find_bot(variant: Variant, bot: str | Bot) -> Bot:
    """The bot that a name or a function stands for."""
    if callable(bot):
        return bot
    known = bots_of(variant)
    if isinstance(bot, str) and bot in known:
        return known[bot]
    name = bot_name(variant, bot)
    return known.get(name) or styles_of(variant)[name]


def quick_choice(rng: Random, items: Sequence[T]) -> T:
    """`rng.choice` for a bot that seldom draws twice in a decision: it spares a `BotRandom` its seeding."""
    if not isinstance(rng, BotRandom) or rng._key is None:
        return rng.choice(items)
    rng._key += (len(items),)
    return items[int.from_bytes(blake2s(repr(rng._key).encode(), digest_size=8).digest()) % len(items)]


class BotRandom(Random):
    """A generator with a fresh seed for each decision, so that a replay need not rerun the bots.

    Seeding costs more than most decisions do, so it waits for the first use.
    """

    _key: tuple[int, ...] | None = None  # it holds the game's seed, which is not for bots

    def restart(self, key: tuple[int, ...]) -> None:
        """Begin a decision. `gauss` makes its numbers in pairs, and the spare must not carry over."""
        self._key, self.gauss_next = key, None

    def _catch_up(self) -> None:
        if self._key is not None:
            key, self._key = self._key, None
            self.seed(f"bot {key}")

    def seed(self, a: Any = None, version: int = 2) -> None:
        self._key = None
        super().seed(a, version)

    def random(self) -> float:
        self._catch_up()
        return super().random()

    def getrandbits(self, k: int, /) -> int:
        self._catch_up()
        return super().getrandbits(k)

    def getstate(self) -> tuple[Any, ...]:
        self._catch_up()
        return super().getstate()
