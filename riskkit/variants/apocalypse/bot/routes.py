"""Ways across the board, for armies that can only pass through their allies' territories."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from heapq import heappop, heappush
from typing import TypeAlias

from riskkit.board import Board
from riskkit.kit import Exits, distances_from
from riskkit.kit.paths import entrances_of

Distances: TypeAlias = Mapping[str, int]
Names: TypeAlias = tuple[str, ...]
FAR = 999
REMEMBERED = 128


class Roads:
    """The open borders of a board."""

    def __init__(self, exits: Exits, entrances: Exits) -> None:
        self.exits, self.entrances = exits, entrances
        self._steps: dict[Names, Distances] = {}

    def steps_to(self, goals: Names) -> Distances:
        """The fewest steps to any of the goals."""
        if (steps := self._steps.get(goals)) is None:
            if len(self._steps) >= REMEMBERED:
                self._steps.clear()
            steps = self._steps[goals] = distances_from(self.entrances, goals)
        return steps

    def without(self, borders: Iterable[tuple[str, str]]) -> "Roads":
        """These roads, less some ways from a source to a target."""
        exits, entrances = dict(self.exits), dict(self.entrances)
        for source, target in borders:
            exits[source] = [name for name in exits[source] if name != target]
            entrances[target] = [name for name in entrances[target] if name != source]
        return Roads(exits, entrances)

    def first_leg(
        self,
        source: str,
        steps: Distances,
        near: int,
        may_stay: Callable[[str], bool | None],
        moves: int,
        moves_now: int,
    ) -> list[str]:
        """The territories up to the first stop of a shortest route to within `near` steps of the goal.

        `may_stay` is False where the armies can only pass through, and None where they keep out. A leg
        from stop to stop takes at most `moves`, and the first at most `moves_now`. If the goal cannot be
        reached, the route ends at the nearest stop, and is empty if that is no nearer than `source`.
        This is an A* search.
        """
        nearest, best = steps.get(source, FAR), list[str]()
        waiting = [(nearest, nearest, source, moves_now, best, False)]
        seen = {source: moves_now}  # the most moves with which a territory was reached
        stops = {source: may_stay(source) if moves_now < moves and source in steps else None}
        while waiting:
            bound, ahead, here, left, leg, stopped = heappop(waiting)
            if stopped and left == moves and ahead < nearest:
                nearest, best = ahead, leg
                if ahead <= near:
                    break
            for there in self.exits[here]:
                if there not in seen:
                    seen[there], stops[there] = 0, may_stay(there) if there in steps else None
                if (stays := stops[there]) is not None:
                    after = moves if stays else left - 1
                    if after > seen[there]:
                        seen[there], to_go = after, steps[there]
                        onward = leg if stopped else [*leg, there]
                        heappush(
                            waiting,
                            (bound - ahead + 1 + to_go, to_go, there, after, onward, stopped or stays),
                        )
        return best


@lru_cache(maxsize=128)
def roads(board: Board, banned: Names, walls: tuple[tuple[str, str], ...]) -> Roads:
    """The roads that enter no banned territory and cross no wall."""
    if walls:  # mostly one has just been added
        earlier = walls[:-1] if len(walls) < REMEMBERED else ()
        new = walls[len(earlier) :]
        return roads(board, banned, earlier).without([*new, *(wall[::-1] for wall in new)])
    if banned:
        whole = roads(board, (), ())
        return whole.without((source, name) for name in banned for source in whole.entrances[name])
    near = board.neighbors
    return Roads(dict(near), entrances_of(near))
