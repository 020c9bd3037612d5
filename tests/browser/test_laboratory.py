from playwright.sync_api import expect

from tests.browser.driver import PATIENCE, TableDriver

BOT = """
import riskkit as rk

def mine(view, rng):
    return rng.choice(view.moves())
"""
LONG_RUN = (
    'study = rk.simulate("classic", 1_000_000, ["<b>x</b>", "$a$ b"], mine, jobs=2, max_rounds=1)\nstudy'
)


def test_interrupting_the_kernel_keeps_the_games_and_one_opens_at_the_table(lab):
    page = lab.open(BOT)
    for source in (LONG_RUN, "table = rk.play(study.game(0, step=50))\ntable"):
        cell = (
            "source => jupyterapp.shell.currentWidget.model.sharedModel.addCell({cell_type: 'code', source})"
        )
        page.evaluate(f"source => {{ ({cell})(source); }}", source)
    page.evaluate("() => { jupyterapp.commands.execute('notebook:run-all-cells'); }")
    expect(page.locator(".jp-OutputArea").get_by_text("game/s")).to_be_visible(timeout=PATIENCE * 1000)
    page.wait_for_function(r"/\b[1-9]\d+\/1000000/.test(document.body.innerText)")
    lab.command("notebook:interrupt-kernel")
    result = page.locator(".riskkit-result").first
    expect(result).to_contain_text("Interrupted after", timeout=PATIENCE * 1000)
    expect(result).to_contain_text("<b>x</b>")
    expect(result).to_contain_text("$a$ b")
    TableDriver(lab).ready()
    assert lab.evaluate("study.games >= 10")
