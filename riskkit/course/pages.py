"""A notebook as one web page that asks nothing of the network. Formulas become MathML."""

import re
from collections.abc import Collection, Mapping
from html import escape
from importlib.resources import files
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import nbformat
import plotly.io
from latex2mathml.converter import convert
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, DeadKernelError
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from plotly.offline import get_plotlyjs
from pygments.formatters import HtmlFormatter

from riskkit.storage import text_of

FIGURE, WIDGET = "application/vnd.plotly.v1+json", "application/vnd.jupyter.widget-view+json"
SOLUTION = "<details><summary>Solution"
CELL_SECONDS = 600


def executed(path: Path) -> Any:
    """The notebook with fresh outputs. The file is not changed."""
    try:
        notebook = nbformat.reads(text_of(path.read_bytes()), as_version=4)  # type: ignore[no-untyped-call]
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path.name} is not a notebook: {error!s:.100}") from None
    client = NotebookClient(
        notebook,
        kernel_name="python3",
        timeout=CELL_SECONDS,
        resources={"metadata": {"path": str(path.parent)}},
        store_widget_state=False,
        extra_arguments=["--IPKernelApp.log_level=ERROR"],
    )
    client.widget_registry = {}  # its stand-in for the Output widget can hang, or fail without widget state
    try:
        return client.execute()
    except CellExecutionError as error:
        raise ValueError(f"A cell of {path.name} raised {error.ename}: {error.evalue}") from None
    except DeadKernelError:
        raise ValueError(f"The kernel died while running {path.name}.") from None


def title_of(notebook: Any) -> str:
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    return found[1] if (found := re.search(r"^# (.+)", prose, re.MULTILINE)) else ""


class _Renderer(IPythonRenderer):
    def __init__(self, stems: Collection[str], attachments: Any = None) -> None:
        super().__init__(escape=False, exclude_anchor_links=True, attachments=attachments)
        self.stems = stems

    def inline_math(self, body: str) -> str:
        return convert(body)

    def block_math(self, body: str) -> str:
        return convert(body, display="block")

    def link(self, text: str, url: str, title: str | None = None) -> str:
        """A link to a notebook leads to its page, or is plain text if it has none."""
        parts = urlsplit(url)
        if not parts.scheme and (target := PurePosixPath(unquote(parts.path))).suffix == ".ipynb":
            return f'<a href="{quote(target.stem)}.html">{text}</a>' if target.stem in self.stems else text
        return super().link(text, url, title)


def _output(output: Any) -> str:
    data = output.get("data", {})
    if FIGURE in data:
        figure = {key: data[FIGURE][key] for key in ("data", "layout")}
        height = f"{figure['layout'].get('height', 450)}px"
        config = {"displaylogo": False, "displayModeBar": False}
        options = {"include_plotlyjs": False, "full_html": False, "validate": False}
        return str(plotly.io.to_html(figure, config, default_height=height, **options))
    if WIDGET in data:
        return "<p><em>This part is interactive: open the notebook to use it.</em></p>"
    if markup := data.get("text/html") or data.get("image/svg+xml"):
        return str(markup)
    if "image/png" in data:
        return f'<img alt="A figure" src="data:image/png;base64,{data["image/png"]}">'
    return f"<pre>{escape(output.get('text') or data.get('text/plain', ''))}</pre>"


def _cell(cell: Any, stems: Collection[str]) -> str:
    renderer = _Renderer(stems, cell.get("attachments"))
    if cell.cell_type == "markdown":
        return str(MarkdownWithMath(renderer=renderer).render(cell.source))
    if cell.cell_type != "code" or not cell.source.strip():
        return ""
    is_blank_exercise = re.search(
        r"(?ms)(=|return) \.\.\.$.*^check\(", cell.source
    )  # its prompt needs a kernel
    outputs = "" if is_blank_exercise else "".join(map(_output, cell.outputs))
    return f'{renderer.block_code(cell.source, "python")}<div class="output">{outputs}</div>'


def _page(title: str, body: str, script: str = "") -> str:
    style = files(__package__).joinpath("page.css").read_text("utf-8")
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{HtmlFormatter().get_style_defs('.highlight')}{style}</style>"
        f"<script>{script}</script></head><body>{body}</body></html>"
    )


def lesson_page(notebook: Any, title: str, stems: Collection[str], *, solutions: bool = True) -> str:
    """The page of an executed notebook. `stems` names the notebooks whose pages lie beside it."""
    cells = [cell for cell in notebook.cells if solutions or not cell.source.startswith(SOLUTION)]
    body = "\n".join(_cell(cell, stems) for cell in cells)
    return _page(title, f'<nav><a href="index.html">All lessons</a></nav>{body}', get_plotlyjs())


def index_page(titles: Mapping[str, str]) -> str:
    links = (f'<p><a href="{quote(stem)}.html">{escape(title)}</a></p>' for stem, title in titles.items())
    return _page("Lessons", f"<h1>Probability with Risk</h1>{''.join(links)}")
