"""Plotly figures of odds."""

from html import escape
from typing import Any

import plotly.graph_objects as go

from riskkit.odds import Distribution, Wait


def distribution_figure(distribution: Distribution[Any], title: str = "") -> go.Figure:
    bars = go.Bar(x=[escape(str(x)) for x in distribution], y=[float(p) for p in distribution.values()])
    return go.Figure(bars, {"title": escape(title)})


def wait_figure(wait: Wait, title: str = "") -> go.Figure:
    attempts = list(range(int(min(wait.quantile(0.99), 1000)) + 1))
    return go.Figure(
        go.Scatter(x=attempts, y=[float(wait.cdf(n)) for n in attempts]), {"title": escape(title)}
    )
