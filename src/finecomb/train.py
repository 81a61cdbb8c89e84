"""Training a pack from anyone's labels."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from finecomb.errors import UsageError
from finecomb.labels import Labels
from finecomb.packs.manifest import MANIFEST
from finecomb.packs.pack import Pack
from finecomb.packs.storage import save_pack
from finecomb.packs.topics import METHODS
from finecomb.packs.training import train_pack
from finecomb.progress import Progress, silent

CORES = os.cpu_count() or 1


def train(
    labels: Labels,
    out: str | PathLike[str],
    *,
    method: str = "default",
    jobs: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Pack:
    """Learn the labelled fields and save them as a pack in the folder `out`. Its `card` has the figures.

    The same labels and seed give the same pack with any number of `jobs`; by default every core is used.
    """
    folder = Path(out)
    check_methods([method])
    check_folder(folder)
    pack = train_pack(
        labels.examples,
        labels.fields,
        name=folder.resolve().name,
        method=method,
        jobs=jobs or CORES,
        seed=seed,
        sources=labels.sources,
        progress=progress,
    )
    save_pack(pack, folder)
    return pack


def check_folder(folder: Path) -> None:
    """Refuse, before any work, a place where the pack could not be saved or would replace something else."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise UsageError(f"{nearest} is a file. A pack is a folder, so name another place.")
    if not os.access(nearest, os.W_OK):
        raise UsageError(f"{nearest} is read-only. Name another place for the pack.")
    if (folder / MANIFEST).exists() and not any(folder.glob("weights-*.npz")):
        raise UsageError(f"{folder} is no pack, and its {MANIFEST} would be replaced. Name another folder.")


def check_methods(methods: Sequence[str]) -> None:
    for method in methods:
        if method not in METHODS:
            raise UsageError(f"There is no method {method}. Choose one of: {', '.join(METHODS)}.")
