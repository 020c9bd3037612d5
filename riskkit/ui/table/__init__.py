"""The table: a game on a map, with a panel that offers its prompts. It knows no variant."""
