"""Klivans, O'Donnell and Servedio, section by section."""

from hsproof.paper.entries import Paper
from hsproof.paper.kos import appendix, degrees, learning, majority, noise, peres, read_once

_SECTIONS = (learning, noise, peres, majority, read_once, degrees, appendix)

KOS = Paper(
    "kos",
    "Klivans, O'Donnell and Servedio, Learning Intersections and Thresholds of Halfspaces",
    entries=sorted(
        (entry for section in _SECTIONS for entry in section.ENTRIES),
        key=lambda entry: (int(entry.id.partition("/")[0].removeprefix("kos-")), "/" in entry.id),
    ),
)
