"""What the Python API returns and the command line prints."""

import html
from collections.abc import Mapping
from fractions import Fraction
from typing import ClassVar

from flint import fmpq, fmpz

from hsproof.kernel.checker import Theorem
from hsproof.kernel.errors import InputError
from hsproof.support.files import PathLike, write_bytes
from hsproof.support.numbers import abridged, exact_text


class Result:
    """An answer, with one attribute for each JSON key.

    A subclass names its `keys`, and gives a `headline` and `details` for people. One that has a
    certificate sets `theorem`, or overrides `certified` to make it on demand.
    """

    keys: ClassVar[tuple[str, ...]] = ()
    # Keys whose integers are exact values, not small counts, and so are strings in JSON.
    exact_keys: ClassVar[tuple[str, ...]] = ()
    theorem: Theorem | None = None

    @property
    def exit_status(self) -> int:
        """0 done or proved, 1 refuted or rejected, 2 past a limit, 3 undecided."""
        return 0

    def headline(self) -> str:
        raise NotImplementedError

    def details(self) -> list[tuple[str, str]]:
        """Labelled lines below the headline. A value may span lines."""
        return []

    def latex(self) -> str | None:
        """A short formula that a notebook typesets below the details."""
        return None

    def certified(self) -> Theorem:
        """The theorem behind this result."""
        if self.theorem is None:
            raise InputError("this result has no certificate")
        return self.theorem

    def save(self, path: PathLike) -> None:
        """Write the certificate, whole or not at all, compressed if the name ends in .gz."""
        write_bytes(path, self.certified().certificate)

    def to_json(self) -> dict[str, object]:
        """The object that `--json` prints."""
        return {key: _jsonable(getattr(self, key), key in self.exact_keys) for key in self.keys}

    def __repr__(self) -> str:
        rows = self._abridged_details()
        width = max((len(label) for label, _ in rows), default=0)
        indent = "\n" + " " * (width + 4)
        lines = [f"  {label:<{width}}  {indent.join(text.splitlines())}" for label, text in rows]
        return "\n".join([abridged(self.headline()), *lines])

    def _repr_html_(self) -> str:
        # The two classes stop MathJax from typesetting a user's text.
        cell = 'style="text-align:left;vertical-align:top;white-space:pre-wrap"'
        rows = "".join(
            f"<tr><th {cell}>{html.escape(label)}</th>"
            f"<td {cell}><code>{html.escape(text)}</code></td></tr>"
            for label, text in self._abridged_details()
        )
        formula = self.latex()
        return (
            '<div class="tex2jax_ignore mathjax_ignore">'
            f"<p><b>{html.escape(abridged(self.headline()))}</b></p><table>{rows}</table></div>"
        ) + (f"<div>$${html.escape(formula)}$$</div>" if formula else "")

    def _abridged_details(self) -> list[tuple[str, str]]:
        return [
            (label, "\n".join(map(abridged, text.splitlines()))) for label, text in self.details()
        ]


def _jsonable(value: object, exact: bool) -> object:
    if isinstance(value, Fraction | fmpq | fmpz) or (exact and type(value) is int):
        return exact_text(value)
    if isinstance(value, Result):
        return value.to_json()
    if isinstance(value, Mapping):
        return {key: _jsonable(entry, exact) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(entry, exact) for entry in value]
    return value
