"""Draws speeds as an SVG bar chart, on a logarithmic scale about the peers' speed."""

import html
import itertools
import math

from measuring import Speed

ROW = 16
PARITY = 400
PIXELS_PER_DOUBLING = 80
WIDTH = 720
COLOURS = {"built": "#1f6feb", "trained": "#d97706"}


def position_of(ratio: float) -> float:
    return PARITY + PIXELS_PER_DOUBLING * max(math.log2(ratio), -3)


def text(x: float, y: float, content: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{html.escape(content)}</text>'


def bars(speed: Speed, y: int) -> list[str]:
    ratios = {"built": speed.built} | ({"trained": speed.trained} if speed.trained else {})
    height = (ROW - 4) // len(ratios)
    parts = [text(24, y + 11, speed.name)]
    for i, (kind, ratio) in enumerate(ratios.items()):
        left, right = sorted((PARITY, position_of(ratio)))
        parts.append(
            f'<rect x="{left:.0f}" y="{y + 2 + i * height}" width="{max(right - left, 1):.0f}" '
            f'height="{height}" fill="{COLOURS[kind]}"/>'
        )
    end = max(PARITY, *map(position_of, ratios.values()))
    return parts + [text(end + 6, y + 11, ", ".join(f"{r:.2f}x" for r in ratios.values()))]


def draw(speeds: list[Speed]) -> str:
    parts = [text(12, 20, "Speed over the fastest other engine", 'font-weight="bold"')]
    for i, (kind, colour) in enumerate(COLOURS.items()):
        parts.append(text(PARITY + 60 * i, 20, kind, f'fill="{colour}"'))
    y = 3 * ROW
    for suite, group in itertools.groupby(speeds, lambda speed: speed.suite):
        parts.append(text(12, y + 11, suite, 'font-weight="bold"'))
        for speed in group:
            y += ROW
            parts += bars(speed, y)
        y += ROW + ROW // 2
    grid = []
    for ratio in (0.25, 0.5, 1, 2, 4, 8):
        x = position_of(ratio)
        grid.append(f'<path d="M{x:.0f} 46V{y}" stroke="{"#555" if ratio == 1 else "#ddd"}"/>')
        grid.append(text(x, 42, f"{ratio:g}x", 'text-anchor="middle"'))
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + 8}" '
        'font-family="sans-serif" font-size="11">'
    )
    background = '<rect width="100%" height="100%" fill="white"/>'
    return "\n".join([head, background, *grid, *parts, "</svg>\n"])
