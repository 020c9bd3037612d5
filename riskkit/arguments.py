"""Checks of what users type, shared by every layer."""

import difflib
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any


def whole(name: str, value: object, low: int = 0, high: int | None = None) -> int:
    """`value` as a plain int, or a ValueError that says what `name` may be."""
    if type(value) is int or (isinstance(value, Integral) and not isinstance(value, bool)):
        number = int(value)
        if number >= low and (high is None or number <= high):
            return number
    allowed = f"{low:,} or more" if high is None else f"from {low:,} to {high:,}"
    raise ValueError(f"{name} must be a whole number, {allowed}; got {value!r}.")


def positive(name: str, value: object, high: float) -> float:
    """`value` as a float above 0, or a ValueError that says what `name` may be."""
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 < float(value) <= high:
        raise ValueError(f"{name} must be a number above 0, and at most {high:,}; got {value!r}.")
    return float(value)


def plain(value: Any) -> Any:
    """A NumPy or pandas number, array or column as Python's own; anything else as it is."""
    return value.tolist() if hasattr(value, "tolist") else value


def folded(name: str) -> str:
    """A name without its letter case and stray spaces."""
    return " ".join(name.split()).casefold()


def suggestion(name: str, known: Iterable[str]) -> str:
    """A sentence to add to an error if `name` nearly spells a known one, or else nothing."""
    spellings = {folded(each): each for each in known}
    near = difflib.get_close_matches(folded(name), spellings, n=1)
    return f" Did you mean {spellings[near[0]]!r}?" if near else ""


def match_name(what: str, name: object, known: Iterable[str]) -> str:
    """The known name that `name` spells in any letter case, with _ for a space. A near miss gets a hint."""
    spellings = {folded(each): each for each in known}
    typed = folded(name) if isinstance(name, str) else ""
    if typed in spellings:
        return spellings[typed]
    spaced = {folded(spelling.replace("_", " ")): each for spelling, each in spellings.items()}
    if found := spaced.get(folded(typed.replace("_", " "))):
        return found
    message = f"There is no {what} {name!r}.{suggestion(typed, spellings.values())}"
    if spellings:
        names = list(spellings.values())
        message += f" Choose from: {', '.join(names[:24])}{', ...' if len(names) > 24 else '.'}"
    raise ValueError(message)
