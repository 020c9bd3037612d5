"""Every notebook is committed clean, and runs from top to bottom."""

import shutil

import nbformat
import pytest

from riskkit.course.pages import executed
from riskkit.resources import shipped

FOLDER = shipped("notebooks")
NOTEBOOKS = sorted(
    str(path.relative_to(FOLDER))
    for path in FOLDER.rglob("*.ipynb")
    if "/." not in f"/{path.relative_to(FOLDER)}"
)


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_notebook(name, tmp_path, monkeypatch):
    notebook = nbformat.read(FOLDER / name, as_version=4)
    nbformat.validate(notebook)
    assert "widgets" not in notebook.metadata
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in notebook.cells)

    shutil.copytree(FOLDER, tmp_path / "notebooks")
    monkeypatch.setenv("PYTHONPATH", str(FOLDER.parent))
    cells = executed(tmp_path / "notebooks" / name).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert outputs
    assert not [
        output.text for output in outputs if output.get("name") == "stderr" and "Warning" in output.text
    ]
