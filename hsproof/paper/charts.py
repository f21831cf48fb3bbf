"""Line charts on logarithmic axes, as inline SVG. The page must work without matplotlib."""

from collections.abc import Callable, Sequence
from html import escape
from itertools import cycle
from math import ceil, floor, log10

from hsproof.paper.entries import Plot

_LEFT, _RIGHT, _TOP, _BOTTOM = 52, 350, 14, 230
_COLOURS = ("#b3261e", "#1d5fa8", "#1b7f4b", "#8a5a00")


def chart(plot: Plot) -> str:
    curves = plot.curves()
    xs, ys = zip(*(point for curve in curves.values() for point in curve), strict=True)
    across, x_ticks = _axis(xs, _LEFT, _RIGHT)
    up, y_ticks = _axis(ys, _BOTTOM, _TOP)
    parts = []
    for tick in x_ticks:
        parts.append(f'<path class="grid" d="M{across(tick)} {_TOP}V{_BOTTOM}"/>')
        parts.append(_label(across(tick), _BOTTOM + 16, f"{tick:g}", "middle"))
    for tick in y_ticks:
        parts.append(f'<path class="grid" d="M{_LEFT} {up(tick)}H{_RIGHT}"/>')
        parts.append(_label(_LEFT - 6, up(tick) + 4, f"{tick:g}", "end"))
    parts.append(_label((_LEFT + _RIGHT) / 2, _BOTTOM + 34, plot.across, "middle"))
    keys = []
    for (name, curve), colour in zip(curves.items(), cycle(_COLOURS)):
        points = " ".join(f"{across(x)},{up(y)}" for x, y in curve)
        parts.append(f'<polyline points="{points}" stroke="{colour}"/>')
        keys.append(f'<span style="color:{colour}">━ {escape(name)}</span>')
    title = escape(plot.title)
    return (
        f'<figure><figcaption>{title}</figcaption><svg viewBox="0 0 375 272" role="img" '
        f'aria-label="{title}">{"".join(parts)}</svg><p>{" ".join(keys)}</p></figure>'
    )


def _axis(
    values: Sequence[float], start: int, end: int
) -> tuple[Callable[[float], float], list[float]]:
    """Where a value is drawn, and the powers of ten that span the values."""
    low = floor(log10(min(values)))
    high = max(ceil(log10(max(values))), low + 1)

    def place(value: float) -> float:
        return round(start + (end - start) * (log10(value) - low) / (high - low), 1)

    return place, [10.0**power for power in range(low, high + 1)]


def _label(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'
