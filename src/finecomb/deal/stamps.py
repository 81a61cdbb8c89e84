"""Marks of the code that made a stored result, so that an upgrade repeats only the stages that it touched."""

import hashlib
from functools import cache
from pathlib import Path

_SOURCE = Path(__file__).parents[1]


def stamp_of(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:20]


@cache
def code_stamp(*packages: str) -> str:
    """Changes when the source of any of these packages does."""
    paths = (
        path for package in packages for path in sorted((_SOURCE / package).rglob("*.py"), key=Path.as_posix)
    )
    return stamp_of(*(path.read_bytes() for path in paths))


def digest_key() -> str:
    """Under which a deal caches what the analysis needs of each document."""
    return f"digest-{code_stamp('analysis')}"
