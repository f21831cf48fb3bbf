"""Level weights as bars of text."""

from collections.abc import Sequence

from flint import fmpq

from hsproof.support.numbers import short_text

_WIDTH = 32
_MOST_ROWS = 33
_EIGHTHS = " ▏▎▍▌▋▊▉"


def level_bars(levels: Sequence[fmpq]) -> str:
    """One line for each level. Of many levels, the higher ones are added up in doubling ranges."""
    last = max(d for d, weight in enumerate(levels) if weight)
    starts = list(range(last + 1))
    if len(starts) > _MOST_ROWS:
        starts = [*range(16), *(1 << k for k in range(4, last.bit_length()))]
    ranges = list(zip(starts, [*starts[1:], last + 1], strict=True))
    weights = [sum(levels[start:end], fmpq(0)) for start, end in ranges]
    labels = [str(start) if end == start + 1 else f"{start}..{end - 1}" for start, end in ranges]
    lines, width, greatest = [], max(map(len, labels)), max(weights)
    for label, weight in zip(labels, weights, strict=True):
        full, rest = divmod(int((8 * _WIDTH * weight / greatest).ceil()), 8)
        bar = "█" * full + _EIGHTHS[rest].strip()
        lines.append(f"{label:>{width}} {bar:<{_WIDTH}} {short_text(weight, 24)}")
    return "\n".join(lines)
