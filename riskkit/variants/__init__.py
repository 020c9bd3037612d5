"""The shipped games. Importing a variant's folder registers its games and combats."""

from importlib import import_module

for _folder in ("classic", "devastation", "blitzkrieg", "space", "apocalyte", "apocalypse"):
    import_module(f"{__name__}.{_folder}")
