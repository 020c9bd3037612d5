"""The script that fits the evaluations."""

from tools import fit_evaluation


def test_games_for_new_features_are_played_to_the_end(monkeypatch):
    monkeypatch.setattr("riskkit.coach.evaluation.networks", dict)
    monkeypatch.setattr(fit_evaluation, "ODDS", 1)  # so that every game that is stopped shows, by a sequel
    games = [game for number in range(6) for game in fit_evaluation.play("apocalypse/mutants", number)]
    assert len(games) == 6 and {game.won[0] for game in games} == {0, 1}
