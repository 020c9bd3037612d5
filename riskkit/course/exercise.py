"""What a self-check knows about one exercise."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Exercise:
    """`solve` computes the answer, and `slips` the answers of known mistakes, each under its diagnosis.

    With `cases`, the answer is a function, which is called with each of those arguments. So are the others.
    """

    solve: Callable[..., Any]
    hint: str
    slips: Mapping[str, Callable[..., Any]] = field(default_factory=dict)
    cases: Sequence[tuple[Any, ...]] = ()
