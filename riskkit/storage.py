"""Reading and writing users' files, for maps and saves alike."""

import os
import tempfile
from pathlib import Path
from typing import Any

import msgspec
from charset_normalizer import from_bytes


def text_of(data: bytes) -> str:
    """The text in a file's bytes, or nothing if they are not text."""
    return str(from_bytes(data, cp_isolation=["utf_8", "cp1252", "utf_16"], threshold=1).best() or "")


def read_versioned(data: bytes, what: str, format_name: str, version: int) -> dict[str, Any]:
    """The JSON of one of riskkit's own files. A ValueError says why "it" is not `what`, in this version."""
    try:
        content = msgspec.json.decode(text_of(data))
    except msgspec.DecodeError as error:
        raise ValueError(f"it is cut short, or is not JSON. {error}.") from None
    if not isinstance(content, dict) or content.get("format") != format_name:
        raise ValueError(f'it is not {what}: it lacks "format": "{format_name}".')
    if (found := content.get("version")) not in (version, str(version)):
        raise ValueError(
            f"its format version is {found!r:.20}, and this riskkit reads version {version}. "
            "If a newer riskkit saved it, upgrade."
        )
    return {**content, "version": version}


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
