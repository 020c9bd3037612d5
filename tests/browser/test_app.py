"""`riskkit app` under real Voilà."""

from tests.browser.driver import Lab, TableDriver, serve


def test_the_app_serves_the_lobby_and_the_calculator_with_no_code(chromium, tmp_path):
    with serve(tmp_path, "-m", "riskkit", "app", ready="/voila/static/voila.js") as server:
        assert "http://127.0.0.1:" in (tmp_path / "server.log").read_text()
        app = Lab(chromium, server)
        try:
            app.page.goto(server.url)
            table = TableDriver(app).ready().set("Seed", 1).press("Start").ready().press("Quick set-up")
            assert "places 1 army in Brazil" in table.click("Brazil").panel
            assert len(list(server.folder.glob("riskkit-saves/*.json"))) == 1
            assert "import" not in app.page.inner_text("body")
            app.page.get_by_text("Battle odds", exact=True).click()
            app.page.get_by_text("Attackers").first.wait_for()
            app.check()
        finally:
            app.close()
