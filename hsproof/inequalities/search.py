"""The search for a proof that a formula holds over some ranges, or for a point where it fails.

`settle` works on goals that are as true as the claim, so a point where one fails is an answer.
`attempt` works on goals that would merely suffice, on a small allowance, and gives up quietly.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain

from flint import fmpq
from msgspec import structs

from hsproof.inequalities import tactics
from hsproof.inequalities.failure import Clock, Failure
from hsproof.inequalities.points import (
    Point,
    centre,
    corners,
    holds,
    is_bounded,
    middle,
    scattered,
    sign_in,
)
from hsproof.kernel.claims.calculus import derivative, smoothed
from hsproof.kernel.claims.enclosure import SIGNS, Box, MaybeUndefined, domain, enclose, truth
from hsproof.kernel.claims.language import negated
from hsproof.kernel.claims.ranges import Holds, Step
from hsproof.kernel.claims.rules import (
    MAX_PRECISION,
    Both,
    Cases,
    Change,
    Defined,
    Either,
    Evaluate,
    Factors,
    Split,
)
from hsproof.kernel.claims.slopes import MeanValue, Monotone
from hsproof.kernel.claims.terms import Formula, Term, names, substitute, subterms
from hsproof.kernel.errors import LimitError, Rejected
from hsproof.kernel.steps import Proof

MAX_GOALS = 40_000
MAX_CUTS = 120
_END_BITS = 1500
_UNCONDITIONAL_GOALS = 1500
# Depths, each with the number of goals it may try. A cut uses up 1 of depth, and algebra 4.
_ALLOWANCES = ((32, 60), (56, 150))
_ALGEBRA_AT = {0, 1, 2, 3, 4, 5, 6, 8, 10, 12, 16, 24, 32}


class Miss(Exception):
    """An attempt failed, which says nothing about the claim."""


@dataclass(frozen=True)
class _Path:
    """How a goal was reached: the cuts in each variable, and how many were at closed forms."""

    cuts: tuple[str, ...] = ()
    symbolic: int = 0


def finished(step: Step, proofs: list[Proof]) -> Step:
    """The step with its subproofs. Evident subgoals at the end need no mention."""
    while proofs and proofs[-1] is None:
        proofs.pop()
    return structs.replace(step, proofs=tuple(proofs))


def live_box(goal: Holds) -> Box:
    used = names(goal.formula)
    return {name: x for name, x in goal.box.items() if name in used}


class Search:
    """One search over real ranges, which may try `fuel` goals."""

    def __init__(self, clock: Clock, fuel: int = MAX_GOALS) -> None:
        self.clock, self.fuel, self._allowance, self._cut_short = clock, fuel, 0.0, False

    def settle(self, goal: Holds, path: _Path = _Path()) -> Proof:
        """A proof, None if the goal is evident, or a `Failure`."""
        self.fuel -= 1
        self.clock.tick()
        if goal.evident():
            return None
        for each in goal.ranges:
            if not all(end is None or isinstance(end, fmpq) for end in (each.low, each.high)):
                return self._rescaled(goal, each.variable, path)
        box = live_box(goal)
        if self.fuel < 0 or self.clock.expired:
            raise stuck(goal, "the time ran out" if self.fuel >= 0 else "it needs too many boxes")
        if not box:
            return self._constant(goal.formula, centre(goal.box))
        top, *parts = goal.formula
        columns = {name: x for name, x in box.items() if _is_column(name)}
        if columns and top in (">", ">=") and _is_defined(goal):
            if corner := tactics.corner_step(goal, box, columns):
                return self._all(corner, goal, path)
            with suppress(Miss):
                return self._to_a_face(goal, box, columns, path)
        tight = self._probe(goal, box, thorough=False)
        if top == "and":
            return self._all(Both(), goal, path)
        if top == "or":
            open_parts = [i for i, part in enumerate(parts) if truth(part, box) is not False]
            if len(open_parts) == 1:
                return self._all(Either(part=open_parts[0]), goal, path)
            if not path.cuts:
                with suppress(Failure):
                    alone = Search(self.clock, min(self.fuel, _UNCONDITIONAL_GOALS))
                    return alone._all(Either(part=len(parts) - 1), goal, path)
        with suppress(Miss):
            return self._directly(goal, box, tight, path)
        if not path.cuts:
            self._probe(goal, box, thorough=True)
        # A sweep divides its rows instead, which does more than to cut a column's range.
        own = {name: x for name, x in box.items() if name not in columns}
        if not own:
            raise stuck(goal)
        return self._cut(goal, own, path)

    def _all(self, step: Step, goal: Holds, path: _Path) -> Proof:
        return finished(step, [self.settle(subgoal, path) for subgoal in step.subgoals(goal)])

    def _rescaled(self, goal: Holds, name: str, path: _Path) -> Proof:
        step, old = Change(variable=name, to="unit"), goal.range(name)
        for end in (old.low, old.high):
            if end is not None and not names(end):
                self.require_defined(end, {})
        value = step.change(goal)[0]
        try:
            return self._all(step, goal, path)
        except Failure as failure:
            if failure.kind != "stuck":
                failure.values[name] = substitute(value, failure.values)
            elif name in failure.box:
                low, high = (
                    e if e is None else substitute(value, {name: e}) for e in failure.box[name]
                )
                failure.box[name] = (low, high)
            raise

    def _constant(self, formula: Formula, point: Point) -> Proof:
        """Settle a formula with no variables, which is the goal's at this point."""
        with suppress(Miss):
            return self.attempted(Holds((), formula))
        with suppress(Miss):
            self.attempted(Holds((), negated(formula)))
            raise Failure("false", point)
        self.require_defined(formula, point)
        raise Failure("stuck", box={name: (value, value) for name, value in point.items()})

    def require_defined(self, term: Term, point: Point) -> None:
        for part in subterms(term):
            if (condition := domain(part)) is not None and part[0] != "sum":
                with suppress(Miss):
                    self.attempted(Holds((), negated(condition)))
                    raise Failure("undefined", point)

    def _probe(self, goal: Holds, box: Box, thorough: bool, strong: bool = True) -> bool:
        """Try some points, and say whether the goal seems tight at one of them or at infinity."""
        tight = not all(map(is_bounded, box.values()))
        points = chain(
            [centre(box)], corners(box), scattered(box, 12 * len(box)) if thorough else []
        )
        for point in points:
            try:
                formula = substitute(goal.formula, point)
            except LimitError:
                continue
            inside = all(holds(box[name], value) for name, value in point.items())
            value = truth(formula, {})
            # By continuity, a wrong sign at an open end is wrong just inside it too.
            if not strong and value is False and (inside or _is_plainly_false(formula, goal)):
                raise Miss
            if inside and strong and not value and not _is_equality_case(formula, value):
                try:
                    self._constant(formula, centre(goal.box) | point)
                except Failure as failure:
                    if failure.kind != "stuck":
                        raise
            tight = tight or not value or not truth(_strictly(formula), {})
        return tight

    def _directly(self, goal: Holds, box: Box, tight: bool, path: _Path) -> Proof:
        """Prove the goal without cutting its box."""
        comparison = goal.formula[0] in (">", ">=") and _is_defined(goal)
        if comparison:
            for leaf in chain(tactics.exact_steps(goal, box), [] if tight else [MeanValue()]):
                with suppress(Rejected, LimitError):
                    return finished(leaf, list(leaf.subgoals(goal)))
            with suppress(Miss):
                own = [name for name in box if not _is_column(name)]
                return self._to_a_face(goal, box, own, path)
        level = len(path.cuts) // len(box)
        if goal.formula[0] in (">", ">=", "=") and tight and not path.cuts and _is_defined(goal):
            for piece in tactics.open_pieces(goal.formula[1], box)[:1]:
                if piece[0] != "floor" and len(piece) <= 4:
                    return self._all(Cases(term=piece), goal, path)
        due = len(path.cuts) <= 8 or len(path.cuts) % len(box) == 0
        if due and (level in _ALGEBRA_AT if tight or not comparison else level in (4, 8, 16)):
            return self.attempted(goal, _ALLOWANCES[: 2 if tight and level >= 2 else 1])
        if goal.formula[0] == "or":
            return self.attempted(goal, allowances=((4, 8),))
        raise Miss

    def _to_a_face(self, goal: Holds, box: Box, variables: Collection[str], path: _Path) -> Proof:
        """Where the slope has a plain sign, the goal stands or falls with one face of the box."""
        for step in tactics.monotone_steps(goal, box, variables):
            x = box[step.variable]
            end, is_open = x.ends[step.end == "high"]
            slope, face = step.subgoals(goal)
            try:
                if _is_column(step.variable) or (len(box) == 1 and len(path.cuts) == 1):
                    rising = self.attempted(slope, allowances=((8, 10),))
                elif slope.evident():
                    rising = None
                else:
                    continue
                return finished(step, [rising, self.settle(face, path)])
            except Miss:
                continue
            except Failure as failure:
                if is_open:
                    continue
                failure.values[step.variable] = end
                failure.box[step.variable] = (end, end)
                raise
        raise Miss

    def _cut(self, goal: Holds, box: Box, path: _Path) -> Proof:
        name = min(box, key=lambda each: (path.cuts.count(each), is_bounded(box[each])))
        step = self._telling_cut(goal, box, path)
        if step is None:
            cut = middle(box[name])
            if len(path.cuts) >= min(MAX_CUTS, 90 * len(box)) or cut.height_bits() > _END_BITS:
                raise stuck(goal)
            jumps = goal.formula[0] in ("or", "!=") or "floor" in tactics.operators(goal.formula)
            step = Split(variable=name, at=cut, apart=jumps)
        symbolic = not isinstance(step.at, fmpq)
        path = replace(path, cuts=(*path.cuts, step.variable), symbolic=path.symbolic + symbolic)
        subgoals, pending = list(step.subgoals(goal)), None
        proofs: list[Proof] = [None] * len(subgoals)
        # The cut itself comes last among the subgoals, but it is the quickest to try.
        for place in range(-step.apart, len(subgoals) - step.apart):
            try:
                proofs[place] = self.settle(subgoals[place], path)
            except Failure as failure:
                failure.values.setdefault(step.variable, substitute(step.at, failure.values))
                failure.box.setdefault(step.variable, (step.at, step.at))
                if failure.kind != "stuck":
                    raise
                # The rest of the box may still hold a counterexample, so it gets a short look.
                pending, self.fuel = pending or failure, min(self.fuel, 300)
        if pending:
            raise pending
        return finished(step, proofs)

    def _telling_cut(self, goal: Holds, box: Box, path: _Path) -> Split | None:
        """A cut where a condition changes, a term is undefined, or the goal has a tight minimum."""
        if path.symbolic >= 3 or len(path.cuts) > 24:
            return None
        (top, *parts), whole = goal.formula, goal.box
        terms = [x[1] for x in subterms(("or", *parts[:-1])) if _is_comparison(x)]
        for x in filter(_is_comparison, subterms(goal.formula)):
            try:
                enclose(x[1], whole)
            except MaybeUndefined as doubt:
                terms += [y[1] for y in subterms(domain(doubt.term)) if _is_comparison(y)]
        for term in terms:
            for name in reversed(list(box)):
                for root in tactics.roots(term, whole, name) if name in names(term) else []:
                    return Split(variable=name, at=root, apart=True)
        if top in SIGNS and len(live_box(goal)) == 1 and len(path.cuts) in (0, 6, 12) and not terms:
            (name,) = box
            with suppress(Rejected):
                for root in tactics.roots(derivative(smoothed(parts[0], box), name), box, name):
                    value = enclose(substitute(parts[0], {name: root}), {})
                    inner = root not in box[name][:2]
                    if inner and (isinstance(root, fmpq) or 0 in value.signs):
                        return Split(variable=name, at=root, apart=True)
        return None

    def attempted(
        self,
        goal: Holds,
        allowances: tuple[tuple[int, int], ...] = _ALLOWANCES,
    ) -> Proof:
        """A proof from a fresh allowance, or `Miss`."""
        for depth, self._allowance in allowances:
            self._cut_short = False
            with suppress(Miss):
                return self._attempt(goal, depth, True)
            if not self._cut_short and self._allowance >= 0:
                break
        raise Miss

    def _attempt(self, goal: Holds, depth: int, first: bool, factor: bool = False) -> Proof:
        if goal.evident():
            return None
        self.fuel -= 1
        self._allowance -= 1
        box = live_box(goal)
        if self._allowance < 0 or truth(goal.formula, box, goal.defined) is False:
            raise Miss
        tight = not box or self._probe(goal, box, thorough=False, strong=False)
        for step, cost in _guarded(lambda: self._steps(goal, box, depth, tight, first, factor)):
            with suppress(Miss, Rejected, LimitError):
                subgoals = list(step.subgoals(goal))
                # A face is cheaper to try than a slope, and a false one saves the trouble.
                order = subgoals[::-1] if isinstance(step, Monotone) else subgoals
                marks = first and not cost, isinstance(step, Factors) and step.plus == 0
                proofs = [self._attempt(each, depth - cost, *marks) for each in order]
                return finished(step, proofs if order is subgoals else proofs[::-1])
            if self._allowance < 0 or self.clock.expired:
                break
        raise Miss

    def _steps(
        self, goal: Holds, box: Box, depth: int, tight: bool, first: bool, factor: bool
    ) -> Iterator[tuple[Step, int]]:
        """Steps to try, each with the depth that it uses up."""
        top, *parts = goal.formula
        if not box and _is_inexact(goal.formula):
            yield Evaluate(precision=512), 0
        if top == "and":
            yield Both(), 0
        elif top == "or":
            yield from ((Either(part=i), 0) for i in reversed(range(len(parts))))
        elif top == "!=":
            yield Either(part=int(sign_in(parts[0], box) < 0)), 0
        elif not _is_defined(goal):
            yield Defined(), 0
        else:
            yield from ((step, 0) for step in tactics.exact_steps(goal, box))
            if depth <= 0:
                self._cut_short = True
            elif tight or first or top == "=":
                yield from ((step, 4) for step in tactics.tight_steps(goal, box, first, factor))
            else:
                # Such a goal is sure to give way in the end, so it is charged less.
                self._allowance += 0.75
                yield MeanValue(), 0
                steps = tactics.monotone_steps(goal, box)
                yield from ((step, 1) for step in steps if _is_plain(step, goal))
                name = max(box, key=lambda each: box[each].high - box[each].low)
                yield Split(variable=name, at=middle(box[name])), 1
        if not box and first and top != "=" and _is_inexact(goal.formula):
            yield from ((Evaluate(precision=bits), 0) for bits in (4096, MAX_PRECISION))


def stuck(goal: Holds, reason: str = "") -> Failure:
    """The failure that says where a search stuck."""
    box = {each.variable: (each.low, each.high) for each in goal.ranges}
    if goal.formula[0] in SIGNS and not reason and not _is_defined(goal):
        reason = "it may be undefined there"
    return Failure("stuck", box=box, reason=reason or Failure.reason)


def _guarded(steps: Callable[[], Iterator[tuple[Step, int]]]) -> Iterator[tuple[Step, int]]:
    with suppress(Rejected, LimitError):
        yield from steps()


def _is_column(name: str) -> bool:
    return name.startswith("column(")


def _is_plain(step: Step, goal: Holds) -> bool:
    return next(step.subgoals(goal)).evident()


def _is_comparison(term: Term) -> bool:
    return isinstance(term, tuple) and term[0] in SIGNS


def _is_inexact(formula: Formula) -> bool:
    return bool(tactics.operators(formula) - {*SIGNS, "and", "or"})


def _is_defined(goal: Holds) -> bool:
    with suppress(MaybeUndefined, LimitError):
        return bool(goal.comparison())
    return False


def _is_equality_case(formula: Formula, value: bool | None) -> bool:
    """Whether a point's formula is most likely true with equality, and so not worth algebra yet."""
    return value is None and formula[0] in (">=", "=") and _is_defined(Holds((), formula))


def _is_plainly_false(formula: Formula, goal: Holds) -> bool:
    weak = (">=" if formula[0] == ">" else formula[0], *formula[1:])
    continuous = formula[0] in (">", ">=", "=") and "floor" not in tactics.operators(goal.formula)
    return continuous and truth(weak, {}) is False


def _strictly(formula: Formula) -> Formula:
    if formula[0] in SIGNS:
        return (">" if formula[0] in (">=", "=") else formula[0], formula[1])
    return (formula[0], *map(_strictly, formula[1:]))
