"""A study's estimates as a table with bars."""

from collections.abc import Sequence

from riskkit.odds.display import DEFENSE, Html, faint, html, table
from riskkit.study.estimates import Estimate
from riskkit.study.report import Sections


def _bar(estimate: Estimate) -> Html:
    """A share as a bar, with a whisker across its interval."""
    if estimate.kind != "share" or not estimate.games:
        return Html("")
    layer = "position:absolute;box-sizing:border-box"
    return Html(
        '<div style="position:relative;width:180px;height:12px;border-radius:3px;background:#80808030">'
        f'<div style="{layer};width:{estimate.value:.1%};height:100%;border-radius:3px;background:{DEFENSE}">'
        f'</div><div style="{layer};left:{estimate.low:.1%};width:{estimate.high - estimate.low:.1%};top:2px;'
        "height:8px;border:solid currentColor;border-width:0 1px;background:linear-gradient(currentColor,"
        'currentColor) center/100% 1px no-repeat"></div></div>'
    )


def report_html(title: str, sections: Sections, notes: Sequence[str]) -> Html:
    """One table for all sections, so that their columns line up."""
    lines: list[Sequence[object]] = []
    for heading, rows in sections.items():
        if rows:
            # The heading takes no width, so that it runs on over the empty cells beside it.
            style = "width:0;white-space:nowrap;font-weight:600;padding-top:6px"
            lines.append([Html(f'<div style="{style}">{html(heading)}</div>')])
        for row in rows:
            value, interval = (
                Html(f"<b>{html(row.estimate.value_text)}</b>"),
                faint(row.estimate.interval_text),
            )
            lines.append([row.label, _bar(row.estimate), value, interval, faint(row.remark)])
    return table(title, lines, note=" ".join(notes))
