"""What the commands share when they print."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from finecomb.progress import Progress, silent

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def printable(text: str) -> str:
    """A user's text as one line that cannot steer the terminal."""
    return _CONTROLS.sub(" ", text)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on standard error that follows the current stage. It stays out of pipes and logs."""
    if not sys.stderr.isatty():
        yield silent
        return

    from rich import progress as rich
    from rich.console import Console

    columns = (
        rich.SpinnerColumn(),
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.MofNCompleteColumn(),
        rich.TimeElapsedColumn(),
    )
    with rich.Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=5) as bar:
        task = bar.add_task("Starting", total=None)

        def show(stage: str, done: int, total: int) -> None:
            bar.update(task, description=printable(stage), completed=done, total=total)

        yield show
