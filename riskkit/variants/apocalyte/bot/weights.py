"""What the planner cares about, and how much. Worth is counted in armies."""

from dataclasses import dataclass


@dataclass(frozen=True, eq=False)
class Weights:
    """The defaults are the planner's own, found by playing seeded games."""

    # A fight.
    kill: float = 4.0  # the least that one of the horde is worth
    clearing: float = 2.5  # ridding a territory of the horde
    mothership: float = 25.0  # and more, if the mothership is there
    patience: float = 0.96  # a result one round of dice later is worth this much less
    attacking_share: float = 0.6  # of the rounds: players attack first, and several may
    teamwork: float = 0.0  # the share that each further player adds to a winning fight
    pinning: float = 0.0  # keeping a stack of the horde from moving or growing
    supply_risk: float = 0.0  # each supply that may fall to the horde
    daring: float = 1.0  # scales what an optional round of attack gains
    barring: float = 0.0  # a quarantine that holds, beyond the losses that it saves

    # The cure.
    cure_part: float = 60.0
    lab_life: float = 2.0  # the armies for each of the infected at which a lab is half as good as it can be
    exposure: float = 0.3  # the cost of each of a lab's first armies

    # Supplies that are wanted somewhere.
    haul_step: float = 8.0  # bringing one a border nearer
    near_first: float = 0.0  # the share of that which is lost for each border still to go
    blocked: float = 0.0  # and the loss for each of the horde where it stops
    courier: float = 6.0  # armies where supplies wait for them
    escort: float = 0.0  # an army for each such supply, and for each of the horde beside it
    rioter: float = 0.5  # in place of `kill`
    spare_supplies: int = 1  # for the missile, since a meteorite may take some on the way

    # A stack that is free to move.
    per_step: float = 0.36  # a prospect one border farther off is worth this much less
    allies: float = 0.05  # stacks in one territory share its supplies, so all but the best count for less
    caution: float = 1.0  # scales what the horde's next moves may do to it
    drift: float = 0.05  # each army near the horde
    stocked: float = 0.0  # and more, if it has two supplies
    rush: float = 0.0  # and more, if it is near the mothership
    drift_step: float = 0.36  # like `per_step`, for those three
    gathering: float = 0.0  # the cost of idle armies, which is least when they stand together
    fine_splits: bool = False  # whether to try more ways to split it
    # The most that it is expected to add to a front, over the root of its size. Places where even that would
    # not beat the best move so far are passed over. None weighs them all.
    hope: float | None = None

    # The starting armies, which go where the sum of these weights is highest.
    starting_stack: int | None = None  # the most for one territory, while others have room
    central: float = 1.0  # for each border nearer to the rest of the board, on average
    stacking: float = 0.0  # for each army that is there already
    together: float = 0.0  # for each neighbor with a stack of one's own
    allied: float = 0.0  # for each neighbor with an ally's stack
    links: float = 0.0  # for each neighbor of one's own
    borders: float = 0.0  # for each neighbor


PLAIN = Weights(hope=12)
