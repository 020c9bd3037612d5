"""What the calculators share: checked arguments, and results that draw themselves."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from fractions import Fraction

from riskkit.arguments import whole
from riskkit.odds import Probability, display
from riskkit.variants.apocalypse.options import ApocalypseOptions

WRITTEN = ApocalypseOptions()
MOST_ARMIES = 1000


def armies_in(name: str, value: object) -> int:
    return whole(name, value, 0, MOST_ARMIES)


def supplied(supplies: int) -> str:
    return display.plural(supplies, "supply", "supplies")


@dataclass(frozen=True, repr=False)
class Result(ABC):
    _title: str

    @abstractmethod
    def _rows(self) -> list[tuple[str, Probability | str]]:
        """Labeled chances, and figures that are already in words."""

    def _note(self) -> str:
        return ""

    def __repr__(self) -> str:
        label, value = self._rows()[0]
        return f"<{self._title}. {label}: {value if isinstance(value, str) else display.percent(value)}>"

    def _repr_html_(self) -> str:
        rows = [
            (label, value, "")
            if isinstance(value, str)
            else (label, display.bar(value), display.chance(value))
            for label, value in self._rows()
        ]
        return display.table(self._title, rows, note=self._note())


def face_or_more(need: int) -> Fraction:
    """The chance that one die shows at least this."""
    return Fraction(sum(face >= need for face in range(1, 7)), 6)
