"""The command line: a thin layer over the Python API, a file a command."""

import errno
import gc
import os
import sys
from collections.abc import Sequence
from importlib import import_module

import click

from finecomb.errors import NO_SPACE, FinecombError, UsageError

ORDER = ("review", "export", "serve", "search", "playbook", "read", "packs", "train", "evaluate")

_DISK_FULL = (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)

EPILOG = """\b
Example:
  finecomb review data-room --target "Acme Robotics, Inc." --structure stock
"""


class Commands(click.Group):
    """Finds each command in the module of its name, and loads it only when it is wanted."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(ORDER)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in ORDER:
            return None
        command: click.Command = import_module(f"finecomb.cli.{cmd_name}").command
        command.name = cmd_name
        return command


@click.group(cls=Commands, epilog=EPILOG, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="finecomb", prog_name="finecomb")
def finecomb() -> None:
    """Contract review for M&A due diligence, on your own machine."""


def run(arguments: Sequence[str] | None = None) -> int:
    """Run a command and return its exit status: 0 when done, 2 for a wrong call, 1 otherwise."""
    try:
        return finecomb.main(arguments, prog_name="finecomb", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        return _fail(error.format_message(), error.exit_code)
    except click.Abort:
        return _fail("Stopped.", 1)
    except FinecombError as error:
        return _fail(str(error), 2 if isinstance(error, UsageError) else 1)
    except OSError as error:
        cause = f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."
        return _fail(f"{cause} {NO_SPACE}" if error.errno in _DISK_FULL else cause, 1)
    except Exception as error:
        if os.environ.get("FINECOMB_DEBUG"):
            raise
        return _fail(f"Unexpected {type(error).__name__}: {error} (set FINECOMB_DEBUG=1 to see where).", 1)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Piped output is UTF-8 on every system, and no character of a contract can stop the printing.
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    if not os.environ.get("FINECOMB_DEBUG"):
        # As they clean up after a fault that is already reported, libraries print tracebacks of their own.
        sys.unraisablehook = lambda _: None
    status = run()
    gc.freeze()  # Spares the collection that Python makes as it ends.
    sys.exit(status)


def _fail(message: str, status: int) -> int:
    from finecomb.cli.console import printable

    click.echo(f"finecomb: {printable(message)}", err=True)
    return status
