"""The odds of Apocalypse away from any game. `riskkit.apocalypse` exports them."""
