"""Open JupyterLab on the start notebook.

Outside a checkout the notebooks are first copied to a folder; a file that is already there is never
overwritten. Other flags, such as --no-browser or --port=8899, go to JupyterLab.
"""

import argparse
import shutil
from pathlib import Path

from riskkit.resources import in_checkout, shipped

START = "00-start.ipynb"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False
    parser.add_argument("--folder", type=Path, help="where your notebooks go (default: ./riskkit-notebooks)")
    parser.set_defaults(server_arguments=[])


def copy_notebooks(folder: Path) -> None:
    """Add the shipped notebooks that the folder lacks."""

    def copy_if_missing(source: str, target: str) -> None:
        if not Path(target).exists():
            shutil.copyfile(source, target)

    clutter = shutil.ignore_patterns(".*", "__pycache__")
    shutil.copytree(
        shipped("notebooks"), folder, ignore=clutter, copy_function=copy_if_missing, dirs_exist_ok=True
    )


def run(args: argparse.Namespace) -> int:
    from jupyterlab.labapp import LabApp

    folder = shipped("notebooks")
    if args.folder or not in_checkout():
        folder = (args.folder or Path("riskkit-notebooks")).expanduser().resolve()
        copy_notebooks(folder)
        print(f"Your notebooks are in {folder}", flush=True)
    where = [f"--ServerApp.root_dir={folder}", f"--LabApp.default_url=/lab/tree/{START}"]
    LabApp.launch_instance([*where, *args.server_arguments])  # type: ignore[no-untyped-call]
    return 0
