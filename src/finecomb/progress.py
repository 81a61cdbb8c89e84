"""How long jobs tell their caller where they are. Only the command line prints."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with the stage's name, the steps done and the steps known so far."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress of a caller who does not want any."""
