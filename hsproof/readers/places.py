"""Errors that say where they are."""

from collections.abc import Iterator
from contextlib import contextmanager

from hsproof.kernel.errors import InputError

_CONTEXT = 40


def place_of(text: str, position: int, error: InputError) -> InputError:
    """The error with its line and column, and a caret under the spot."""
    start = text.rfind("\n", 0, position) + 1
    line, column = text.count("\n", 0, position) + 1, position - start + 1
    first = max(start, position - _CONTEXT)
    shown = text[first : position + _CONTEXT].partition("\n")[0]
    shown = "".join(character if character.isprintable() else " " for character in shown)
    caret = " " * (position - first) + "^"
    return type(error)(f"line {line}, column {column}: {error}\n  {shown}\n  {caret}")


@contextmanager
def on_line(number: int) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise type(error)(f"line {number}: {error}") from None
