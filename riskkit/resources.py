"""Where the shipped maps and notebooks are."""

from pathlib import Path
from typing import Literal

_PACKAGE = Path(__file__).resolve().parent


def in_checkout() -> bool:
    """Whether this package runs from a clone, where maps and notebooks lie beside it."""
    return not (_PACKAGE / "_data").is_dir()


def shipped(folder: Literal["maps", "notebooks"]) -> Path:
    """The folder of shipped maps or notebooks."""
    return (_PACKAGE.parent if in_checkout() else _PACKAGE / "_data") / folder
