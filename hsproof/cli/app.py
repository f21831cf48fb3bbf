"""The `hsproof` command."""

import logging
import re
import sys

import typer

from hsproof.cli import (
    audit,
    census,
    check,
    claims,
    constructions,
    degree,
    export,
    learn,
    show,
    spectrum,
    weight,
)
from hsproof.kernel.errors import InputError, Rejected

app = typer.Typer(
    help="Prove things about Boolean functions built from halfspaces, with certificates.",
    epilog='\b\nExamples:\n  hsproof degree "maj(x1..x5) & maj(x6..x10)" -o c.json\n'
    "  hsproof check c.json\n\n"
    "Exit status: 0 done, proved or valid; 1 refuted or rejected; 2 bad input or past a limit; "
    "3 undecided.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for module in (
    show,
    constructions,
    degree,
    weight,
    spectrum,
    claims,
    census,
    audit,
    learn,
    check,
    export,
):
    app.add_typer(module.commands)
    for command in module.commands.registered_commands:
        # A summary that is given wraps on a narrow terminal. One that is derived is cut off.
        command.short_help = (command.help or command.callback.__doc__ or "").partition("\n")[0]

# "-x1 + x2 >= 0" is a function, not an option; "-ofile" and "-3" are left to the option parser.
_LEADING_MINUS = re.compile(r"-(?!-|[a-z]$|o[^(]*$|[0-9]+$)(?=.)", re.DOTALL)


def run(arguments: list[str]) -> int:
    """Run one command line, and give its exit status."""
    # The readers take the typographic minus as a minus, and the option parser passes it through.
    words = ["−" + word[1:] if _LEADING_MINUS.match(word) else word for word in arguments]
    try:
        app(words, prog_name="hsproof")
    except SystemExit as stop:
        return int(stop.code or 0)
    except InputError as error:
        return _fail(str(error), 2)
    except MemoryError:
        return _fail("the job does not fit in this machine's memory", 2)
    except Rejected as error:
        return _fail(f"nothing is proved: the kernel rejected the proof ({error})", 3)
    return 0


def _fail(message: str, status: int) -> int:
    print(f"error: {message}", file=sys.stderr)
    return status


def main() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("hsproof").setLevel(logging.INFO)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    sys.exit(run(sys.argv[1:]))
