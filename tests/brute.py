"""Definitions written out point by point, sharing no code with the product."""

from math import prod


def points(n):
    """Every point of the cube as a tuple of +1 and -1, by index."""
    return [tuple(1 if index >> i & 1 else -1 for i in range(n)) for index in range(1 << n)]


def monomial(mask, point):
    return prod(x for i, x in enumerate(point) if mask >> i & 1)


def value(function, point):
    """+1, -1 or 0 (free), from the fields of a kernel function."""
    wires = [None, *point]
    for gate in function.gates:
        inputs = [wires[wire] for wire in gate.inputs]
        if hasattr(gate, "weights"):
            total = sum(int(w) * y for w, y in zip(gate.weights, inputs, strict=True))
            true = total >= int(gate.threshold)
        elif hasattr(gate, "values"):
            index = sum(1 << i for i, y in enumerate(inputs) if y > 0)
            if gate.free and int.from_bytes(gate.free, "little") >> index & 1:
                return 0
            true = int.from_bytes(gate.values, "little") >> index & 1
        else:
            true = inputs.count(1) % 2
        wires.append(1 if true else -1)
    return wires[-1]


def table(function):
    return [value(function, point) for point in points(function.n)]


def random_halfspace(rng, n, weight=4):
    """The text of a lopsided halfspace, often with ties, and its test on a point."""
    weights = [rng.randint(-weight, weight) for _ in range(n)]
    theta = rng.randint(-weight, weight)
    text = " + ".join(f"{w}*x{i}" for i, w in enumerate(weights, 1))
    return f"({text} >= {theta})", lambda x: sum(map(int.__mul__, weights, x)) >= theta


def random_expression(rng, n, depth=2):
    """The text of a random nested function of x1..xn, and its test on a point."""
    if depth == 0 or rng.random() < 0.15:
        i = rng.randrange(n)
        return rng.choice(
            [
                random_halfspace(rng, n),
                random_halfspace(rng, n),
                (f"x{i + 1}", lambda x: x[i] > 0),
                (f"~x{i + 1}", lambda x: x[i] < 0),
                (f"b{i + 1}", lambda x: x[i] > 0) if i % 2 else ("true", lambda x: True),
            ]
        )
    parts = [random_expression(rng, n, depth - 1) for _ in range(rng.randint(1, 4))]
    texts, k = [text for text, _ in parts], len(parts)
    listed = ", ".join(texts)
    digits = "".join(rng.choice("01") for _ in range(1 << k))
    weights = [rng.randint(-3, 3) for _ in parts]
    form = " + ".join(f"{w}*and({text})" for w, text in zip(weights, texts, strict=True))
    theta = rng.randint(-2, 2)

    def total(bits):
        return sum(w if bit else -w for w, bit in zip(weights, bits, strict=True))

    text, top = rng.choice(
        [
            (f"and({listed})", all),
            (f"({' | '.join(texts)})", any),
            (f"not(or({listed}))", lambda bits: not any(bits)),
            (f"xor({listed})", lambda bits: sum(bits) % 2 == 1),
            (f"maj({listed})", lambda bits: 2 * sum(bits) >= k),
            (f"({form} > {theta})", lambda bits: total(bits) > theta),
            (f"({form} = {theta})", lambda bits: total(bits) == theta),
            (
                f"table({digits}; {listed})",
                lambda bits: digits[sum(bit << i for i, bit in enumerate(bits))] == "1",
            ),
        ]
    )
    return text, lambda x: top([test(x) for _, test in parts])
