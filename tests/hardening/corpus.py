"""The frozen certificates, and the files that must be rejected."""

import json
from pathlib import Path

FROZEN = Path(__file__).resolve().parents[1] / "frozen"
REJECTED = FROZEN.with_name("rejected")


def manifest(folder):
    """One row for each file, with tabs between its name and what is expected of it."""
    return [line.split("\t") for line in (folder / "MANIFEST").read_text("utf-8").splitlines()]


def frozen(name):
    return json.loads((FROZEN / f"{name}.json").read_bytes())


def frozen_names():
    return [name.removesuffix(".json") for name, _ in manifest(FROZEN)]


def as_bytes(certificate):
    return json.dumps(certificate, separators=(",", ":")).encode() + b"\n"


def places(value, path=()):
    """Every value inside some JSON, with the path to it."""
    yield path, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from places(value[key], (*path, key))


def with_value(value, path, new):
    """A copy of some JSON with another value at the end of a path."""
    if not path:
        return new
    copy = value.copy()
    copy[path[0]] = with_value(value[path[0]], path[1:], new) if path[1:] else new
    return copy
