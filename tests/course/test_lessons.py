"""Each lesson has its parts, its prose agrees with its cells, and its solutions pass its checks."""

import re
from dataclasses import dataclass

import plotly.graph_objects as go
import pytest

from riskkit.course.checks import EXERCISES
from tests.course.reading import LESSONS, NOTEBOOKS, cells_of, run, unsupported

CONVENTIONS = "95% 1.96"  # of intervals, which no cell needs to bear out


@dataclass
class Lesson:
    number: int
    cells: list
    namespace: dict
    values: list
    evidence: str

    @property
    def exercises(self):
        """For each: its key, its question, the cell to fill in, and the folded solution."""
        for place, cell in enumerate(self.cells):
            if cell.cell_type == "code" and (found := re.search(r'^check\("(.+?)"', cell.source, re.M)):
                yield found[1], self.cells[place - 1].source, cell.source, self.cells[place + 1].source


@pytest.fixture(scope="module", params=LESSONS, ids=lambda path: path.stem)
def lesson(request):
    cells, namespace = cells_of(request.param), {}
    code = [cell.source for cell in cells if cell.cell_type == "code"]
    values, shown = zip(*(run(source, namespace) for source in code), strict=True)
    return Lesson(int(request.param.name[:2]), cells, namespace, values, "\n".join([*shown, CONVENTIONS]))


def test_there_are_ten():
    assert [int(path.name[:2]) for path in LESSONS] == list(range(1, 11))


def test_it_has_the_parts_of_a_lesson(lesson):
    prose = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    assert "?" in lesson.cells[0].source
    for part in (
        "**Goals.**",
        "**Prerequisites.**",
        "## Simulate",
        "## Compare",
        "## Summary",
        "## Exercises",
    ):
        assert part in prose
    keys = [key for key, *_ in lesson.exercises]
    assert 3 <= len(keys) <= 5
    assert keys == [key for key in EXERCISES if key.startswith(f"{lesson.number}.")]


def test_its_figures_are_plain_and_labeled_and_one_has_a_slider(lesson):
    figures = [value for value in lesson.values if isinstance(value, go.Figure)]
    assert any(figure.layout.sliders for figure in figures)
    for figure in figures:
        assert type(figure) is go.Figure
        for axis in (figure.layout.xaxis, figure.layout.yaxis):
            assert axis.title.text or axis.visible is False


def test_the_cells_bear_out_the_prose(lesson):
    text = "\n".join(cell.source for cell in lesson.cells if cell.cell_type == "markdown")
    assert unsupported(text.partition("## Exercises")[0], lesson.evidence) == []


def test_a_wrong_figure_in_the_prose_would_be_noticed():
    assert unsupported("wins 41.7%, or 0.42, not 0.43 or 40%", "0.41667") == ["0.43", "40%"]


def test_every_folded_solution_passes_its_check(lesson):
    for key, question, blank, solution in lesson.exercises:
        assert solution.startswith("<details><summary>")
        namespace, call = dict(lesson.namespace), blank.splitlines()[-1]
        words, code = re.fullmatch(r"(?s)(.*)```python\n(.*)```.*", solution).groups()
        assert run(blank, namespace)[0].correct is None, key
        shown = run(code, namespace)[1]
        assert run(call, namespace)[0].correct, (key, run(call, namespace)[1])
        answer = "" if EXERCISES[key].cases or key == "8.2" else float(namespace["answer"])
        assert unsupported(words, f"{lesson.evidence} {question} {shown} {answer}") == [], key


@pytest.mark.parametrize("path", [NOTEBOOKS / "00-start.ipynb", *LESSONS], ids=lambda path: path.stem)
def test_links_lead_somewhere(path):
    text = "\n".join(cell.source for cell in cells_of(path) if cell.cell_type == "markdown")
    assert [link for link in re.findall(r"\]\(([^)#]+)", text) if not (path.parent / link).exists()] == []
