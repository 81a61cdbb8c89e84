"""Folds for cross-validation."""

from collections.abc import Sequence
from hashlib import blake2b

import numpy as np

from finecomb.learning.arrays import Ints


def assign_folds(keys: Sequence[str], folds: int, seed: int) -> Ints:
    """A fold for each key, such as a contract's text.

    Keys that differ only in white space share a fold, so that no copy is tested on its original. Folds hold
    equally many distinct keys, give or take one, and the order of the keys does not matter.
    """
    if folds < 1:
        raise ValueError(f"There must be at least one fold, not {folds}.")
    digests = [_digest(key, seed) for key in keys]
    fold_of = {digest: place % folds for place, digest in enumerate(sorted(set(digests)))}
    return np.array([fold_of[digest] for digest in digests], np.int32)


def _digest(key: str, seed: int) -> bytes:
    return blake2b(f"{seed} {''.join(key.split())}".encode(errors="surrogatepass"), digest_size=16).digest()
