"""Reading and writing users' files, for maps and saves alike."""

import os
import tempfile
from pathlib import Path

from charset_normalizer import from_bytes


def text_of(data: bytes) -> str:
    """The text in a file's bytes, or nothing if they are not text."""
    return str(from_bytes(data, cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=1).best() or "")


def write_atomically(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace a file so that a crash leaves either the old one or the new."""
    target = Path(path).expanduser().resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {path}: the folder {target.parent} does not exist.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=".riskkit-") as folder:
        with open(draft := Path(folder) / "draft", "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
