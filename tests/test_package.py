"""The front door, the layers and the command line."""

import ast
import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import riskkit as rk
from riskkit.cli import main
from riskkit.commands.lab import START, copy_notebooks

PACKAGE = Path(rk.__file__).parent
MAY_IMPORT = {
    "odds": set(),
    "board": set(),
    "engine": {"odds", "board"},
    "variants": {"odds", "board", "engine"},
    "study": {"odds", "board", "engine"},
    "ui": {"odds", "board", "engine", "study"},
}


def test_importing_loads_nothing_heavy():
    code = "import sys, riskkit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"plotly", "ipywidgets", "pandas", "scipy"} & set(loaded)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    """Only a drawing method may reach up, and it imports inside the call."""
    for file in (PACKAGE / layer).rglob("*.py"):
        imports = [
            node.module
            for node in ast.parse(file.read_text("utf-8")).body
            if isinstance(node, ast.ImportFrom)
        ]
        used = {module.split(".")[1] for module in imports if module.startswith("riskkit.")}
        assert used & MAY_IMPORT.keys() <= {layer, *MAY_IMPORT[layer]}, file


def public_names(module=rk):
    for name in module.__all__:
        yield (value := getattr(module, name))
        if inspect.ismodule(value):
            yield from public_names(value)


def test_every_public_name_has_a_docstring_with_an_example():
    assert [each for each in public_names() if ">>>" not in (each.__doc__ or "")] == []


def test_copying_the_notebooks_never_overwrites_work(tmp_path):
    copy_notebooks(tmp_path)
    (tmp_path / START).write_text("mine")
    (tmp_path / "01-battle-odds.ipynb").unlink()
    copy_notebooks(tmp_path)
    assert (tmp_path / START).read_text() == "mine"
    assert (tmp_path / "01-battle-odds.ipynb").exists()


def test_the_command_lists_its_subcommands_and_refuses_unknown_flags(capsys):
    assert main([]) == 0
    assert {"lab", "app", "odds", "simulate"} <= set(capsys.readouterr().out.split())
    with pytest.raises(SystemExit):
        main(["odds", "3", "2", "--colour"])
    assert "--colour" in capsys.readouterr().err
