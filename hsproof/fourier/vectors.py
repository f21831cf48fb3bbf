"""The steps of the tuned transform, each on whole vectors of 32 lanes held in registers.

They are numba intrinsics, because a compiler left to itself does not vectorise a butterfly across
lanes. LLVM cuts the vectors to the width that the processor has. All sums wrap.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

LANES = 32


def _vector(bits: int) -> Any:
    return ir.VectorType(ir.IntType(bits), LANES)


class _Emitter:
    def __init__(self, builder: Any) -> None:
        self.ir = builder

    def addresses(self, data: Any, start: Any, stride: Any, count: int, bits: int) -> list[Any]:
        """Pointers to evenly spaced vectors. The start and the stride count vectors."""
        base = self.ir.bitcast(data, _vector(bits).as_pointer())
        stride = start.type(stride) if isinstance(stride, int) else stride
        steps = [self.ir.mul(stride, start.type(i)) for i in range(count)]
        return [self.ir.gep(base, [self.ir.add(start, step)]) for step in steps]

    def load(self, addresses: list[Any]) -> list[Any]:
        return [self.ir.load(address, align=1) for address in addresses]

    def store(self, addresses: list[Any], values: list[Any]) -> None:
        for address, value in zip(addresses, values, strict=True):
            self.ir.store(value, address, align=1)

    def shuffled(self, value: Any, lanes: list[int]) -> Any:
        return self.ir.shuffle_vector(value, value, _vector(32)(lanes))

    def across_lanes(self, value: Any) -> Any:
        for bit in (1, 2, 4, 8, 16):
            partner = self.shuffled(value, [lane ^ bit for lane in range(LANES)])
            upper = _vector(1)([int(lane & bit > 0) for lane in range(LANES)])
            value = self.ir.select(upper, self.ir.sub(partner, value), self.ir.add(partner, value))
        return value

    def across_vectors(self, values: list[Any]) -> list[Any]:
        half = len(values) // 2
        if not half:
            return values
        halves = self.across_vectors(values[:half]), self.across_vectors(values[half:])
        pairs = list(zip(*halves, strict=True))
        return [self.ir.add(*pair) for pair in pairs] + [self.ir.sub(*pair) for pair in pairs]


def _step(emit: Callable[..., None]) -> Any:
    """An intrinsic on two arrays and three integers; `emit` gets the arrays' data pointers."""

    def typer(_: Any, source: Any, target: Any, first: Any, second: Any, third: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            arrays = zip(signature.args[:2], arguments, strict=False)
            data = [context.make_array(kind)(context, builder, a).data for kind, a in arrays]
            emit(_Emitter(builder), *data, *arguments[2:])
            return context.get_dummy_value()

        return types.void(source, target, types.int64, types.int64, types.int64), generate

    return intrinsic(typer)


@_step
def seed(code: _Emitter, words: Any, tiles: Any, row: Any, pitch: Any, pattern: Any) -> None:
    """Transform 15 variables of the packed table, keeping one monomial of the lowest five.

    A word holds 32 points. Its distance from the monomial's own table, less 16, is half their
    correlation up to sign. Ten more variables bring that to 2^14 at most, which fits 16 bits.
    """
    word = _vector(32)
    one = code.ir.insert_element(word(None), code.ir.trunc(pattern, word.element), word.element(0))
    patterns = code.shuffled(one, [0] * LANES)
    count_ones = cgutils.get_or_insert_function(
        code.ir.module, ir.FunctionType(word, [word]), f"llvm.ctpop.v{LANES}i32"
    )
    values = []
    for address in code.addresses(words, code.ir.mul(row, row.type(32)), 1, 32, 32):
        distances = code.ir.call(count_ones, [code.ir.xor(*code.load([address]), patterns)])
        halves = code.ir.sub(code.ir.trunc(distances, _vector(16)), _vector(16)([16] * LANES))
        values.append(code.across_lanes(halves))
    code.store(code.addresses(tiles, row, pitch, 32, 16), code.across_vectors(values))


@_step
def widen(code: _Emitter, tiles: Any, work: Any, source: Any, target: Any, stride: Any) -> None:
    """Transform eight 16-bit vectors into 32-bit ones."""
    narrow = code.load(code.addresses(tiles, source, stride, 8, 16))
    wide = [code.ir.sext(value, _vector(32)) for value in narrow]
    code.store(code.addresses(work, target, stride, 8, 32), code.across_vectors(wide))


def _mixer(count: int) -> Any:
    def mix(code: _Emitter, old: Any, new: Any, source: Any, target: Any, stride: Any) -> None:
        values = code.load(code.addresses(old, source, stride, count, 32))
        code.store(code.addresses(new, target, stride, count, 32), code.across_vectors(values))

    return _step(mix)


mix2, mix4, mix8 = _mixer(2), _mixer(4), _mixer(8)


@_step
def square(code: _Emitter, work: Any, sums: Any, source: Any, level: Any, stride: Any) -> None:
    """Transform eight vectors, and add their squares to the sums of four consecutive levels."""
    values = code.across_vectors(code.load(code.addresses(work, source, stride, 8, 32)))
    addresses = code.addresses(sums, level, 1, 4, 64)
    totals = code.load(addresses)
    for mask, value in enumerate(values):
        wide = code.ir.sext(value, _vector(64))
        totals[mask.bit_count()] = code.ir.add(totals[mask.bit_count()], code.ir.mul(wide, wide))
    code.store(addresses, totals)
