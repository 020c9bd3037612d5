"""Serve the table and the odds calculator as a web page, with no code in sight.

It listens on this machine only, and autosaves go to ./riskkit-saves. Other flags, such as --no-browser
or --port=8899, go to Voilà.
"""

import argparse
import tempfile
from pathlib import Path

LOOPBACK = "127.0.0.1"
# Voilà's own page waits for an icon font from the internet, which nothing here uses.
OFFLINE_PAGE = """{% extends "voila/templates/lab/index.html.j2" %}
{% block notebook_css %}{{ super() | replace('rel="stylesheet" href="https:', 'title="') }}{% endblock %}"""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.allow_abbrev = False
    parser.add_argument("--ip", default=LOOPBACK, help=f"the address to listen on (default: {LOOPBACK})")
    parser.set_defaults(server_arguments=[])


def run(args: argparse.Namespace) -> int:
    import nbformat
    from voila.app import Voila

    from riskkit.ui.table.storage import FOLDER

    code = f"from riskkit.ui.table.page import page\npage({str(Path(FOLDER).resolve())!r})"
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])  # type: ignore[no-untyped-call]
    notebook.metadata.kernelspec = {"name": "python3", "display_name": "Python 3", "language": "python"}
    # Voilà serves files from beside its notebook, so the notebook gets an empty folder.
    with tempfile.TemporaryDirectory() as folder:
        nbformat.write(notebook, path := Path(folder) / "riskkit.ipynb")  # type: ignore[no-untyped-call]
        (Path(folder) / "index.html.j2").write_text(OFFLINE_PAGE, encoding="utf-8")
        app = Voila.instance()
        app.initialize([str(path), f"--Voila.ip={args.ip}", *args.server_arguments])
        app.template_paths.insert(0, folder)
        app.start()
    return 0
