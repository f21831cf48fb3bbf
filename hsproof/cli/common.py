"""Options and output that the commands share.

A command imports its package inside its body, so that `--help` and the other commands stay quick.
"""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from hsproof.kernel.errors import InputError

if TYPE_CHECKING:
    from hsproof.support.results import Result


def writable(path: Path | None) -> Path | None:
    """Refuse a hopeless output path before the work, not after it."""
    if path is not None and os.path.isdir(path):
        raise InputError(f"{path}: cannot write: it is a folder")
    if path is not None and not os.path.isdir(path.parent):
        raise InputError(f"{path}: cannot write: there is no folder {path.parent}")
    return path


def _drawable(path: Path | None) -> Path | None:
    if path is not None:
        from hsproof.reports.plots import require_drawable

        writable(path)
        require_drawable(path)
    return path


FunctionArgument = Annotated[
    str, typer.Argument(metavar="FUNCTION", help="An expression, or a file that holds a function.")
]
VariablesOption = Annotated[
    int | None, typer.Option("--n", metavar="N", help="Raise the number of variables to N.")
]
ColumnOption = Annotated[
    int | None, typer.Option("--column", metavar="K", help="The output of a PLA file, from 1.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
PlotOption = Annotated[
    Path | None,
    typer.Option(metavar="FILE", callback=_drawable, help="Draw to a .png, .svg or .pdf file."),
]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE",
        callback=writable,
        help="Write the certificate, compressed if FILE ends in .gz.",
    ),
]


def finish(result: "Result", as_json: bool, output: Path | None = None) -> NoReturn:
    """Save the certificate if one is asked for, print the result, and exit with its status."""
    if output is not None:
        result.save(output)
    print(json.dumps(result.to_json()) if as_json else repr(result))
    if output is not None and not as_json:
        print(f"Certificate written to {output}")
    raise typer.Exit(result.exit_status)
