"""The shipped games. Importing a variant's folder registers its games and combats."""

from importlib import import_module
from importlib.util import find_spec

for _folder in ("classic", "devastation", "blitzkrieg", "space", "apocalyte", "apocalypse"):
    if find_spec(f"{__name__}.{_folder}"):
        import_module(f"{__name__}.{_folder}")
