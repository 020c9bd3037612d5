"""`riskkit export`, short of the browser."""

import re

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from riskkit.cli import main
from riskkit.commands.export import chosen_notebooks
from riskkit.course import pages
from tests.course.reading import LESSONS


@pytest.fixture(autouse=True)
def no_plotly_script(monkeypatch):
    monkeypatch.setattr(pages, "get_plotlyjs", str)


def test_the_default_is_all_ten_lessons_in_order():
    assert chosen_notebooks(None) == LESSONS
    assert chosen_notebooks(["04", "1", "4"]) == [LESSONS[3], LESSONS[0]]


@pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
def test_every_formula_becomes_mathml_and_solutions_can_be_left_out(path):
    notebook = nbformat.read(path, as_version=4)
    page = pages.lesson_page(notebook, "A lesson", {path.stem})
    assert "<math" in page and "<details>" in page
    assert not re.findall(r"\$|\\[a-z]{2,}|\.ipynb", page)
    assert "<details>" not in pages.lesson_page(notebook, "A lesson", (), solutions=False)


def test_links_lead_only_to_pages_that_exist():
    notebook = new_notebook(cells=[new_markdown_cell("[here](a.ipynb) and [gone](../b.ipynb)")])
    assert '<a href="a.html">here</a> and gone' in pages.lesson_page(notebook, "<b>", {"a"})


@pytest.mark.parametrize("name", ["0", "11", "missing.ipynb", "."])
def test_an_unknown_lesson_is_refused_before_anything_is_written(name, tmp_path, capsys):
    assert main(["export", str(tmp_path / "out"), "--only", "1", name]) == 2
    assert "a lesson from 1 to 10" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("not a notebook", "mine.ipynb is not a notebook"),
        (
            nbformat.writes(new_notebook(cells=[new_code_cell("1 / 0")])),
            "mine.ipynb raised ZeroDivisionError",
        ),
    ],
    ids=["unreadable", "failing"],
)
def test_a_broken_notebook_is_named_and_its_old_page_kept(text, words, tmp_path, capsys):
    (tmp_path / "mine.ipynb").write_text(text, "utf-8-sig", newline="\r\n")  # as Windows may save it
    (tmp_path / "mine.html").write_text("old")
    assert main(["export", str(tmp_path), "--only", str(tmp_path / "mine.ipynb")]) == 2
    assert words in capsys.readouterr().err
    assert (tmp_path / "mine.html").read_text() == "old"


def test_a_notebook_with_widgets_exports_with_a_note_in_their_place(tmp_path):
    code = "from ipywidgets import interact\ninteract(lambda armies: armies * 2, armies=(1, 5));"
    nbformat.write(new_notebook(cells=[new_code_cell(code)]), tmp_path / "mine.ipynb")
    assert main(["export", str(tmp_path), "--only", str(tmp_path / "mine.ipynb")]) == 0
    assert "open the notebook to use it" in (tmp_path / "mine.html").read_text("utf-8")
