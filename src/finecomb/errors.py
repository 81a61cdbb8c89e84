"""Errors that a user can act on. Each message gives the value, the limit and the way out."""

NO_SPACE = "Check that the disk has free space and run the command again. What was saved is safe."


class FinecombError(Exception):
    """The work could not be done. The command line prints the message and exits with 1."""


class UsageError(FinecombError):
    """The call itself was wrong, such as a path that does not exist. The command line exits with 2."""
