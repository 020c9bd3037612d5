"""Devastation as a whole: its set-ups, its turn, what binds the players, and who wins how many points."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

from riskkit.engine import Choice, IllegalMove, Setup
from riskkit.engine.words import listed
from riskkit.kit import SET_UP, Steps, Turn, distances_from, distances_to, draft
from riskkit.kit.territories import ELIMINATION, VICTORY, bordering
from riskkit.odds.display import plural
from riskkit.variants.classic.missions import MISSIONS, MissionRules
from riskkit.variants.devastation.sectors import sectors
from riskkit.variants.devastation.state import Alliance, DevastationOptions, DevastationState, DevastationTurn

ALLIANCES, CONSULTATION, BREAKUPS, PACTS = "alliances", "consultation", "break-ups", "pacts"
CONCESSION, WASTELANDS = "concession", "wastelands"


def _without(alliance: Alliance, seat: int) -> Alliance:
    return Alliance([member for member in alliance.members if member != seat], alliance.consultation)


class DevastationRules(MissionRules[DevastationState, DevastationOptions]):
    secret_fields = ("missions", "alliances", "breakups")
    State, Options, Progress = DevastationState, DevastationOptions, DevastationTurn
    open_phases = "claim", "place", "attack", "fortified"
    fortifies_along_paths = True
    has_secrets = True
    asks_first = True  # a pause for a break-up in a given position would show it to outsiders

    @classmethod
    def blank(cls, setup: Setup) -> DevastationState:
        assert isinstance(setup.options, DevastationOptions)
        players = len(setup.players)
        if setup.options.setup == "sectors" and players != (needed := len(sectors(setup.board))):
            raise ValueError(f'setup="sectors" is for {needed} players, not {players}.')
        return super().blank(setup)

    def set_up(self) -> Steps[None]:
        yield from super().set_up()
        first = self.position.order[0]
        assert first is not None
        self.announce_breakups(first)  # left to the turn, it would make a pause that outsiders could see

    def share_out(self, order: list[int]) -> Steps[dict[int, int]]:
        yield from self.deal_missions(order)
        if self.options.setup == "drafted":
            yield from draft(self, self.board.territories, order, self.take)
            return dict.fromkeys(order, self.options.starting_armies)
        world = sectors(self.board)
        drawn = yield from self.draw_several(world, len(order), SET_UP, "Draw the next player's sector.")
        for seat, sector in zip(order, drawn, strict=True):
            for name in world[sector]:
                self.take(seat, name)
            self.note(SET_UP, "{who:name} draws {sector}.", kind="sector", who=seat, sector=sector)
        armies = dict(zip(world, self.options.sector_armies, strict=True))
        return {seat: armies[sector] for seat, sector in zip(order, drawn, strict=True)}

    def turn(self) -> Steps[None]:
        self.announce_breakups(self.turn_order()[0])  # those that a given position holds
        return super().turn()

    def nukes_for_sale(self, turn: Turn) -> int:
        """How many of the armies that are left to place may be taken as nukes."""
        assert isinstance(turn, DevastationTurn)
        return min(turn.income * self.options.nuke_percent // 100 - turn.nukes_bought, turn.left)

    def question(self, phase: str, turn: Turn) -> str:
        if phase != "place":
            return super().question(phase, turn)
        nukes = self.options.nuclear and self.nukes_for_sale(turn)
        return "{who:name}, place {left:army/armies}." + f" Up to {nukes} may be nukes." * bool(nukes)

    def offers(self, player: int) -> Sequence[Choice]:
        return super().offers(player) if self.in_play(player) or not self.position.round else ()

    def eliminate(self, turn: Turn, loser: int, by: int) -> Steps[None]:
        """Their agreements lapse."""
        self.set_alliances([_without(each, loser) for each in self.position.alliances])
        self.position.pacts = [pact for pact in self.position.pacts if loser not in pact.players]
        return super().eliminate(turn, loser, by)

    def end_turn(self, turn: Turn) -> Steps[None]:
        """Play passes each seat up to the next player's, empty seats too."""
        self.count_down_pacts(turn.seat)
        for seat in [*self.turn_order()[1:], turn.seat]:
            yield from self.count_down_wastelands(seat)
            if self.in_play(seat):
                self.announce_breakups(seat)
                return

    # Alliances and pacts.

    def barrier(self, seat: int, source: str, target: str) -> IllegalMove | None:
        position = self.position
        if target in position.wastelands:
            return IllegalMove(WASTELANDS, f"{target} is a wasteland, which no army may enter.")
        if position.pacts and position.pact_on(seat, source, target):
            return IllegalMove(PACTS, f"A non-aggression pact closes the {source}–{target} border.")
        return self.alliance_barrier(seat, target) if position.alliances else None

    def alliance_barrier(self, seat: int, target: str) -> IllegalMove | None:
        if (holder := self.position.owner[target]) in self.position.allies_of(seat):
            return IllegalMove(ALLIANCES, f"{target} belongs to {self.name_of(holder)}, an ally.")
        return None

    def plays_with(self, seat: int) -> bool:
        return super().plays_with(seat) or self.position.player in self.position.allies_of(seat)

    def consult(self, parties: Sequence[int], what: str) -> None:
        """Give the notice that the parties to a new agreement owe their allies."""
        for alliance in self.position.alliances:
            inside = [seat for seat in parties if seat in alliance.members]
            outside = [seat for seat in parties if seat not in alliance.members]
            if alliance.consultation and inside and outside:
                text = "Notice to allies from {inside:names}: {what} with {outside:names} is to be signed."
                notice: dict[str, Any] = {"inside": inside, "outside": outside, "what": what}
                self.note(CONSULTATION, text, kind="consultation", only=tuple(alliance.members), **notice)

    def announce_breakups(self, victim: int) -> None:
        """End the ties that were to end as this player's turn begins. The rest of an alliance stands."""
        position = self.position
        for pair in [{each.by, victim} for each in position.breakups if each.ally == victim]:
            shared = [each for each in position.alliances if pair <= set(each.members)]
            halves = [_without(each, seat) for each in shared for seat in sorted(pair)]
            self.set_alliances([*(each for each in position.alliances if each not in shared), *halves])
            for told in (tuple(each.members) for each in shared):  # apart, since an audience names members
                text = "As {ally:name}'s turn begins, {who:name} announces the end of their alliance."
                text += " Both stay allied with {rest:names}." * bool(rest := sorted(set(told) - pair))
                terms: dict[str, Any] = {"who": min(pair - {victim}), "ally": victim, "rest": rest}
                self.note(BREAKUPS, text, kind="breakup", only=told, **terms)
            self.check_victory()

    def set_alliances(self, alliances: list[Alliance]) -> None:
        """Keep one of each alliance that still has two members, and the break-ups that still have a tie."""
        position = self.position
        kept: dict[frozenset[int], Alliance] = {}
        for each in alliances:  # in their order, or an outsider would see their own papers shuffled
            if len(members := frozenset(each.members)) > 1 and (each.consultation or members not in kept):
                kept[members] = each
        position.alliances = list(kept.values())
        position.breakups = [each for each in position.breakups if each.ally in position.allies_of(each.by)]

    def count_down_pacts(self, seat: int) -> None:
        """A player's turn is over."""
        for pact in list(self.position.pacts):
            if seat in pact.players and pact.signed != self.position.turn:
                first, second = (
                    max(left - (party == seat), 0)
                    for party, left in zip(pact.players, pact.turns, strict=True)
                )
                pact.turns = first, second
                if not first and not second:
                    self.position.pacts.remove(pact)
                    text = "The pact on the {source}–{target} border ends."
                    self.note(PACTS, text, kind="pact end", source=pact.border[0], target=pact.border[1])

    # Concessions and wastelands.

    def heirs(self, territory: str, conceder: int) -> list[int]:
        """The other players with the most territories beside this one."""
        holders = (self.position.owner[name] for name in bordering(self.board)[territory])
        counts = Counter(seat for seat in holders if seat is not None and seat != conceder)
        return sorted(seat for seat, count in counts.items() if count == max(counts.values()))

    def senders(self, seat: int, territory: str) -> list[str]:
        """A player's territories that have an army to spare and a path of their own to this one."""
        exits = self.own_exits(seat)
        gates = (name for name in exits if territory in self.board.neighbors[name])
        return [name for name in distances_to(exits, gates) if self.position.armies[name] > 1]

    def occupy(self, seat: int, territory: str) -> Steps[None]:
        text = "{who:name}, choose the armies that move into {territory}."
        choices = self.actions_at("occupy", seat, territory=territory)
        return self.ask("occupy", seat, CONCESSION, text, *choices, who=seat, territory=territory)

    def force_concession(self, territory: str, conceder: int) -> Steps[None]:
        """An empty territory goes to whoever borders it most, who is not asked."""
        heirs = self.heirs(territory, conceder)
        text = "{heirs} border {territory} equally."
        tie: dict[str, Any] = {"territory": territory, "heirs": listed(self.names[heir] for heir in heirs)}
        if len(heirs) > 1 and self.in_play(conceder):
            text += " {who:name}, who gets it?"
            choices = self.actions_at("hand_over", conceder, heirs=heirs)
            move = yield from self.ask("hand_over", conceder, CONCESSION, text, *choices, who=conceder, **tie)
            heirs = [move.to]
        elif heirs:
            heirs = [(yield from self.draw(heirs, CONCESSION, text + " Draw one of them.", **tie))]
        if heirs and self.senders(heirs[0], territory):
            yield from self.occupy(heirs[0], territory)
            self.check_victory()
        else:
            text = "Nobody moves into {territory}, which stays empty until it is entered."
            self.note(CONCESSION, text, territory=territory)

    def silos(self, seat: int) -> list[str]:
        """A player's territories that hold nukes."""
        owner = self.position.owner
        return [name for name, count in self.position.nukes.items() if count and owner[name] == seat]

    def interceptors(self, launcher: int, target: str) -> dict[int, list[str]]:
        """Who could intercept, and from where: the target's holder first, then in the order of play."""
        position, found = self.position, dict[int, list[str]]()
        for name in (target, *bordering(self.board)[target]):
            if position.nukes[name] and (seat := position.owner[name]) is not None and seat != launcher:
                found.setdefault(seat, []).append(name)
        order = sorted(
            found, key=lambda seat: (seat != position.owner[target], self.turn_order().index(seat))
        )
        return {seat: found[seat] for seat in order}

    def count_down_wastelands(self, launcher: int) -> Steps[None]:
        """Play has come around to a seat, so each wasteland of its making loses a coin."""
        for name, wasteland in list(self.position.wastelands.items()):
            if wasteland.launcher != launcher:
                continue
            wasteland.coins -= 1
            if wasteland.coins:
                text = "The wasteland of {territory} has {coins:coin/coins} left."
                self.note(WASTELANDS, text, territory=name, coins=wasteland.coins)
            else:
                del self.position.wastelands[name]
                self.note(
                    WASTELANDS, "{territory} is no longer a wasteland.", kind="recovery", territory=name
                )
                yield from self.force_concession(name, wasteland.former_owner)

    # Winning.

    def may_dominate(self, allies: int) -> bool:
        """Whether so many allies win by being the only survivors."""
        return allies < len(self.seats) or not self.options.allied_win_needs_elimination

    def check_victory(self) -> None:
        position, survivors = self.position, self.survivors()
        if done := self.accomplished():
            ties = {str(seat): list(map(str, position.allies_of(seat))) for seat in survivors}
            for seat in done:
                side = sorted(map(int, distances_from(ties, [str(seat)])))
                if set(side) <= set(done):
                    self.win(side, by_mission=True)
        united = any(set(survivors) <= set(each.members) for each in position.alliances)
        if len(survivors) == 1 or (united and self.may_dominate(len(survivors))):
            self.win(survivors, by_mission=False)

    def win(self, winners: list[int], by_mission: bool) -> NoReturn:
        points, alone = self.options.points_each(len(winners), by_mission), len(winners) == 1
        self.position.points = [points * (seat in winners) for seat in self.seats]
        if by_mission:
            deed = (
                "completes the mission to {missions}" if alone else "complete their missions, to {missions}"
            )
        else:
            deed = "dominates the world" if alone else "dominate the world as allies"
        text = f"{{winners:names}} {deed}: {{points:point/points}}{'' if alone else ' each'}."
        missions = listed(self.mission_text(seat) for seat in winners) if by_mission else ""
        rule = MISSIONS if by_mission else VICTORY
        self.finish("won", winners, rule, text, winners=winners, points=points, missions=missions)

    # Secrets, and positions from outside.

    def conceal(self, player: int | None) -> None:
        """A sampled game assumes that the alliances a player does not know of do not exist."""
        super().conceal(player)
        position = self.position
        position.alliances = [each for each in position.alliances if player in each.members]
        position.breakups = [each for each in position.breakups if each.by == player]

    @property
    def position_labels(self) -> dict[str, str]:
        nuclear = {"nukes": "Nukes" * self.options.nuclear, "wastelands": "Wasteland" * self.options.nuclear}
        ties = {"alliances": "Alliance", "members": "Member", "pacts": "Pact", "breakups": "Breakup"}
        return super().position_labels | nuclear | ties | {"points": "", "signed": ""}

    def validate(self) -> None:
        super().validate()
        position, survivors = self.position, set(self.survivors())
        if not self.options.nuclear and (position.wastelands or any(position.nukes.values())):
            raise ValueError("The position holds nukes or wastelands, which need the option nuclear=True.")
        if any(position.points):
            raise ValueError("position.points must be all 0: points are scored when a game ends.")
        for name in position.wastelands:
            if position.armies[name]:
                raise ValueError(f"{name} is a wasteland, so it can have no owner and no armies.")
        for parties in [*(each.members for each in position.alliances), *(p.players for p in position.pacts)]:
            if len(parties) < 2 or len(survivors.intersection(parties)) < len(parties):
                names = listed(self.names[seat] for seat in parties) or "nobody"
                raise ValueError(
                    f"An alliance or pact needs two or more players who hold territory; got {names}."
                )
        for pact in position.pacts:
            if pact.border[1] not in bordering(self.board)[pact.border[0]] or not any(pact.turns):
                raise ValueError(f"The pact on {listed(pact.border)} needs a real border, and a turn to run.")
        for breakup in position.breakups:
            if breakup.ally not in position.allies_of(breakup.by) or position.breakups.count(breakup) > 1:
                by, ally = self.names[breakup.by], self.names[breakup.ally]
                raise ValueError(f"position.breakups: {by} has no such tie with {ally} to end.")

    # The rules that are no action.

    @property
    def sharing(self) -> str:
        options = self.options
        if options.setup == "drafted":
            armies = plural(options.starting_armies, "army", "armies")
            return f"Each player has {armies}, and spends one on each territory claimed."
        forces = zip(sectors(self.board), options.sector_armies, strict=True)
        choices = listed(f"{name} with {plural(count, 'army', 'armies')}" for name, count in forces)
        return f"Each player draws a sector, and puts one army in each of its territories: {choices}."

    @property
    def rulebook(self) -> Mapping[str, str]:
        options, book = self.options, dict(super().rulebook)
        del book[ELIMINATION], book[VICTORY]  # to keep them last
        book[SET_UP] += " There are no cards."
        book[CONSULTATION] = (
            "In an alliance with consultation, the others are told before a member signs anything with an "
            "outsider. They cannot forbid it."
        )
        if options.nuclear:
            closed = plural(options.wasteland_rounds, "round")
            book[WASTELANDS] = (
                f"A territory whose last army is nuked is closed for {closed}. It is then conceded to the "
                "player who borders it most, which is never its former holder."
            )
        book[ELIMINATION] = "A player with no territory is out, and their alliances and pacts lapse."
        if options.missions:
            alone, allied = (plural(points, "point") for points in options.mission_points)
            book[MISSIONS] = (
                f"A complete secret mission scores {alone} if you have no allies. Allies win together, for "
                f"{allied} each, once all their missions are complete. {self.mission_rule}"
            )
        one, two, three, more = options.domination_points
        book[VICTORY] = (
            f"World domination scores {plural(one, 'point')} alone, {two} each for two allies, {three} "
            f"each for three, and {more} each for more. All the survivors must belong to one alliance"
            f"{', and some player must have been eliminated' * options.allied_win_needs_elimination}."
            + " A win by missions comes first."
            * options.missions
        )
        return book

    @property
    def summary(self) -> str:
        means = listed(["secret alliances", "pacts", "concessions", *["nukes"] * self.options.nuclear])
        mission = ", or complete your secret mission" * self.options.missions
        return (
            f"Dominate the world{mission}, alone or with allies. There are no cards, but there are {means}."
        )
