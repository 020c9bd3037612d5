"""An integer program with named variables, solved by SciPy."""

from collections.abc import Hashable, Mapping
from math import inf

SECONDS = 30


class Program:
    def __init__(self) -> None:
        self.columns: dict[Hashable, tuple[float, float, bool]] = {}
        self.rows: list[tuple[Mapping[Hashable, float], float, float]] = []

    def variable(self, name: Hashable, price: float, most: float, whole: bool = True) -> None:
        """Add an unknown from 0 to `most`, each unit of which costs `price`."""
        self.columns[name] = price, most, whole

    def require(self, terms: Mapping[Hashable, float], low: float = -inf, high: float = inf) -> None:
        """Keep a weighted sum of unknowns within limits."""
        self.rows.append((terms, low, high))

    def minimize(self) -> dict[Hashable, int]:
        """The values that cost least, rounded."""
        from scipy.optimize import Bounds, LinearConstraint, milp
        from scipy.sparse import dok_array

        column = {name: number for number, name in enumerate(self.columns)}
        matrix = dok_array((len(self.rows), len(column)))
        for row, (terms, _, _) in enumerate(self.rows):
            for name, weight in terms.items():
                matrix[row, column[name]] = weight
        prices, tops, whole = zip(*self.columns.values(), strict=True)
        _, lows, highs = zip(*self.rows, strict=True)
        found = milp(
            prices,
            integrality=whole,
            bounds=Bounds(0, tops),
            constraints=LinearConstraint(matrix.tocsr(), lows, highs),
            options={"time_limit": SECONDS, "mip_rel_gap": 0},
        )
        if not found.success or found.x is None:
            raise ValueError(
                f"No plan was proved cheapest within {SECONDS} seconds. Ask for fewer territories."
            )
        return {name: round(value) for name, value in zip(column, found.x, strict=True)}
