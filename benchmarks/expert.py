"""How strong is the expert, and how long does it think?

    python run.py python -m benchmarks.expert [GAME ...] [--games 40] [--seed 1] [--no-search]

Between rivals, one expert meets three planners, from each seat in turn. Against a horde, three experts and
three planners get the same seeds of the balanced preset. --no-search plays the expert's strongest style
alone, which is far quicker to measure.
"""

import argparse
import time

import riskkit as rk
from riskkit.coach.candidates import bot_names
from riskkit.engine.setup import find_variant
from riskkit.study.estimates import paired_difference, share
from riskkit.study.runner import game_seed
from tools.playouts import usual_game


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("names", nargs="*", default=rk.games())
    parser.add_argument("--games", type=int, default=40)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--preset", default="balanced", help="against a horde")
    parser.add_argument("--rounds", type=int, default=50, help="after which a game counts as not won")
    parser.add_argument("--no-search", action="store_true")
    arguments = parser.parse_args()
    pairs = []
    for name in arguments.names:
        team, wins, alone, usual, turns, seconds = find_variant(name).cooperative, [], 0, [], 0, 0.0
        for number in range(arguments.games):
            game = usual_game(name, game_seed("expert", arguments.seed, number), arguments.preset)
            bot = bot_names(game.view(None))[0] if arguments.no_search else "expert"
            seats = range(3) if team else [number % 4]
            if team:
                usual.append(bool(play(game.fork(), ["planner"] * 3, arguments.rounds)))
            began = time.process_time()
            winners = play(
                game,
                [bot if seat in seats else "planner" for seat in range(len(game.players))],
                arguments.rounds,
            )
            seconds += time.process_time() - began
            wins.append(any(seat in winners for seat in seats))
            alone += winners == (seats[0],)
            turns += sum(each.player in seats and each.round > 0 for each in game.positions()[:-1])
        other = f"planners {share(sum(usual), len(usual))}" if team else f"alone {share(alone, len(wins))}"
        print(
            f"{name}: {share(sum(wins), len(wins))} of {len(wins)}; {other}; {seconds / turns:.2f} s a turn",
            flush=True,
        )
        pairs += zip(usual, wins, strict=False)
    if pairs:
        print(f"Against a horde, over planners: {paired_difference(pairs)} in {len(pairs)} games")


def play(game: rk.Game, bots: list[str], rounds: int) -> tuple[int, ...]:
    """The winners. The bots are not told of the limit, so they play as they would without one."""
    while not game.result and game.position.round <= rounds:
        game.run(bots, until="round")
    return game.result.winners if game.result else ()


if __name__ == "__main__":
    main()
