"""How the planner sizes up a position. Every worth here is counted in armies."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from riskkit.kit import Conquest, Fight
from riskkit.odds import Combat, win_table
from riskkit.variants.classic.missions import MissionRules
from riskkit.variants.classic.rules import ClassicRules

TABLE_SIZE = 100  # larger battles are scaled down to fit
HOPELESS = 1000.0  # the price of an army that the dice cannot kill
INCOME_TURNS = 4
ANY_FIGHT = Fight(None, None, "", "")
DEPTH = 7  # the conquests that are looked ahead

MOTIVES = (
    "to gain ground", "to win {}", "to break the hold on {}", "to finish off a weak player",
    "to hold a capital", "to gain ground",
)  # fmt: skip


@dataclass(frozen=True, slots=True)
class Weights:
    """Judgments, not odds. The defaults are the planner's."""

    territory: float = 1.0  # one more territory
    bonus: float = 8.0  # each army of a continent's bonus, once it is yours
    breach: float = 1.0  # each army of an enemy's bonus that is broken
    stake: float = 1.5  # each army of your own bonus that a lost territory would cost
    finish: float = 6.0  # one enemy fewer
    mission: float = 12.0  # a complete mission
    capital: float = 12.0  # a capital, to take or to lose
    kill: float = 0.2  # an enemy army, before adding your share of all armies
    impatience: float = 0.015  # what each round adds to that, so that standoffs end
    muster: float = 0.6  # the share of its income that an enemy is expected to bring to a border
    onward: float = 0.85  # a later conquest, against one now
    safe: float = 0.6  # the least chance at which an attack is made
    # The planner does without these. Its styles use them.
    card: float = 1.0  # the turn's card, against its worth in a set
    soften: float = 1.0  # weakening a player, against its share of eliminating them
    share: float = 1.0  # how much of your share of all armies is added to `kill`
    leader: float = 0.0  # what an enemy army gains in worth with its player's lead in income
    hunt: float = 0.0  # an elimination that is planned for this turn, against its bounty; 0 plans no hunts
    sweep: float = 0.0  # each army of the bonus of a continent that is planned for this turn
    nerve: float = 0.6  # the least chance at which such a plan is tried
    saves_cards: bool = False  # until they must be traded, or are needed
    regroup: float = (
        0.0  # the gain at the front that is as good as bringing up one idle army; 0 only does that
    )


USUAL = Weights()


class Odds:
    """A combat's exact chances, in a form that is quick to read."""

    def __init__(self, combat: Combat) -> None:
        self.converts = combat.converts
        self.wins: list[list[float]] = win_table(TABLE_SIZE, TABLE_SIZE, combat).tolist()
        means = (combat.round(TABLE_SIZE, defenders).moments[0] for defenders in (1, TABLE_SIZE))
        self._last, self._each = (lost / killed if killed else HOPELESS for lost, killed in means)

    def win(self, attackers: int, defenders: int) -> float:
        """The chance that the armies that can fight take a territory."""
        if attackers > TABLE_SIZE or defenders > TABLE_SIZE:
            larger = max(attackers, defenders)
            attackers, defenders = attackers * TABLE_SIZE // larger, defenders * TABLE_SIZE // larger
        return self.wins[attackers][defenders]

    def cost(self, defenders: int) -> float:
        """About how many armies a large force loses in beating these."""
        return defenders and self._last + self._each * (defenders - 1)

    def defenders_for(self, cost: float) -> int:
        """About how many defenders cost so many armies."""
        return max(round(1 + (cost - self._last) / (self._each or 1)), 1)


odds_of = lru_cache(maxsize=64)(Odds)


class Survey:
    """One player's reading of the board at one decision."""

    def __init__(self, rules: Conquest[Any, Any], seat: int, weights: Weights = USUAL) -> None:
        position, options = rules.position, rules.options
        self.rules, self.seat, self.weights = rules, seat, weights
        self.owner: dict[str, int | None] = position.owner
        self.armies: dict[str, int] = position.armies
        self.continent_of = rules.board.continent_of
        self.land: dict[int | None, list[str]] = {None: []}
        self.strength: dict[int | None, int] = {None: 0}
        self.incomes: dict[int | None, int] = {}
        owner, armies, land, strength = self.owner, self.armies, self.land, self.strength
        for side in rules.seats:
            land[side] = []
        for name, holder in owner.items():
            land[holder].append(name)
        self.held = land[seat]
        for holder, names in land.items():
            total = 0
            for name in names:  # quicker than sum
                total += armies[name]
            strength[holder] = total
            earned = len(names) // options.territories_per_army
            self.incomes[holder] = earned if earned > options.least_income else options.least_income
        self.holders: dict[str, int | None] = {}  # of whole continents
        for name, continent in rules.board.continents.items():
            holder = owner[continent.territories[0]]
            for each in continent.territories:
                if owner[each] != holder:
                    break
            else:
                self.holders[name] = holder
                self.incomes[holder] += continent.bonus
        self._musters = {side: round(weights.muster * income) for side, income in self.incomes.items()}
        share = strength[seat] / max(sum(strength.values()) - strength[None], 1)
        self.kill = min(weights.kill + weights.share * share + weights.impatience * position.round, 1.2)
        self.kill_neutral = min(weights.impatience * position.round, self.kill)  # a neutral never attacks
        self.mission = rules.mission(seat) if isinstance(rules, MissionRules) else None
        self.card_worth, self.cards = 0.0, [0] * len(rules.seats)
        self.capitals: list[str | None] = []
        if isinstance(rules, ClassicRules):
            self.card_worth, self.cards = rules.card_worth(), list(map(len, position.hands))
            self.capitals = position.capitals
        self.team = rules.team(seat)
        same_dice = type(rules).combat is Conquest.combat and not callable(options.combat)
        self._same_odds = odds_of(rules.combat(ANY_FIGHT)) if same_dice else None
        self._finishes: dict[int, float] = {}
        self._continents: dict[str, tuple[int, float]] = {}
        self._odds: dict[tuple[str, str, bool], Odds] = {}
        self._nets: dict[str, float] = {}  # if every fight has the same dice
        self._targets: dict[str, list[str]] = {}
        self._dangers: dict[tuple[str, str | None], tuple[int, float, Odds | None]] = {}

    def odds(self, source: str, target: str, mine: bool = True) -> Odds:
        """The odds of your attack across a border, or else of one against you."""
        if self._same_odds:
            return self._same_odds
        if (source, target, mine) not in self._odds:
            fight = self.rules.fight(self.seat if mine else self.owner[source], source, target)
            combat = self.rules.combat(fight if mine else fight._replace(defender=self.seat))
            self._odds[source, target, mine] = odds_of(combat)
        return self._odds[source, target, mine]

    def targets(self, source: str) -> list[str]:
        """What could be attacked from a territory, now or once it is taken."""
        if (found := self._targets.get(source)) is None:
            found = self._targets[source] = self.rules.targets(self.seat, source)
        return found

    def prize(self, target: str) -> float:
        """What taking a territory is worth."""
        return sum(self._parts(target))

    def motive(self, target: str) -> str:
        """The main reason to take a territory."""
        return max(zip(self._parts(target), MOTIVES, strict=True))[1].format(self.continent_of.get(target))

    def _parts(self, target: str) -> tuple[float, ...]:
        """A worth for each of the `MOTIVES`."""
        weights, mission = self.weights, self.mission
        holder, name = self.owner[target], self.continent_of.get(target)
        pull = breach = finish = capital = wide = 0.0
        if name:
            pull = (self._continents.get(name) or self.continent(name))[1]
            if holder is not None and self.holders.get(name) == holder:
                breach = weights.breach * self.rules.board.continents[name].bonus
        if holder is not None and not (finish := self._finishes.get(holder, 0.0)):
            size = len(self.land[holder])
            odds = min(self.strength[self.seat] / (2 * self.strength[holder] + size), 1)
            finish = self._finishes[holder] = weights.soften * self.bounty(holder) * odds / size
        if target in self.capitals:
            capital = weights.capital
        if mission and mission.territories:
            wide = weights.mission / max(mission.territories - len(self.held), 3)
        return weights.territory, pull, breach, finish, capital, wide

    def lead(self, rival: int | None) -> float:
        """How far a rival's share of the rivals' power is above an even one."""
        powers = [self.power(each) for each in self.rules.seats if self.land[each] and each not in self.team]
        return self.power(rival) / sum(powers) - 1 / len(powers)

    def power(self, seat: int | None) -> int:
        """A player's armies, and a few turns of income."""
        return self.strength[seat] + INCOME_TURNS * max(self.incomes[seat], 0) if self.land[seat] else 0

    def bounty(self, rival: int) -> float:
        """What eliminating a player is worth."""
        bounty = self.weights.finish + self.card_worth * self.cards[rival]
        return bounty + 3 * self.weights.mission if self.mission and self.mission.victim == rival else bounty

    def continent(self, name: str) -> tuple[int, float]:
        """How many of a continent's territories you lack, and the part of its worth that each carries."""
        if (found := self._continents.get(name)) is None:
            continent, owner, armies = self.rules.board.continents[name], self.owner, self.armies
            seat, team, mine = self.seat, self.team, self.incomes[self.seat]
            missing, theirs, shared = 0, 0, False
            for each in continent.territories:
                if owner[each] == seat:
                    mine += armies[each]
                else:
                    missing += 1
                    theirs += armies[each]
                    shared = shared or owner[each] in team
            wanted = self.mission is not None and name in self.mission.continents
            worth = 0 if shared else self.weights.bonus * continent.bonus + self.weights.mission * wanted
            pull = worth * (mine / (mine + theirs + missing)) ** 2 / (missing or 1)
            found = self._continents[name] = missing, pull
        return found

    def stake(self, territory: str, taken: str | None = None) -> float:
        """What losing a territory would cost, supposing that `taken` is already yours."""
        weights, name = self.weights, self.continent_of.get(territory)
        land = weights.territory + weights.capital * (territory in self.capitals)
        if name is None:
            return land
        missing = self.continent(name)[0]
        if taken and self.owner[taken] != self.seat and self.continent_of.get(taken) == name:
            missing -= 1
        return land + weights.stake * self.rules.board.continents[name].bonus / (1 + missing) ** 2

    def danger(self, territory: str, taken: str | None = None) -> tuple[int, float, Odds | None]:
        """The most armies that are likely to attack a territory from next door, the stake, and their odds."""
        if (found := self._dangers.get((territory, taken))) is None:
            worst, source, owner, armies, musters = 0, "", self.owner, self.armies, self._musters
            for name in self._targets.get(territory) or self.targets(territory):
                if name != taken and (holder := owner[name]) is not None:
                    threat = armies[name] - 1 + musters[holder]
                    if threat > worst or (threat == worst and name > source):
                        worst, source = threat, name
            found = 0, 0.0, None
            if worst:
                found = (
                    worst,
                    self.stake(territory, taken),
                    self._same_odds or self.odds(source, territory, False),
                )
            self._dangers[territory, taken] = found
        return found

    def threat(self, territory: str, taken: str | None = None) -> int:
        """The most armies that are likely to attack a territory from next door."""
        return self.danger(territory, taken)[0]

    def risk(self, territory: str, armies: int, taken: str | None = None) -> float:
        """The expected loss from leaving so many armies in a territory until the next turn."""
        threat, stake, odds = self._dangers.get((territory, taken)) or self.danger(territory, taken)
        return stake * odds.win(threat, armies) if odds else 0

    def net(self, source: str, target: str) -> float:
        """A conquest's prize and kills, less its cost."""
        if (net := self._nets.get(target)) is None:
            defenders, odds = self.armies[target], self._same_odds or self.odds(source, target)
            kill = self.kill_neutral if self.owner[target] is None else self.kill
            if self.weights.leader and self.owner[target] is not None:
                kill += self.weights.leader * self.lead(self.owner[target])
            land, pull, breach, finish, capital, wide = self._parts(target)
            net = land + pull + breach + finish + capital + wide + kill * defenders - odds.cost(defenders)
            if self._same_odds:
                self._nets[target] = net
        return net

    def campaign(self, source: str, armies: float, taken: str | None = None) -> float:
        """The worth of the conquests that a stack could make one after another, each the best next door."""
        total, reach, seen = 0.0, 1.0, [source, taken]
        defenders, nets, same_odds, safe = self.armies, self._nets, self._same_odds, self.weights.safe
        for _ in range(DEPTH):
            if armies < 2:
                break
            best, choice, attackers = 0.0, None, int(armies) - 1
            for target in self._targets.get(source) or self.targets(source):
                if ((net := nets.get(target)) and net <= best) or target in seen:
                    continue
                odds, defending = same_odds or self.odds(source, target), defenders[target]
                small = attackers <= TABLE_SIZE >= defending
                chance = odds.wins[attackers][defending] if small else odds.win(attackers, defending)
                if chance >= safe and (worth := chance * (net or self.net(source, target))) > best:
                    best, choice = worth, (target, chance, odds)
            if choice is None:
                break
            source, chance, odds = choice
            total, reach = total + reach * best, reach * chance * self.weights.onward
            armies -= 1 + odds.cost(defenders[source])
            seen.append(source)
        return total

    def post(self, territory: str, armies: int, taken: str | None = None) -> float:
        """What so many armies in a territory are good for, in attack and in defense."""
        risk = self.risk(territory, armies, taken)
        return self.campaign(territory, armies, taken) - risk if armies >= 2 else 0.0 - risk
