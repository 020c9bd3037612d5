"""How long a click takes to repaint at the table, against a bare Plotly widget in the same run.

    python -m benchmarks.table_repaint

The bare widget has a filled trace for each territory and one trace of numbers. A click recolors a
territory and changes its number, with no rules, panel or autosave. Times run from the release of the
mouse to the frame after the picture changed, in real JupyterLab in Chromium.
"""

import shutil
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

import riskkit as rk
from tests.browser.conftest import FLAGS
from tests.browser.driver import Lab, serve

CLICKS = 12
BARE = """
import plotly.graph_objects as go, riskkit as rk
drawing = rk.load_map("classic").drawing
bare = go.Figure(layout={"width": 900, "height": 540, "template": "none", "showlegend": False,
    "margin": dict.fromkeys("lrtb", 0), "xaxis": {"visible": False, "range": [0, 900]},
    "yaxis": {"visible": False, "range": [540, 0]}, "dragmode": False})
for rings in drawing.shapes.values():
    x, y = zip(*(point for ring in rings for point in (*ring, (None, None))))
    bare.add_scatter(x=x, y=y, mode="lines", fill="toself", fillcolor="tan", hoveron="fills")
x, y = zip(*drawing.anchors.values())
bare.add_scatter(x=x, y=y, mode="markers+text", text=["0"] * 42, marker={"size": 20})

class Whole(go.FigureWidget):  # opened once it has its data, as the table's figure is
    def open(self):
        pass

bare = Whole(bare)
go.FigureWidget.open(bare)
numbers = bare.data[-1]

def clicked(trace, points, state):
    if points.point_inds:
        index = points.point_inds[0] if trace is numbers else points.trace_index
        with bare.batch_update():
            bare.data[index].fillcolor = "teal"
            numbers.text = [str(int(n) + (i == index)) for i, n in enumerate(numbers.text)]

for trace in bare.data:
    trace.on_click(clicked)
bare
"""
TABLE = "rk.play('classic', seed=1, cards='none', setup='drafted')"
FIGHTS = """
game = rk.new_game("apocalyte/zombies", seed=1)
game.run("planner", until="round")
while not (game.prompt.kind == "move" and game.prompt.player is not None):
    game.step("planner")
table.seat(game, None)
table.paint()
"""
STOPWATCH = """part => {
    const [before, watch] = [part.textContent, {subtree: true, childList: true, characterData: true}];
    let began;
    addEventListener("mouseup", event => began = event.timeStamp, {once: true, capture: true});
    window.took = new Promise(done => new MutationObserver((_, observer) => {
        if (!began || part.textContent === before) return;
        observer.disconnect();
        requestAnimationFrame(() => setTimeout(() => done(performance.now() - began)));
    }).observe(part, watch));
}"""


def timed(page, part, point):
    page.mouse.move(*point, steps=3)
    page.wait_for_timeout(400)
    part.evaluate(STOPWATCH)
    page.mouse.click(*point)
    took = page.evaluate("Promise.race([window.took, new Promise(done => setTimeout(done, 15000))])")
    if took is None:
        raise TimeoutError(f"A click on {part} changed nothing.")
    return took


def measure(lab, other):
    table, board = lab.table(TABLE), rk.load_map("classic")
    page, bare = lab.page, other.open(BARE).locator(".js-plotly-plot")
    bare.locator(".js-fill").first.wait_for(state="attached", timeout=60_000)
    times = {"bare widget": [], "table, claiming a territory": [], "table, showing a move and its odds": []}
    bare_times, claims, odds = times.values()

    def click_bare(name):
        bare.evaluate("plot => plot.scrollIntoView({block: 'center'})")
        box, (x, y) = bare.bounding_box(), board.drawing.anchors[name]
        bare_times.append(timed(other.page, bare.locator(".scatterlayer"), (box["x"] + x, box["y"] + y)))

    for name in board.territories[:CLICKS]:
        click_bare(name)
        claims.append(timed(page, table.ready().root.locator(".rk-pieces-layer"), table.where(name)))
    lab.evaluate(f"exec({FIGHTS!r})")
    page.get_by_text("Apocalyte: Zombies").wait_for()
    paths = lab.evaluate("[form.suggested.path for form in table.game.moves().forms]")
    for name, (source, target) in zip(board.territories[CLICKS:], filter(None, paths), strict=False):
        click_bare(name)
        table.ready().keys("Escape").click(source)
        odds.append(timed(page, table.root.locator(".rk-panel"), table.where(target)))
        table.press("Cancel")
    return times


def main():
    with (
        tempfile.TemporaryDirectory() as home,
        serve(Path(home), "-m", "jupyterlab") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        times = measure(Lab(browser, server), Lab(browser, server))
        browser.close()
    baseline = statistics.median(times["bare widget"])
    for what, each in times.items():
        median = statistics.median(each)
        print(f"{what:36}{median:6.0f} ms {median / baseline:6.2f} x  (median of {len(each)} clicks)")


if __name__ == "__main__":
    main()
