"""Runs a notebook's cells in this process, and keeps what a reader would see."""

import ast
import contextlib
import html
import io
import re

import nbformat
import plotly.graph_objects as go

from riskkit.resources import shipped

NOTEBOOKS = shipped("notebooks")
LESSONS = sorted((NOTEBOOKS / "lessons").glob("*.ipynb"))


def cells_of(path):
    return nbformat.read(path, as_version=4).cells


def run(source, namespace):
    """The value of a cell's last line, and the text that the cell shows."""
    tree = ast.parse(source)
    last = ast.Expression(tree.body.pop().value) if isinstance(tree.body[-1], ast.Expr) else None
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        exec(compile(tree, "<cell>", "exec"), namespace)
        value = eval(compile(last, "<cell>", "eval"), namespace) if last else None
    if value is None or isinstance(value, go.Figure):
        shown = ""
    elif hasattr(value, "_repr_html_"):
        shown = html.unescape(re.sub(r"(?s)<style.*?</style>|<[^>]*>", " ", value._repr_html_()))
    else:
        shown = repr(value)
    return value, printed.getvalue() + re.sub(" +", " ", shown)


def unsupported(prose, evidence):
    """The decimals and percentages in the prose to which no number in the evidence rounds."""
    found = re.findall(r"(\d+(?:\.\d+)?(?:e-\d+)?)(%?)", evidence)
    values = [float(number) / (100 if percent else 1) for number, percent in found]
    missing = []
    for number, decimals, percent in re.findall(r"(\d+(?:\.(\d+))?)(\\?%)?", prose):
        scale = 100 if percent else 1
        reach = 0.5001 * 10 ** -len(decimals)
        if (decimals or percent) and not any(abs(value * scale - float(number)) <= reach for value in values):
            missing.append(number + percent)
    return missing
