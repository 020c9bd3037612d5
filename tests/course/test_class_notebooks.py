"""The cookbook and the class tournament. That they run at all is tested with the other notebooks."""

import re

from tests.course.reading import NOTEBOOKS, cells_of, run


def test_the_cookbook_answers_each_question_in_a_few_public_lines():
    cells = cells_of(NOTEBOOKS / "cookbook.ipynb")
    numbers = []
    for place, cell in enumerate(cells):
        if found := re.search(r"^### (\d+)\.", cell.source, re.M):
            numbers.append(int(found[1]))
            recipe = cells[place + 1]
            assert recipe.cell_type == "code" and len(recipe.source.splitlines()) <= 12
            assert not re.search(r"\._|import ", recipe.source)
    assert numbers == list(range(1, 26))


def test_the_tournament_takes_the_sample_entry_and_survives_broken_ones(tmp_path, monkeypatch):
    cells = cells_of(NOTEBOOKS / "class-tournament.ipynb")
    sample = next(found[1] for cell in cells if (found := re.search(r"(?s)```python\n(.*)```", cell.source)))
    monkeypatch.chdir(tmp_path)
    (tmp_path / "entries").mkdir()
    for name, source in {"owls": sample, "typo": "def bot(:", "empty": ""}.items():
        (tmp_path / "entries" / f"{name}.py").write_text(source)
    namespace, wanted = {}, ("RULES =", "def careful", "entries =", "final =")
    shown = [
        run(cell.source, namespace)[1] for cell in cells if any(start in cell.source for start in wanted)
    ]
    assert "typo.py is left out: SyntaxError" in shown[2] and "empty.py is left out" in shown[2]
    standings = namespace["final"].standings().set_index("bot")
    assert len(standings) == 4 and standings.games["owls"] >= 60 and not standings.faults.any()
