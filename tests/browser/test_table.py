"""The table in real JupyterLab."""


def test_a_click_places_an_army(lab):
    table = lab.table("rk.play('apocalyte/zombies', seed=1)").press("Quick set-up")
    before = table.position["armies"]["Brazil"][0]
    assert "Brazil" in table.lit
    assert table.click("Brazil").position["armies"]["Brazil"][0] == before + 1
