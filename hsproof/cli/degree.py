"""`hsproof degree`."""

import math
from typing import Annotated

import typer

from hsproof.cli.common import (
    ColumnOption,
    FunctionArgument,
    JsonOption,
    OutputOption,
    VariablesOption,
    finish,
)

commands = typer.Typer()


@commands.command(
    epilog="\b\nExamples:\n  hsproof degree examples/canada.txt -o canada.json\n"
    '  hsproof degree "or(x1..x9)" --approx 2/3\n'
    "  hsproof degree examples/eu-lisbon.txt --timeout 60"
)
def degree(
    function: FunctionArgument,
    approx: Annotated[
        str | None,
        typer.Option(
            metavar="E",
            help="Approximate degree, with error E on +1/-1 values (2/3 is the textbook's 1/3).",
        ),
    ] = None,
    timeout: Annotated[
        float,
        typer.Option(
            metavar="S",
            show_default=False,
            help="Stop after S seconds with certified bounds, as Ctrl-C does.",
        ),
    ] = math.inf,
    n: VariablesOption = None,
    column: ColumnOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the exact threshold or approximate degree, with proof."""
    from hsproof.degree import approximate_degree, threshold_degree

    if approx is None:
        finish(threshold_degree(function, timeout, n=n, column=column), as_json, output)
    finish(approximate_degree(function, approx, timeout, n=n, column=column), as_json, output)
