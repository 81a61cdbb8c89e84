"""Marks of the code that made a stored result, so that an upgrade repeats only the stages that it touched."""

import hashlib
import os
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

_SOURCE = Path(__file__).parents[1]
_SHARED = ("document.py", "field.py", "record.py")
_LEFT_OUT = ("__pycache__", "builtin")
"""A pack has a fingerprint of its own."""


def stamp_of(*parts: bytes) -> str:
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:20]


@cache
def code_stamp(*packages: str) -> str:
    """Changes when the source or the data of any of these packages does."""
    paths = [
        *(_SOURCE / name for name in _SHARED),
        *(path for each in packages for path in _files(_SOURCE / each)),
    ]
    # Git gives Windows other line ends, and a cluster may mix systems.
    return stamp_of(*(path.read_bytes().replace(b"\r\n", b"\n") for path in paths))


def reader_stamp() -> str:
    """Highlights are placed by reading a page again, so a reading holds only for the PDFium that made it."""
    return stamp_of(code_stamp("reading").encode(), *map(_release, ("pypdfium2", "rapidocr")))


def _files(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if name not in _LEFT_OUT)
        yield from (Path(parent, name) for name in sorted(names) if not name.startswith("."))


def _release(library: str) -> bytes:
    """Loading importlib.metadata would add a fifth to the review of an unchanged room."""
    spec = find_spec(library)
    assert spec and spec.origin
    return " ".join(
        path.name for path in Path(spec.origin).parents[1].glob(f"{library}-*.dist-info")
    ).encode()


def digest_key() -> str:
    """Under which a deal caches what the analysis needs of each document."""
    return f"digest-{code_stamp('analysis')}"
