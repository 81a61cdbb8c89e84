"""Training a pack from anyone's labels."""

import os
from collections.abc import Sequence
from os import PathLike
from pathlib import Path

from finecomb.errors import UsageError
from finecomb.labels import Labels
from finecomb.packs.pack import Pack
from finecomb.packs.storage import save_pack
from finecomb.packs.topics import METHODS
from finecomb.packs.training import train_pack
from finecomb.progress import Progress, silent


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
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{folder} is a file. A pack is a folder, so name another place.")
    # Making the folder now finds a place that cannot be written before the work, not after it.
    folder.mkdir(parents=True, exist_ok=True)
    pack = train_pack(
        labels.examples,
        labels.fields,
        name=folder.resolve().name,
        method=method,
        jobs=jobs or os.cpu_count() or 1,
        seed=seed,
        sources=labels.sources,
        progress=progress,
    )
    save_pack(pack, folder)
    return pack


def check_methods(methods: Sequence[str]) -> None:
    for method in methods:
        if method not in METHODS:
            raise UsageError(f"There is no method {method}. Choose one of: {', '.join(METHODS)}.")
