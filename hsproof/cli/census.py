"""`hsproof census`."""

from pathlib import Path
from typing import Annotated

import typer

from hsproof.cli.common import JsonOption, OutputOption, finish, writable
from hsproof.kernel.errors import InputError

commands = typer.Typer()

SchedulerOption = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Run the shards on this dask cluster.")
]
WorkersOption = Annotated[
    int | None, typer.Option(metavar="K", help="Use K local processes, not one for each core.")
]


@commands.command(
    epilog="\b\nExamples:\n  hsproof census 5 --list halfspaces.jsonl\n"
    "  hsproof census 8 -o census.json.gz\n  hsproof census 9 --scheduler tcp://127.0.0.1:8786",
    # So that a negative N gets the message about its range.
    context_settings={"ignore_unknown_options": True},
)
def census(
    n: Annotated[int, typer.Argument(metavar="N", help="The number of variables, from 0 to 9.")],
    listing: Annotated[
        Path | None,
        typer.Option(
            "--list",
            metavar="FILE",
            callback=writable,
            help="Write the weights, threshold and orbit size of each NP class, as JSON lines.",
        ),
    ] = None,
    scheduler: SchedulerOption = None,
    workers: WorkersOption = None,
    as_json: JsonOption = False,
    output: OutputOption = None,
) -> None:
    """Count and list all halfspaces on N variables, with proof."""
    from hsproof.enumeration import counting

    if output is not None:
        counting.require_one_file(n)
        if listing is not None and listing.resolve() == output.resolve():
            raise InputError(f"{output}: the list and the certificate cannot go to the same file")
    result = counting.census(n, scheduler=scheduler, workers=workers)
    if listing is not None:
        result.save_list(listing)
    finish(result, as_json, output)
