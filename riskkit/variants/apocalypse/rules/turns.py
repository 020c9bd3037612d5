"""The course of a game: the set-up, a turn, the war afterward, and the rules that are no action."""

from typing import Any

from riskkit.engine.moves import MoveList
from riskkit.kit import SET_UP, Steps, consents, distances_from, open_exits
from riskkit.kit.asking import phrases_for
from riskkit.kit.hordes import HORDE_MOVEMENT, WINNING
from riskkit.odds.display import plural
from riskkit.variants.apocalypse.actions.borders import RemoveBarricade
from riskkit.variants.apocalypse.actions.building import (
    Pass,
    PlacingHeadquarters,
    PlacingSupply,
    Reinforce,
    place_armies_in,
)
from riskkit.variants.apocalypse.rules.horde import Scenario, at_most, horde_attacks
from riskkit.variants.apocalypse.rules.world import (
    AFTERMATH,
    BUILDING,
    CARRYING,
    COMMANDEERING,
    ENGAGING,
    HORDE_COMBAT,
    MOVEMENT,
    OWNERSHIP,
    PASSING,
    World,
)
from riskkit.variants.apocalypse.state import Turn

# For 2, 3, 4 and 5 players.
STARTING_ARMIES, STARTING_SUPPLIES = (40, 30, 25, 20), (4, 3, 2, 2)
PHRASES = {
    "reinforce": "reinforce with {armies:army/armies}",
    "prepare": "prepare {supplies:supply/supplies}",
    "rebuild": "rebuild a headquarters",
    "march": "move ({moves} left)",
    "attack_within": "attack",
    "close_border": "close a border",
    "attack_barricade": "attack a barricade",
    "remove_barricade": "remove a barricade",
    "seek_cure_across": "seek the cure",
    "attack_mothership": "attack the mothership",
}


class ApocalypseRules(World):
    @property
    def starting_armies(self) -> int:
        return self.by_players(self.options.starting_armies, STARTING_ARMIES)

    @property
    def starting_supplies(self) -> int:
        return self.by_players(self.options.starting_supplies, STARTING_SUPPLIES)

    @property
    def position_labels(self) -> dict[str, str]:
        options = self.setup.variant.option_names
        cure, piles = "cure_parts" in options, "portal_supplies" in options or "missile_supplies" in options
        return super().position_labels | {
            "hosts": "",
            "barricades": "Barricade",
            "stockpiles": "Ready stockpile" * piles,
            "source": "From",
            "target": "To",
            "breaches": "Broken border",
            "shared_parts": "Shared cure parts" * cure,
            "secret_parts": "Secret cure parts" * cure,
            "secret_rolls": "Secret rolls for a part" * cure,
            "cured": "Seen with the cure" * cure,
            "post_apocalypse": "Fight on afterward",
            "prevented": "Apocalypse prevented",
        }

    def validate(self) -> None:
        super().validate()
        position = self.position
        if len(set(position.headquarters)) < len(position.headquarters):
            raise ValueError("position.headquarters names a territory twice.")
        for each in position.barricades:
            if each.target not in self.borders[each.source]:
                raise ValueError(f"position.barricades: {each.source} does not border {each.target}.")
            if position.barricade(each.source, each.target) is not each:
                raise ValueError(f"position.barricades closes {each.source} to {each.target} twice.")
        if position.hosts:
            raise ValueError("position.hosts must be empty: nobody passes through as a turn begins.")
        if position.prevented and any(position.horde.values()):
            raise ValueError("position.horde must be empty once the apocalypse is prevented.")
        self.scenario.validate(self)

    def turn_takers(self) -> list[int | None]:
        return [*self.seats] if self.position.prevented else super().turn_takers()

    def set_up(self) -> Steps[None]:
        position, options = self.position, self.options
        order = yield from self.share_out_board()
        for seat in order:
            armies = self.starting_armies - len(position.owned_by(seat))
            yield from place_armies_in(self, seat, max(armies, 0), SET_UP)
        for seat in order:
            cards = yield from self.draw_territories(options.starting_cards, position.owned_by(seat), SET_UP)
            yield from self.action(PlacingHeadquarters, seat, cards=cards).ask(self.most_headquarters)
            yield from self.action(PlacingSupply, seat, cards=cards).ask(self.starting_supplies)
        yield from self.reveal_scenario(order[0])
        if options.ask_post_apocalypse:
            text = "{who:name}, answer for the table: will you fight for the world after the apocalypse?"
            labels = "Fight on afterward", "Win together"
            war = yield from consents(
                self, "aftermath", order[0], AFTERMATH, text, labels=labels, who=order[0]
            )
            position.post_apocalypse = war
            self.note(AFTERMATH, f"The game will {'go on after' if war else 'end with'} the apocalypse.")
        yield from self.start_horde(self.scenario.start)

    def turn(self) -> Steps[None]:
        position, seat = self.position, self.position.player
        self.check_end()
        if not position.prevented:
            self.scenario.begin_turn(self)
        if seat is not None:
            turn = Turn()
            if isinstance(position.to_place, int):  # the build was chosen before the game was entered
                yield from place_armies_in(self, seat, position.to_place, BUILDING)
            else:
                yield from self.build(seat, turn)
            yield from self.main_turn(seat, turn)
        elif not position.prevented:
            yield from self.scenario.horde_turn(self) or ()
            self.check_end()
        position.breaches = [each for each in position.breaches if not position.full_turn_since(each.since)]
        if position.prevented and seat is not None:
            position.order = [each for each in position.order if each is not None]
            self._check_contact()

    def build(self, seat: int, turn: Turn) -> Steps[None]:
        """Any barricades may be removed, and then one move of the phase "build" ends it."""
        armies, actions = self.reinforcements(seat), self.actions_at("build", seat, turn=turn)
        choices = [Pass() if each.move is Reinforce and not armies else each for each in actions]
        text = "{who:name}, {choices}." if armies else "{who:name}, you cannot build. You may {choices}."
        details: dict[str, Any] = {"who": seat, "armies": armies, "supplies": self.options.prepared_supplies}
        details["phrases"] = phrases_for(choices, **PHRASES)
        while armies or any(MoveList(each.listed()) for each in actions):
            move = yield from self.ask("build", seat, BUILDING, text, *choices, **details)
            if not isinstance(move, RemoveBarricade):
                return self.check_end()
        self.note(BUILDING, "{who:name} owns no territory free of apocalytes, and cannot build.", who=seat)

    def main_turn(self, seat: int, turn: Turn) -> Steps[None]:
        turn.moves += self.options.moves
        turn.supply_moves += self.scenario.supply_moves(self)
        actions = sorted(self.actions_at("turn", seat, turn=turn), key=lambda each: each.move.ends)
        phrases = phrases_for(actions, **PHRASES)
        while self.in_play(seat):
            details: dict[str, Any] = {"who": seat, "moves": turn.moves, "turn": turn}
            if self.position.hosts:
                text = "{who:name}, move on from {source}: you are only passing through."
                onward, (details["source"],) = (
                    self.actions_at("move on", seat, turn=turn),
                    self.position.hosts,
                )
                move = yield from self.ask("move on", seat, PASSING, text, *onward, **details)
            else:
                text = "{who:name}, {choices}."
                move = yield from self.ask("turn", seat, MOVEMENT, text, *actions, phrases=phrases, **details)
            if not (move.ends and self.setup.variant.shipped):  # a house rule may do more than end the turn
                self.check_end()
            if move.ends:
                return

    def _check_contact(self) -> None:
        """End a war that nobody can win, because craters or barren land keep every player from some enemy."""
        if not self.position.markers:
            return
        armies, occupied = self.position.armies, self.position.occupied()
        for seat in self.survivors():
            banned = {name for name in self.position.markers if self.scenario.entry_ban(self, seat, name)}
            exits = open_exits(self.board.neighbors, lambda _, there, banned=banned: there not in banned)  # type: ignore[misc]
            reached = distances_from(exits, (name for name in occupied if armies[name][seat]))
            if all(name in reached for name in occupied):
                return
        text = "No player can reach all of the others: the world stays divided."
        self.finish("undecided", (), AFTERMATH, text)

    # The rules in words. An empty text is a rule that is not in force.

    @property
    def summary(self) -> str:
        if self.position.prevented:
            return "The apocalypse is over, and the last player with troops wins."
        text = super().summary
        return f"{text} Then the players fight for the world." if self.fights_on else text

    def general_rules(self) -> dict[str, str]:
        options, bases = self.options, self.most_headquarters
        headquarters = (
            "A headquarters counts as a supply while no apocalyte is there, but is never moved or spent. "
            f"Whoever takes one commandeers it, or razes it if they hold {bases} already."
        )
        return {
            SET_UP: f"The territories are {'dealt' if options.setup == 'dealt' else 'claimed in turn'}, and "
            f"each player spreads {plural(self.starting_armies, 'army', 'armies')} over theirs, with at "
            f"least one in each. Each then draws {options.starting_cards} of those territories for {bases} "
            f"headquarters and {plural(self.starting_supplies, 'supply', 'supplies')}, at most one of each "
            "kind in a territory.",
            OWNERSHIP: "A territory and its supplies belong to the player with more troops there than any "
            "other player and than the apocalytes. You may not move out so as to lose it, except to the "
            "apocalytes.",
            COMMANDEERING: headquarters * self.has_headquarters,
            **(self._moving_rules() if options.moves else {}),
            self.attack_limit: f"A territory may attack apocalytes {at_most(options.attacks)} a turn, and "
            "other players without limit.",
            HORDE_MOVEMENT: "Where two or more apocalytes stand alone, some head for a random neighbor with "
            "players, or toward the nearest. A die says how many: one on 1 or 2, half rounded down on 3 and "
            f"up on 4, all but one on 5 or 6. {horde_attacks(self)} Their attacks on a barricade count among "
            "these.",
            HORDE_COMBAT: self._horde_combat(),
            **self._ending_rules(),
        }

    def _moving_rules(self) -> dict[str, str]:
        options = self.options
        loads = min((self.revealed or Scenario()).supply_moves(self), options.moves)
        load = plural(options.supplies_per_move, "supply", "supplies")
        carrying = f"Up to {loads} of a turn's movements may carry {load} each."
        staying = "In another's territory you must have fewer troops than they."
        passing = (
            "You may bring as many troops as the owner has, or more, only to pass through, one territory at "
            "a time. The movements left must take them out again, and any permission for that is asked "
            "beforehand. Until then you only move, and the territory does not change hands."
        )
        return {
            PASSING: passing if options.moves > 1 else staying,
            CARRYING: carrying if loads and options.supplies_per_move else "Supplies cannot be carried.",
            ENGAGING: "If you move into an unowned territory that holds apocalytes, and can attack them, you "
            "must do so there before you leave it or end your turn. One of that territory's attacks is kept "
            "for this.",
        }

    def _horde_combat(self) -> str:
        """The dice of a scenario that does not word them itself."""
        if not self.revealed or self.scenario.combat_rule != HORDE_COMBAT:
            return ""
        attack, defense = (
            self.scenario.combat(horde=role, supplies=0, ties="defender") for role in ("attacker", "defender")
        )
        return f"Before supplies and scouts count, when they attack: {attack} When they defend: {defense}"

    def _ending_rules(self) -> dict[str, str]:
        position, asks = self.position, self.options.ask_post_apocalypse
        war = "play goes on without apocalytes, and the last player with troops wins alone"
        winning = "When the apocalypse is prevented, the players who are left win together"
        aftermath = "The table has chosen to end the game with the apocalypse." * asks
        if asks and position.post_apocalypse is None and not position.round:
            winning += ", unless they fight on"
            aftermath = f"Once the scenario is known, the table may agree that after the apocalypse {war}."
        elif self.fights_on or position.prevented:
            winning = "Nobody can win until the apocalypse is prevented"
            aftermath = f"After the apocalypse {war}. If no player can reach all the others, the game is "
            aftermath += "undecided."
        return {WINNING: f"{winning}. All lose if no player has an army.", AFTERMATH: aftermath}
