"""A function as a Lean definition, gate for gate."""

import textwrap
from collections import Counter

from hsproof.kernel.function import Function, Gate, Parity, Table, cone

# Deeper gates get a name. Naming all of them would make Lean's kernel quadratic in their number.
_DEEPEST_NESTING = 4
# Longer chains of one operator are bracketed in groups, or they would overflow Lean's stack.
_LONGEST_CHAIN = 32
# Lean's compiler, which only `#eval` needs, is far slower than its kernel on large definitions.
_MOST_COMPILED_WIRES = 100
_LINE = 80

_TABLE = """/-- The bit of `bits` whose index has the inputs as binary digits, lowest first. -/
def table (bits : Nat) (inputs : List Bool) : Bool :=
  bits.testBit (inputs.foldr (fun b index => 2 * index + b.toNat) 0)

"""


def definition(function: Function) -> str:
    """The function, called `f`."""
    function = cone(function.n, function.gates, function.output)
    uses = Counter(wire for gate in function.gates for wire in gate.inputs)
    texts = {variable: f"x{variable}" for variable in range(1, function.n + 1)}
    variables = ", ".join(
        text if uses[variable] else f"_{text}" for variable, text in texts.items()
    )
    depths: Counter[int] = Counter()
    lines: list[str] = []
    for wire, gate in enumerate(function.gates[:-1], function.n + 1):
        texts[wire] = _gate(gate, texts)
        depths[wire] = 1 + max((depths[source] for source in gate.inputs), default=0)
        if uses[wire] > 1 or depths[wire] == _DEEPEST_NESTING:
            name = f"g{len(lines) + 1}"
            lines.append(f"let {name} : Bool := {texts[wire]}")
            texts[wire], depths[wire] = name, 0
    top = function.output
    value = f"some {_gate(top, texts)}"
    if isinstance(top, Table) and top.free is not None:
        value = f"if {_gate(Table(top.inputs, top.free), texts)} then none\nelse {value}"
    body = textwrap.indent("\n".join([*lines, value]), "    ")
    keyword = "def" if uses.total() <= _MOST_COMPILED_WIRES else "noncomputable def"
    return (
        f"{_TABLE if 'table' in body else ''}"
        "/-- The function. Its value is `none` at a point where it is not defined. -/\n"
        f"{keyword} f : Point → Option Bool\n  | [{variables}] =>\n{body}\n  | _ => none"
    )


def _gate(gate: Gate, texts: dict[int, str]) -> str:
    """A name, or a term in brackets."""
    inputs = [texts[wire] for wire in gate.inputs]
    if isinstance(gate, Parity):
        return _chain(inputs, " ^^") if inputs else "false"
    if isinstance(gate, Table):
        return f"(table 0x{gate.values[::-1].hex()} [{_filled(inputs, ',')}])"
    if not inputs:
        return "true" if gate.threshold <= 0 else "false"
    terms = list(zip(gate.weights, inputs, strict=True))
    if all(abs(weight) == 1 for weight in gate.weights) and (gate.is_and or gate.is_or):
        literals = [text if weight > 0 else f"!{text}" for weight, text in terms]
        text = _chain(literals, " &&" if gate.is_and else " ||")
        return f"({text})" if text[0] == "!" else text
    products = [f"{'' if weight == 1 else f'{weight} * '}sign {text}" for weight, text in terms]
    total = _chain(products, " +")
    return f"(decide ({total[1:-1] if len(products) > 1 else total} ≥ {gate.threshold}))"


def _chain(items: list[str], operator: str) -> str:
    """One item as it is, and several in brackets."""
    if len(items) > _LONGEST_CHAIN:
        starts = range(0, len(items), _LONGEST_CHAIN)
        return _chain([_chain(items[i : i + _LONGEST_CHAIN], operator) for i in starts], operator)
    return items[0] if len(items) == 1 else f"({_filled(items, operator)})"


def _filled(items: list[str], separator: str) -> str:
    """The items on one line if they fit, and otherwise on indented lines of their own."""
    lines: list[str] = []
    for item in items:
        if lines and len(lines[-1]) + len(item) < _LINE:
            lines[-1] += f"{separator} {item}"
        else:
            lines.append(item)
    text = f"{separator}\n".join(lines)
    return "\n" + textwrap.indent(text, "  ") if "\n" in text else text
