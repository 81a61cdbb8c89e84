"""`pack.json`: what a pack says of itself. Reading it loads no model, so it is quick."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec

from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field

FORMAT = 1
MANIFEST = "pack.json"
BUILT_IN = Path(__file__).parent / "builtin"
BUILT_IN_NAMES = ("commercial", "nda")


class Manifest(msgspec.Struct):
    format: int
    weights: str = ""
    """The SHA-256 of the arrays' file, whose name holds its start."""
    pack: msgspec.Raw = msgspec.Raw()

    @property
    def fingerprint(self) -> str:
        """Changes whenever the stored pack does."""
        return hashlib.sha256(self.weights.encode() + bytes(self.pack)).hexdigest()

    def weights_path(self, folder: Path) -> Path:
        return folder / f"weights-{self.weights[:12]}.npz"


class Description(NamedTuple):
    fingerprint: str
    fields: tuple[Field, ...]


class _Fields(msgspec.Struct):
    fields: tuple[Field, ...]


def describe(name_or_folder: str | Path) -> Description:
    with opened(name_or_folder) as (_, manifest):
        return Description(manifest.fingerprint, msgspec.json.decode(manifest.pack, type=_Fields).fields)


@contextmanager
def opened(name_or_folder: str | Path) -> Iterator[tuple[Path, Manifest]]:
    """A pack's folder and manifest. Whatever fails to read inside the block is reported as damage."""
    folder = BUILT_IN / name_or_folder if name_or_folder in BUILT_IN_NAMES else Path(name_or_folder)
    if not (folder / MANIFEST).is_file():
        raise UsageError(
            f"There is no pack at {name_or_folder}. "
            f"Name a folder made by `finecomb train`, or one of: {', '.join(BUILT_IN_NAMES)}."
        )
    try:
        manifest = msgspec.json.decode((folder / MANIFEST).read_bytes(), type=Manifest)
        if manifest.format > FORMAT:
            raise FinecombError(
                f"The pack at {folder} has format {manifest.format}, and this finecomb reads up to {FORMAT}. "
                "Upgrade finecomb."
            )
        yield folder, manifest
    except (
        OSError,
        EOFError,
        KeyError,
        ValueError,
        msgspec.MsgspecError,
        zipfile.BadZipFile,
        zlib.error,
    ) as error:
        raise FinecombError(f"The pack at {folder} is damaged ({error}). Copy or train it again.") from error
