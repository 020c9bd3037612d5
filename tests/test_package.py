"""The front door, the layers and the command line."""

import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest

import riskkit as rk
from riskkit.cli import main
from riskkit.commands.lab import START, copy_notebooks

PACKAGE = Path(rk.__file__).parent
MAY_IMPORT = {
    "odds": set(),
    "board": set(),
    "engine": {"odds", "board"},
    "kit": {"odds", "board", "engine"},
    "variants": {"odds", "board", "engine", "kit"},
    "study": {"odds", "board", "engine"},
    "coach": {"odds", "board", "engine", "kit", "variants", "study"},
    "ui": {"odds", "board", "engine", "study", "coach"},
    "agents": {"odds", "board", "engine"},
    "classroom": {"odds", "board", "engine", "study", "ui"},
    "meetings": {"odds", "board", "engine", "kit", "variants", "study", "coach", "ui", "classroom"},
    "outbreaks": {"odds", "board", "engine", "kit", "variants", "study", "ui"},
}
BELOW_ALL = {"arguments", "caching", "frozen", "resources", "storage"}


def test_importing_loads_nothing_heavy():
    code = "import sys, riskkit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"plotly", "ipywidgets", "pandas", "scipy", "tornado", "pettingzoo", "gymnasium"} & set(loaded)


DRAWS = {"plot", "_repr_html_", "_repr_mimebundle_"}


def imports(node, function=None):
    """Each module that is imported anywhere below a node, with the name of the function that does it."""
    if isinstance(node, ast.Import):
        yield from ((each.name, function) for each in node.names)
    elif isinstance(node, ast.ImportFrom):
        assert not node.level, "a relative import would slip past this check"
        yield from ((f"{node.module}.{each.name}", function) for each in node.names)
    for child in ast.iter_child_nodes(node):
        yield from imports(child, node.name if isinstance(node, ast.FunctionDef) else function)


def wrong_way(source, layer):
    """The imports that reach up from a layer. Only an object that draws itself may, to `ui`."""
    facades = dict.fromkeys(
        ["apocalypse", "apocalyte", "blitzkrieg", "classic", "devastation", "space"], "variants"
    )
    for module, function in imports(ast.parse(source)):
        package, used, *_ = *module.split("."), None
        allowed = {layer, *MAY_IMPORT[layer], *BELOW_ALL, *(["ui"] if function in DRAWS else [])}
        if package == "riskkit" and facades.get(used, used) not in allowed:
            yield module


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_run_one_way(layer):
    for file in (PACKAGE / layer).rglob("*.py"):
        assert list(wrong_way(file.read_text("utf-8"), layer)) == [], file


@pytest.mark.parametrize(
    "source",
    [
        "import riskkit",
        "import riskkit.ui.map.svg",
        "from riskkit import study",
        "def check():\n    from riskkit.ui.map.svg import scale",
        "def plot():\n    from riskkit.space import fleet_battle",
        "if TYPE_CHECKING:\n    from riskkit.kit import Place",
    ],
)
def test_the_layer_check_sees_every_form_of_import(source):
    assert list(wrong_way(source, "engine"))


def private_uses(source, private):
    """Where some code imports one of these names, or reads it off anything but its own object."""
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and ast.unparse(node.value) not in ("self", "cls", "super()"):
            yield from {node.attr} & private
        elif isinstance(node, ast.ImportFrom) and node.module.startswith("riskkit.engine"):
            yield from {each.name for each in node.names} & {*private, "Referee", "Glance"}
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):  # for getattr or vars
            yield from {node.value} & private


def private_to_the_engine():
    text = "".join(file.read_text("utf-8") for file in (PACKAGE / "engine").glob("*.py"))
    return set(re.findall(r"\b_[a-zA-Z]\w*[^\W_]\b", text))


@pytest.mark.parametrize("layer", ["study", "agents", "ui", "classroom", "commands"])
def test_the_engine_is_reached_by_its_public_names(layer):
    private = private_to_the_engine()
    for file in (PACKAGE / layer).rglob("*.py"):
        assert list(private_uses(file.read_text("utf-8"), private)) == [], file


@pytest.mark.parametrize(
    "source",
    [
        "self.game._referee.turns",
        "view._seen = None",
        "getattr(game, '_referee')",
        "from riskkit.engine.game import _record",
        "from riskkit.engine.referee import Referee",
    ],
)
def test_the_check_sees_every_way_to_a_private_name(source):
    assert list(private_uses(source, private_to_the_engine()))


def test_no_two_files_import_each_other():
    files = {
        ".".join(file.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__"): file
        for file in PACKAGE.rglob("*.py")
    }
    graph = nx.DiGraph(
        (name, used if used in files else used.rpartition(".")[0])
        for name, file in files.items()
        for used, function in imports(ast.parse(file.read_text("utf-8")))
        if not (function in DRAWS and used.startswith("riskkit.ui."))
    )
    assert [each for each in nx.strongly_connected_components(graph) if len(each) > 1] == []


def public_names(module=rk):
    """The kit's parts and the games' moves and actions are shown in the manual instead."""
    for name in () if module is rk.kit else module.__all__:
        value = getattr(module, name)
        if not (inspect.isclass(value) and issubclass(value, rk.kit.Move | rk.kit.Action)):
            yield value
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
