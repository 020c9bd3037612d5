from playwright.sync_api import expect

import riskkit as rk
from riskkit.odds.display import percent
from tests.browser.driver import PATIENCE, Lab, serve


def shows(page, *battles):
    expect(page.locator(".odds-win")).to_have_text(
        [percent(each.win) for each in battles], timeout=PATIENCE * 1000
    )


def test_sliders_situations_and_rules_of_your_own(lab):
    page = lab.open("import riskkit as rk\nrk.calculator()")
    shows(page, rk.battle(10, 10))
    assert str(rk.battle(10, 10, exact=True).win.denominator) in page.inner_text(".odds-fraction")

    page.locator(".odds-attackers .noUi-handle").press("ArrowRight")
    shows(page, rk.battle(11, 10))
    page.get_by_label("Compare").check()
    shows(page, rk.battle(11, 10), rk.battle(11, 10, "apocalyte/zombies"))

    page.get_by_label("Supplies").fill("2")
    page.keyboard.press("Enter")
    page.get_by_label("Rules").first.select_option(label="Build your own…")
    page.get_by_label("Ties go to").select_option(label="attacker")
    both = (
        rk.battle(11, 10, rk.Combat(ties="attacker")),
        rk.battle(11, 10, rk.combat("apocalyte/zombies", supplies=2)),
    )
    shows(page, *both)
    left, right = (card.bounding_box() for card in page.locator(".odds-report").all())
    assert left["y"] == right["y"]
    assert page.locator(".rk-calculator").bounding_box()["height"] < 768

    sides = page.get_by_label("Sides").first
    sides.fill("eight")
    sides.press("Enter")
    assert "whole number" in page.inner_text(".odds-refusal")
    sides.fill("6")
    sides.press("Enter")
    shows(page, *both)
    lab.reload()
    shows(page, *both)


def test_under_voila(chromium, tmp_path):
    with serve(tmp_path, "-m", "riskkit", "app", ready="/voila/static/voila.js") as server:
        app = Lab(chromium, server)
        try:
            app.page.goto(server.url)
            app.page.get_by_text("Battle odds", exact=True).click()
            shows(app.page, rk.battle(10, 10))
            app.page.locator(".rk-calculator").get_by_label("Rounds").select_option(label="10")
            shows(app.page, rk.battle(10, 10, rounds=10))
            app.check()
        finally:
            app.close()
