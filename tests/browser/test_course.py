"""The start notebook and a lesson in JupyterLab, and an exported lesson with no network."""

from pathlib import Path

from playwright.sync_api import expect

from riskkit.cli import main
from tests.browser.driver import PATIENCE, TableDriver
from tests.course.reading import LESSONS, NOTEBOOKS

WAIT = PATIENCE * 1000


def drag_the_slider(page):
    """Lesson 5 ends on bars that shrink as its slider goes left."""
    figure = page.locator(".js-plotly-plot", has=page.locator(".slider-container"))
    bar = figure.locator(".barlayer .point path").last
    figure.scroll_into_view_if_needed()
    before = bar.bounding_box()["height"]
    figure.locator(".slider-rail-touch-rect").click(position={"x": 5, "y": 8})
    expect(figure).to_contain_text("converts: 0.0", timeout=WAIT)
    page.wait_for_function("e => e._fullData[0].visible === true", arg=figure.element_handle())
    assert 0.4 < bar.bounding_box()["height"] / before < 0.6


def test_the_start_notebook_shows_odds_and_an_outbreak_that_waits_for_you(lab):
    page = lab.open(NOTEBOOKS / "00-start.ipynb")
    expect(page.locator(".jp-OutputArea").first).to_contain_text("56.76%", timeout=WAIT)
    table = TableDriver(lab).ready()
    assert lab.evaluate("[game.prompt.player, sum(game.position.horde.values()) > 0]") == [0, True]
    assert "place 2 armies" in table.panel.lower()
    name = min(table.lit)
    before = lab.evaluate(f"game.position.armies[{name!r}][0]")
    table.click(name)
    assert lab.evaluate(f"game.position.armies[{name!r}][0]") > before


def test_a_lesson_draws_its_formulas_and_slider_and_folds_its_solutions(lab):
    page = lab.open(LESSONS[4])
    expect(page.locator("mjx-container").first).to_be_attached(timeout=WAIT)
    drag_the_slider(page)
    solution = page.locator("details").first
    expect(solution.locator("pre")).to_be_hidden()
    solution.locator("summary").click()
    expect(solution.locator("pre")).to_be_visible()


def test_an_exported_lesson_works_offline(chromium, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    assert main(["export", str(tmp_path), "--only", "5"]) == 0
    with chromium.new_context(offline=True) as context:
        context.set_default_timeout(WAIT)
        page, asked, errors = context.new_page(), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("pageerror", lambda error: errors.append(error))
        page.goto((tmp_path / "index.html").as_uri())
        page.get_by_text("The quarantine that infects").click()
        expect(page.locator(".js-plotly-plot")).to_have_count(2, timeout=WAIT)
        assert page.locator("math[display=block]").first.bounding_box()["width"] > 200
        drag_the_slider(page)
        expect(page.locator("details pre").first).to_be_hidden()
        assert not errors
        assert [url.rpartition("/")[2] for url in asked] == ["index.html", f"{LESSONS[4].stem}.html"]
