"""Exact odds, playable games and probability lessons for Risk and five fan variants."""
