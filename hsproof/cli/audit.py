"""`hsproof audit`."""

import json
import os
from pathlib import Path
from typing import Annotated

import typer

from hsproof.cli.common import JsonOption, writable
from hsproof.kernel.errors import InputError

commands = typer.Typer()


def _folder(path: Path | None) -> Path | None:
    """Refuse a hopeless folder before the work, not after it."""
    if path is not None:
        nearest = next(each for each in (path, *path.absolute().parents) if os.path.lexists(each))
        if not os.path.isdir(nearest):
            raise InputError(f"{path}: cannot write: {nearest} is not a folder")
    return path


@commands.command(
    epilog="\b\nExamples:\n  hsproof audit\n  hsproof audit kos-16 kos-16/constant\n"
    "  hsproof audit kos-18/ --deep\n  hsproof audit -o certificates --html audit.html"
)
def audit(
    ids: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[ID]...", help="Entries to show in full. kos-18/ takes in the steps of kos-18."
        ),
    ] = None,
    deep: Annotated[
        bool, typer.Option("--deep", help="Widen the ranges, to 8 variables for halfspaces.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "-o", "--output", metavar="DIR", callback=_folder, help="Write the certificates here."
        ),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE", callback=writable, help="Write one offline page."),
    ] = None,
    workers: Annotated[
        int | None, typer.Option("--workers", metavar="N", help="Processes; by default one a core.")
    ] = None,
    listing: Annotated[
        bool, typer.Option("--list", help="List the entries, and run nothing.")
    ] = False,
    as_json: JsonOption = False,
) -> None:
    """Give each statement and constant of the paper and the lecture a computed verdict."""
    from hsproof import paper
    from hsproof.support.files import write_bytes

    if listing:
        if ids or output or html:
            raise InputError("--list runs nothing, so it takes no id, -o or --html")
        texts = {x.id: x.statement.text for each in paper.PAPERS for x in each.entries}
        lines = (f"{id:<28}  {text}" for id, text in texts.items())
        print(json.dumps(texts) if as_json else "\n".join(lines))
        return
    report = paper.audit(ids or [], deep=deep, workers=workers)
    if output is not None:
        report.save(output)
    if html is not None:
        write_bytes(html, report.to_html().encode())
    print(json.dumps(report.to_json()) if as_json else repr(report))
    for what, path in (("Certificates", output), ("Page", html)):
        if path is not None and not as_json:
            print(f"{what} written to {path}")
    raise typer.Exit(report.exit_status)
