"""Ways to alter a certificate, knowing nothing of the rules."""

import base64
import re
from fractions import Fraction
from functools import cache

from hardening.corpus import frozen, frozen_names, places, with_value

_OTHER_TYPES = (None, True, 0, "x", "\ud800", "1/2", 1.0, [], [[]], {})
_EDGES = (2**15, 2**31, -(2**63), 2**64)
_WORDS = (
    ("<", "<=", "=", "!=", ">=", ">"),
    ("and", "or"),
    ("+", "*", "/", "^", "max", "min", "binomial"),
    ("-", "exp", "log", "log2", "sqrt", "sin", "cos", "asin", "abs", "floor", "ceil"),
    ("n", "p", "prob", "total_influence", "threshold_degree", "weight", "pi", "e"),
    ("W", "tail", "ns", "stab", "influence"),
    ("halfspaces", "intersections", "functions"),
    ("minimum", "maximum"),
    ("low", "high"),
    ("visit", "bound"),
    ("real", "unit", "reciprocal"),
    ("x", "y", "k"),
)
_BYTES = ("values", "free", "steps", "weights", "witnesses")


def single_forgeries(certificate):
    """Each alteration of one field."""
    for path, value in places(certificate):
        for new in alterations(path, value):
            if repr(new) != repr(value):
                yield with_value(certificate, path, new)


def random_forgery(rng, certificate, changes):
    """Several alterations at once, so that one can hide another."""
    for _ in range(changes):
        path, value = rng.choice([each for each in places(certificate) if len(each[0]) > 1])
        alike = [new for new in alterations(path, value) if type(new) is type(value)]
        certificate = with_value(certificate, path, rng.choice(alike or [value]))
    return certificate


def alterations(path, value):
    key = path[-1] if path else None
    yield from _OTHER_TYPES
    yield from _borrowed().get(key, ())
    if isinstance(value, bool):
        yield not value
    elif isinstance(value, int):
        yield from (value + 1, value - 1, value + 2, -value, 2 * value, -1, str(value), *_EDGES)
    elif key in _BYTES and isinstance(value, str) and re.fullmatch("([\\w+/=]{4})*", value):
        yield from (base64.b64encode(data).decode() for data in _bytes(value))
    elif isinstance(value, str) and re.fullmatch("-?[0-9]+(/[0-9]+)?", value):
        x, tiny = Fraction(value), Fraction(1, 10**5)
        yield from map(str, (x + 1, x - 1, x + tiny, x - tiny, -x, 2 * x, x / 2, *_EDGES))
    elif isinstance(value, str):
        yield from (word for words in _WORDS if value in words for word in words)
    elif isinstance(value, list):
        yield from _lists(value)
    elif isinstance(value, dict):
        yield from _objects(value)


def _lists(entries):
    for i, entry in enumerate(entries):
        yield entries[:i] + entries[i + 1 :]
        yield entries[: i + 1] + entries[i:]
        yield [*entries[:i], *entries[i + 1 : i + 2], entry, *entries[i + 2 :]]
    yield entries[::-1]
    if all(type(entry) is int for entry in entries):
        yield from ([factor * entry for entry in entries] for factor in (-1, 0, 2**61))


def _bytes(text):
    data = base64.b64decode(text)
    for i, byte in enumerate(data):
        for new in {byte ^ 1, byte ^ 2, byte ^ 8, byte ^ 16, byte ^ 128, 0}:
            yield data[:i] + bytes([new]) + data[i + 1 :]
    pairs = [data[i : i + 2] for i in range(0, len(data), 2)]
    yield from map(b"".join, _lists(pairs) if pairs else ())
    yield from (data[:-1], data + b"\0", data + b"\0\0", data + b"\xff\xff")


def _objects(members):
    for key in members:
        yield {other: value for other, value in members.items() if other != key}
    yield from ({**members, key: 0} for key in ("note", "\ud800"))
    # Optional fields, as other certificates have them beside the same keys.
    for donor in _parts():
        if donor.get("rule") == members.get("rule") and len(donor.keys() & members.keys()) > 1:
            yield from ({**members, key: donor[key]} for key in donor if key not in members)
    if "rule" in members:
        yield from (donor for donor in _parts() if "rule" in donor)


@cache
def _parts():
    found = (value for name in frozen_names() for _, value in places(frozen(name)))
    return list({repr(value): value for value in found if isinstance(value, dict)}.values())


@cache
def _borrowed():
    """For some keys, every value that they have in any frozen certificate."""
    keys = ("kind", "rule", "node", "shape", "function", "member", "formula", "ranges", "over")
    return {k: list({repr(p[k]): p[k] for p in _parts() if k in p}.values()) for k in keys}
