"""A function in LaTeX, gate for gate."""

import re
from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from flint import fmpz

from hsproof.kernel.function import Function, Gate, Parity, Table, unpack
from hsproof.kernel.printing import table_digits
from hsproof.reports.latex.notation import (
    OMISSION,
    constant_term,
    displayed,
    listed,
    literals,
    runs,
    shown,
    term,
    total,
)
from hsproof.support.numbers import Exact

_LONGEST_INLINE_GATE = 50
_MAX_DEFINITIONS = 12
_MAX_TABLE_INPUTS = 8

_CONVENTIONS = {
    r"\operatorname{sgn}": r"$\operatorname{sgn}(0) = 1$",
    r"\mathrm{MAJ}": r"$\mathrm{MAJ}$ is true on a tie",
    r"\mathrm{XOR}": r"$\mathrm{XOR}$ is true when an odd number of its inputs are",
    r"\mathrm{TABLE}": r"$\mathrm{TABLE}[t](y_1, y_2, \ldots)$ is true when digit number "
    r"$\sum_{y_i = 1} 2^{i-1}$ of $t$, counted from 0, is 1",
}


def introduction(function: Function) -> str:
    """The sentence that defines f."""
    cube = rf"\{{-1,1\}}^{{{function.n}}}"
    text = explained(equations(function, "f"))
    if function.is_partial:
        free = r"Where that digit is $\ast$, $f$ has no value."
        return f"Let $f$ be the partial function on ${cube}$ given by\n{text} {free}"
    return f"Let $f \\colon {cube} \\to \\{{-1,1\\}}$ be given by\n{text}"


def explained(formulas: list[str]) -> str:
    """Equations of functions, and the conventions that they need."""
    text = "".join(formulas)
    notes = ["$1$ is true", *(note for name, note in _CONVENTIONS.items() if name in text)]
    joined = notes[0] if len(notes) == 1 else f"{', '.join(notes[:-1])}, and {notes[-1]}"
    return f"{displayed(*formulas)}\nwhere {joined}."


def equations(function: Function, name: str) -> list[str]:
    """The equation for the function, and then those for its long inner gates."""
    output = function.n + len(function.gates)
    return definitions(function, name, range(1, function.n + 1), output, {})


def definitions(
    function: Function, name: str, variables: Sequence[int], output: int, known: Mapping[int, str]
) -> list[str]:
    """The equation for a wire, and then those for the long gates between it and the known wires."""
    uses: Counter[int] = Counter(function.gate(output).inputs)
    for wire in range(output - 1, function.n, -1):
        if uses[wire] and wire not in known:
            uses.update(function.gate(wire).inputs)
    writer = GateWriter(variables, known)
    bodies: dict[str, str] = {}
    for wire in sorted(wire for wire in uses if wire > function.n and wire not in known):
        gate = function.gate(wire)
        text = writer.gate(gate)
        if len(text) > _LONGEST_INLINE_GATE or (uses[wire] > 1 and len(gate.inputs) > 1):
            bodies[f"g_{{{wire}}}"], text = text, f"g_{{{wire}}}"
        writer.texts[wire] = text
    top, *inner = _in_reading_order(f"{name} = {writer.gate(function.gate(output))}", bodies)
    return [top, *shown(inner, str, _MAX_DEFINITIONS)]


def _in_reading_order(top: str, bodies: dict[str, str]) -> Iterator[str]:
    """The equations, with the named gates renumbered as the reader first meets them."""
    names: dict[str, str] = {}
    pending = deque([top])

    def renamed(match: re.Match[str]) -> str:
        if match[0] not in names:
            names[match[0]] = f"g_{{{len(names) + 1}}}"
            pending.append(f"{match[0]} = {bodies[match[0]]}")
        return names[match[0]]

    while pending:
        yield re.sub(r"g_\{[0-9]+\}", renamed, pending.popleft())


class GateWriter:
    """Wire i is the variable `variables[i - 1]`, and each later wire has its entry in `texts`."""

    def __init__(self, variables: Sequence[int], texts: Mapping[int, str]) -> None:
        self.variables = variables
        self.texts = dict(texts)

    def gate(self, gate: Gate) -> str:
        ones = [fmpz(1)] * len(gate.inputs)
        if isinstance(gate, Parity):
            return rf"\mathrm{{XOR}}({self._arguments(gate.inputs, ones)})"
        if isinstance(gate, Table):
            return rf"\mathrm{{TABLE}}[{_digits(gate)}]({self._arguments(gate.inputs, ones)})"
        if not gate.inputs:
            return "1" if gate.threshold <= 0 else "-1"
        is_unit = all(abs(weight) == 1 for weight in gate.weights)
        if is_unit and (gate.is_and or gate.is_or or gate.threshold == 0):
            arguments = self._arguments(gate.inputs, gate.weights)
            name = "AND" if gate.is_and else "OR" if gate.is_or else "MAJ"
            return arguments if len(ones) == 1 else rf"\mathrm{{{name}}}({arguments})"
        form = total([self.form(gate.inputs, gate.weights), *constant_term(-gate.threshold)])
        return rf"\operatorname{{sgn}}\bigl({form}\bigr)"

    def form(self, wires: Sequence[int], weights: Sequence[Exact]) -> str:
        """The weighted sum of the wires."""

        def write(part: tuple[Exact, range | str]) -> str:
            weight, what = part
            if isinstance(what, str):
                return term(weight, f"({what})" if what.startswith(("\\lnot", "-", "1")) else what)
            if len(what) == 1:
                return term(weight, f"x_{{{what[0]}}}")
            run = rf"x_{{{what[0]}}} + \cdots + x_{{{what[-1]}}}"
            return run if weight == 1 else term(weight, f"({run})")

        return total(shown(list(self._parts(wires, weights)), write))

    def _arguments(self, wires: Sequence[int], signs: Sequence[Exact]) -> str:
        def write(part: tuple[Exact, range | str]) -> str:
            sign, what = part
            if isinstance(what, str):
                return what if sign > 0 else rf"\lnot {what}"
            return literals(variable if sign > 0 else -variable for variable in what)

        return listed(shown(list(self._parts(wires, signs)), write))

    def _parts(
        self, wires: Sequence[int], weights: Sequence[Exact]
    ) -> Iterator[tuple[Exact, range | str]]:
        """Each gate's text, and each run of variables of one weight."""
        pairs = zip(wires, weights, strict=True)
        for (weight, is_gate), group in groupby(pairs, lambda p: (p[1], p[0] in self.texts)):
            if is_gate:
                yield from ((weight, self.texts[wire]) for wire, _ in group)
            else:
                yield from ((weight, run) for run in runs(self.variables[w - 1] for w, _ in group))


def _digits(gate: Table) -> str:
    entries = 1 << len(gate.inputs)
    count = entries if len(gate.inputs) <= _MAX_TABLE_INPUTS else 64
    free = None if gate.free is None else unpack(gate.free, count)
    digits = table_digits(unpack(gate.values, count), free)
    groups = [digits[i : i + 8].replace("-", r"{\ast}") for i in range(0, count, 8)]
    rest = rf"\cdots ({entries - count}{OMISSION}}})" if count < entries else ""
    return r"\,\allowbreak ".join(groups) + rest
