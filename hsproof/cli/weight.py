"""`hsproof weight`."""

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
    epilog='\b\nExamples:\n  hsproof weight "sum(b1..b15) >= 9 & and(x1..x5)" -o weight.json\n'
    '  hsproof weight "xor(x1, x2)"'
)
def weight(
    function: FunctionArgument,
    timeout: Annotated[
        float | None, typer.Option(metavar="S", help="Stop after S seconds, with proved bounds.")
    ] = None,
    n: VariablesOption = None,
    column: ColumnOption = None,
    output: OutputOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find the least weight of a halfspace, or show that it is none."""
    from hsproof.weight import minimal_weight

    finish(minimal_weight(function, timeout=timeout, n=n, column=column), as_json, output)
