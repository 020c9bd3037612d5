"""The shape of every action that a normal player can take, or be forced to."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Generic, NoReturn, TypeVar

from riskkit.engine import Fact, Form, IllegalMove, Move, Steps
from riskkit.odds.display import plural
from riskkit.variants.blitzkrieg.position import Progress
from riskkit.variants.blitzkrieg.realm import Realm

M = TypeVar("M", bound=Move)


def passes(check: Callable[[M], object], move: M) -> bool:
    """Whether a check lets a move through."""
    try:
        check(move)
    except IllegalMove:
        return False
    return True


class Deed(ABC, Generic[M]):
    """One kind of action for one player: which are open, at what price, and what they do."""

    kind: type[M]
    rule: ClassVar[str]

    def __init__(self, realm: Realm, seat: int, progress: Progress) -> None:
        self.realm, self.seat, self.progress = realm, seat, progress
        self.position, self.options = realm.position, realm.options

    def in_use(self) -> bool:
        """Whether this game has the action at all."""
        return True

    @abstractmethod
    def price(self, move: M) -> int:
        """What a move costs, or IllegalMove if no money could buy it."""

    @abstractmethod
    def perform(self, move: M) -> Steps[None]:
        """Carry out a legal move that has been paid for."""

    def candidates(self) -> Iterable[M]:
        """Moves that may be legal."""
        return ()

    def forms(self) -> Iterable[Form[M]]:
        """The legal moves."""
        return (Form(move) for move in self.candidates() if passes(self.check, move))

    def outlook(self, move: M) -> list[Fact]:
        """What to expect of a legal move."""
        return []

    def check(self, move: M) -> None:
        if (price := self.price(move)) > self.bank:
            self.refuse(f"That costs {plural(price, 'resource')}, and {self.name} has {self.bank}.")

    def carry_out(self, move: M) -> Steps[None]:
        self.position.bank[self.seat] -= self.price(move)
        self.progress.invaded, self.progress.cleared = None, []
        yield from self.perform(move)

    def facts(self, move: M) -> list[Fact]:
        price = self.price(move)
        words = f"{plural(price, 'resource')}, leaving {self.bank - price}" if price else "free"
        return [Fact("Price", words), *self.outlook(move)]

    @property
    def bank(self) -> int:
        return self.position.bank[self.seat]

    @property
    def name(self) -> str:
        return self.realm.names[self.seat]

    def refuse(self, reason: str, rule: str = "") -> NoReturn:
        raise IllegalMove(rule or self.rule, reason)

    def require_existing(self, territory: str) -> None:
        if territory in self.position.devastated:
            self.refuse(f"{territory} is devastated, and does not exist.", "devastation")

    def require_own(self, territory: str) -> None:
        self.require_existing(territory)
        if self.position.owner[territory] != self.seat:
            self.refuse(f"{self.name} does not own {territory}.")

    def require_troops(self, territory: str) -> None:
        if not self.realm.army(self.seat, territory).size:
            self.refuse(f"{self.name} has no troops in {territory}.")

    def opponent(self, named: int | None, present: list[int], what: str) -> int:
        """The player whom a move names, or the only one whom it could mean."""
        if not present:
            self.refuse(f"There is no {what}.")
        if named is None and len(present) == 1:
            return present[0]
        if named is None or named not in present:
            self.refuse(f"Say whose {what} you mean: player must be one of the seats {present}.")
        return named

    def note(self, text: str, **data: Any) -> None:
        self.realm.note(self.rule, text, kind=self.kind.kind, who=self.seat, **data)
