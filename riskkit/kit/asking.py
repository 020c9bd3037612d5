"""The moves and questions that any game may have."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from riskkit.engine import Choice, IllegalMove, Move, Rules, Steps
from riskkit.engine.prompts import kind_of


class EndTurn(Move):
    """Pass play on."""

    ends = True


class Accept(Move):
    """Say yes to a request or an offer."""


class Refuse(Move):
    """Say no to a request or an offer."""


END_TURN = EndTurn()
_ANSWERS = Accept(), Refuse()


def require(condition: object, rule: str, reason: str) -> None:
    """Refuse a move, with the rule and the reason, unless the condition holds."""
    if not condition:
        raise IllegalMove(rule, reason)


def phrases_for(choices: Iterable[Choice], **own: str) -> dict[str, str]:
    """A prompt's `phrases`: each kind of move in its `own` words, or else by its label.

    >>> phrases_for([Accept(), END_TURN], accept="sign")
    {'accept': 'sign', 'end_turn': 'end your turn'}
    """
    own.setdefault(EndTurn.kind, "end your turn")
    return {each.kind: own.get(each.kind) or _verb(each.label) for each in map(kind_of, choices)}


@lru_cache(maxsize=256)
def _verb(label: str) -> str:
    return (label[:1].lower() + label[1:]).replace("{", "{{").replace("}", "}}")


def yes_no(yes: str, no: str) -> dict[str, str]:
    """A prompt's `labels` for `Accept` and `Refuse`."""
    return {Accept.kind: yes, Refuse.kind: no}


def consents(
    rules: Rules[Any, Any],
    kind: str,
    seat: int,
    rule: str,
    text: str,
    /,
    *answers: Choice,
    labels: tuple[str, str] | None = None,
    routine_for: int | None = None,
    **details: Any,
) -> Steps[bool]:
    """Put a yes-or-no question to a player. `answers` are actions for `Accept` and `Refuse`, to show odds.

    `labels` are the words on their buttons, such as ("Quarantine", "Stay open"). `routine_for` is the seat
    that asks, if the player may allow all its requests of this kind at once, as an ally would.
    """
    if labels is not None:
        details["labels"] = yes_no(*labels)
    if routine_for is not None:
        details["routine_for"] = routine_for
    answers += _ANSWERS[len(answers) :]
    return isinstance((yield from rules.ask(kind, seat, rule, text, *answers, **details)), Accept)
