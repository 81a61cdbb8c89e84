"""A pack on disk: `pack.json`, and the arrays that it names in one `.npz` file. No pickle."""

import hashlib
import io
from collections.abc import Sequence
from pathlib import Path
from typing import Any, get_args

import msgspec
import numpy as np
from msgspec.structs import replace

from finecomb.files import replacing
from finecomb.packs.manifest import FORMAT, MANIFEST, Manifest, opened
from finecomb.packs.pack import Pack


def save_pack(pack: Pack, folder: Path) -> None:
    """Write a pack whole or not at all: the manifest goes last, and names its own weights."""
    arrays: dict[str, Any] = {}

    def set_aside(value: object) -> object:
        if isinstance(value, np.generic):
            return value.item()
        if not isinstance(value, np.ndarray):
            raise NotImplementedError(f"A pack cannot hold a {type(value).__name__}.")
        arrays[name := f"a{len(arrays)}"] = value
        return name

    body = msgspec.json.encode(replace(pack, fingerprint=""), enc_hook=set_aside)
    weights = io.BytesIO()
    np.savez(weights, allow_pickle=False, **arrays)
    manifest = Manifest(FORMAT, hashlib.sha256(weights.getbuffer()).hexdigest(), msgspec.Raw(body))

    folder.mkdir(parents=True, exist_ok=True)
    current = manifest.weights_path(folder)
    with replacing(current) as draft:
        draft.write_bytes(weights.getbuffer())
    with replacing(folder / MANIFEST) as draft:
        draft.write_bytes(msgspec.json.encode(manifest) + b"\n")
    for stale in set(folder.glob(f"weights-{'[0-9a-f]' * 12}.npz")) - {current}:
        stale.unlink()


def load_pack(name_or_folder: str | Path) -> Pack:
    """A built-in pack by its name, or a trained one by its folder."""
    # The archive's own checksums catch damaged arrays as they are read.
    with (
        opened(name_or_folder) as (folder, manifest),
        manifest.weights_path(folder).open("rb") as file,
        np.load(file, allow_pickle=False) as arrays,
    ):

        def fetch(annotation: Any, name: str) -> Any:
            array, (expected,) = arrays[name], get_args(get_args(annotation)[1])
            if isinstance(expected, type) and not np.issubdtype(array.dtype, expected):
                raise ValueError(f"an array holds {array.dtype}, not {expected.__name__}")
            return array

        pack = msgspec.json.decode(manifest.pack, type=Pack, dec_hook=fetch)
    return replace(pack, fingerprint=manifest.fingerprint)


def load_packs(names: Sequence[str | Path] = ()) -> list[Pack]:
    """The packs named or, with none, the default ones."""
    return [load_pack(name) for name in names] or default_packs()


def default_packs() -> list[Pack]:
    """`commercial` on every document, so that a mistaken kind never hides a clause; `nda` on NDAs too."""
    return [load_pack("commercial"), replace(load_pack("nda"), only_kinds=("nda",))]
