"""What every container yields."""

from collections.abc import Callable
from typing import NamedTuple


class Member(NamedTuple):
    """A file inside a container. Loading it may fail without harm to the others."""

    name: str
    load: Callable[[], bytes]
