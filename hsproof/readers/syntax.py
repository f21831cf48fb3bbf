"""From text to a value, through a lark grammar: what the expression and claim readers share."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from functools import cache
from itertools import accumulate
from typing import Any, cast

from flint import fmpq
from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from hsproof.kernel.errors import InputError
from hsproof.kernel.limits import within
from hsproof.readers.circuit import MAX_TYPED_DIGITS, check_size, integer
from hsproof.readers.places import place_of

MAX_NESTING = 200
NUMBER = r"/([0-9]+(\.(?!\.)[0-9]*)?|\.[0-9]+)(e[+-]?[0-9]+)?/"

# Each stands for one character, so columns stay right. Word processors and PDFs produce them.
_PLAIN = str.maketrans("ABCDEFGHIJKLMNOPQRSTUVWXYZ−–×·\ufeff", "abcdefghijklmnopqrstuvwxyz--** ")
RELATION = "/>=|<=|!=|==?|[<>≥≤≠]/"
_RELATIONS = {"≥": ">=", "≤": "<=", "≠": "!=", "==": "="}


def relation_of(token: str) -> str:
    """One of >=, >, <=, <, = and !=."""
    return _RELATIONS.get(token, str(token))


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A long text's tree has no cycles, and scanning it for them doubles the time to read it."""
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()


@_collector_paused()
def parse(grammar: str, text: str, build: Callable[[str, list[Any]], Any]) -> Any:
    """Parse text in any letter case, and fold the tree from its leaves by `build(rule, children)`.

    An `InputError` from `build` is placed at the first token of its node.
    """
    plain = re.sub("#.*", lambda comment: " " * len(comment[0]), text.translate(_PLAIN))
    steps = (1 if bracket == "(" else -1 for bracket in re.findall("[()]", plain))
    within(max(accumulate(steps), default=0), MAX_NESTING, "nested brackets")
    if not plain.strip():
        raise InputError("there is no expression")
    try:
        tree = _parser(grammar).parse(plain)
    except UnexpectedCharacters as error:
        position, problem = error.pos_in_stream or 0, f"unexpected {error.char!r}"
    except UnexpectedToken as error:
        position, problem = error.token.start_pos or 0, f"unexpected {str(error.token)[:20]!r}"
        if error.token.type == "$END":
            position, problem = len(plain.rstrip()), "the text ends too early"
            problem += "; a bracket is not closed" * (plain.count("(") > plain.count(")"))
    else:
        return _fold(tree, text, build)
    raise place_of(text, position, InputError(f"syntax error: {problem}"))


@cache
def _parser(grammar: str) -> Lark:
    return Lark(grammar, parser="lalr", lexer="basic", maybe_placeholders=False)


def _fold(root: Tree[Token], text: str, build: Callable[[str, list[Any]], Any]) -> Any:
    # Without recursion: a run of signs or powers nests as deeply as it is long.
    order = [root]
    for node in order:
        order += [child for child in node.children if isinstance(child, Tree)]
    values: dict[int, Any] = {}
    for node in reversed(order):
        children = [values.pop(id(c)) if isinstance(c, Tree) else c for c in node.children]
        try:
            values[id(node)] = build(node.data, children)
        except InputError as error:
            raise place_of(text, _position(node), error) from None
    return values[id(root)]


def _position(node: Tree[Token]) -> int:
    """Where the node's own first token is, or failing that its first descendant's."""
    while not (tokens := [child for child in node.children if isinstance(child, Token)]):
        if not node.children:
            return 0
        node = cast(Tree[Token], node.children[0])
    return tokens[0].start_pos or 0


def number_of(token: str) -> fmpq:
    """The exact value of a NUMBER token."""
    mantissa, _, exponent = token.partition("e")
    whole, _, decimals = mantissa.partition(".")
    value = fmpq(integer(whole + decimals))
    if not (exponent or decimals):
        return value
    return value * power(fmpq(10), fmpq(integer(exponent or "0") - len(decimals)))


def power(base: fmpq, exponent: fmpq) -> fmpq:
    """A whole power, refused before it is computed if it would be too long."""
    if exponent.q != 1:
        raise InputError("an exponent must be a whole number")
    if base == 0 and exponent < 0:
        raise InputError("division by zero")
    if base.height_bits() <= 1:
        return fmpq(base ** int(2 - exponent.p % 2 if exponent else 0))
    least_bits = (base.height_bits() - 1) * abs(int(exponent.p))
    within(least_bits * 3 // 10, MAX_TYPED_DIGITS, "digits in a number")
    return check_size(base ** int(exponent.p))


def unknown_name(name: str, known: Iterable[str]) -> InputError:
    close = get_close_matches(name[:40], list(known), 1)
    return InputError(
        f"unknown name {name[:40]!r}" + (f"; did you mean {close[0]}?" if close else "")
    )
