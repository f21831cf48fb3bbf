"""A claim about degree as one Lean 4 file, which trusts nothing of hsproof."""

import textwrap
from collections.abc import Iterator
from importlib.resources import files

from flint import fmpz

from hsproof.kernel.checker import Theorem
from hsproof.kernel.degree.goals import Degree, DegreeBounds
from hsproof.kernel.limits import within
from hsproof.reports.explicit import Expansion, Vector, degree_claim, expand
from hsproof.reports.lean_function import definition
from hsproof.support.numbers import abridged

MAX_VARIABLES = 14
# The witness's sum against f is one `decide` over the whole cube.
MAX_APPROXIMATED_VARIABLES = 12
# Lean's kernel keeps every term that it meets during one `decide`, so each gets a small subcube.
_SUBCUBE_VARIABLES = 9
_DECIDE = "(by decide +kernel)"


def lean_file(theorem: Theorem) -> str:
    """Definitions, general lemmas, the certificate's data, and last the claim as `main`."""
    claim = degree_claim(theorem, "lean")
    most = MAX_VARIABLES if claim.error is None else MAX_APPROXIMATED_VARIABLES
    within(claim.function.n, most, "variables in a Lean export")
    expansion = expand(theorem)
    measure = "Threshold" if claim.error is None else "Approximate"
    statement, proof = _main(claim, measure)
    summary = textwrap.fill(abridged(claim.describe(), 600), 94, break_on_hyphens=False)
    parts = [
        textwrap.indent(
            f"Exported by hsproof. The last theorem, `main`, says that\n{summary}", "-- "
        ),
        "-- Check it with: lean -DwarningAsError=true FILE\n"
        "-- Only part 1 and the statement of `main` need reading. Lean checks the rest.",
        "set_option maxRecDepth 100000\nset_option maxHeartbeats 0\nset_option autoImplicit false",
        "/-! ## Part 1: what the statement means -/",
        _library("Definitions"),
        _library(f"{measure}Degree"),
        definition(claim.function),
        "/-! ## Part 2: general lemmas -/",
        "noncomputable section",
        _library("Transforms"),
        _library(f"{measure}Lemmas"),
        "/-! ## Part 3: the certificate -/",
        _library("Data"),
        *_upper_bound(claim, expansion, measure),
        *_lower_bound(claim, expansion, measure),
        "end",
        f"theorem main : {statement} :=\n  {proof}",
        "#print axioms main",
    ]
    return "\n\n".join(parts) + "\n"


def _library(name: str) -> str:
    return (files("hsproof.reports") / "lean_library" / f"{name}.lean").read_text("utf-8").strip()


def _statement(claim: Degree | DegreeBounds, relation: str, degree: int) -> str:
    error = "" if claim.error is None else f" ({claim.error})"
    return f"{relation}{error} {claim.function.n} f {degree}"


def _main(claim: Degree | DegreeBounds, measure: str) -> tuple[str, str]:
    at_most = _statement(claim, f"{measure}DegreeAtMost", claim.upper)
    if isinstance(claim, DegreeBounds):
        at_least = _statement(claim, f"{measure}DegreeAtLeast", claim.lower)
        return f"{at_least} ∧ {at_most}", "⟨lower, upper⟩"
    if claim.relation == "=":
        return _statement(claim, f"{measure}DegreeIs", claim.degree), "⟨lower, upper⟩"
    return at_most, "upper"


def _upper_bound(claim: Degree | DegreeBounds, expansion: Expansion, measure: str) -> Iterator[str]:
    n = claim.function.n
    yield from _tree("coefficients", expansion.polynomial, n)
    data = "coefficients"
    if claim.error is not None:
        data = f"{claim.error.p} {claim.error.q} {fmpz(expansion.denominator)} {data} {_DECIDE}"
    statement = _statement(claim, f"{measure}DegreeAtMost", claim.upper)
    yield _theorem("upper", statement, f"upper_bound {data} {_DECIDE} {_split('allValues', n)}")


def _lower_bound(claim: Degree | DegreeBounds, expansion: Expansion, measure: str) -> Iterator[str]:
    n = claim.function.n
    statement = _statement(claim, f"{measure}DegreeAtLeast", claim.lower)
    if expansion.dual is None:
        if isinstance(claim, DegreeBounds) or claim.relation == "=":
            yield _theorem("lower", statement, "fun _ h => absurd h (Nat.not_lt_zero _)")
        return
    yield from _tree("witness", expansion.dual, n)
    if claim.error is None:
        index = min(expansion.dual)
        point = ", ".join("true" if index >> i & 1 else "false" for i in range(n))
        data = f"witness [{point}] {_DECIDE} {_split('allEntries', n)}"
    else:
        data = f"{claim.error.p} {claim.error.q} witness {_DECIDE} {_DECIDE}"
    yield _theorem("lower", statement, f"lower_bound {data} {_split('orthogonal', n)}")


def _theorem(name: str, statement: str, proof: str) -> str:
    return f"theorem {name} : {statement} :=\n{_wrapped(proof)}"


def _split(check: str, n: int) -> str:
    if n <= _SUBCUBE_VARIABLES:
        return _DECIDE
    half = _split(check, n - 1)
    return f"({check}_split {half} {half})"


def _tree(name: str, vector: Vector, n: int) -> list[str]:
    """Definitions of a vector as a tree, one for each subcube, with the whole one last."""
    pieces: list[str] = []

    def subtree(entries: Vector, depth: int) -> str:
        if not entries:
            return "O"
        if depth == 0:
            return f"({'P' if entries[0] > 0 else 'M'} {fmpz(abs(entries[0]))})"
        low, high = (
            subtree({k >> 1: v for k, v in entries.items() if k & 1 == bit}, depth - 1)
            for bit in (0, 1)
        )
        if depth != _SUBCUBE_VARIABLES - 1:
            return f"(N {low} {high})"
        pieces.append(f"def {name}{len(pieces)} : Tree :=\n{_wrapped(f'N {low} {high}')}")
        return f"{name}{len(pieces) - 1}"

    whole = subtree(vector, n)
    return [*pieces, f"def {name} : Tree :=\n{_wrapped(whole)}"]


def _wrapped(text: str) -> str:
    # A tactic block may not be cut, so its spaces are hidden from the wrapping.
    joined = text.replace(_DECIDE, _DECIDE.replace(" ", "~"))
    lines = textwrap.fill(joined, 96, break_long_words=False)
    return textwrap.indent(lines.replace("~", " "), "  ")
