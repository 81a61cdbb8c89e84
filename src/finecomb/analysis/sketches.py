"""Small fixed-size summaries of a text, by which texts can be compared without being kept."""

import re
from hashlib import blake2b
from zlib import crc32

import numpy as np

BINS = 128
CLAUSE_BITS = 512
_SHINGLE = 4
_MIX = np.uint64(0x9E3779B97F4A7C15)
_EMPTY = np.iinfo(np.uint32).max
_WORD = re.compile(r"\w+")


def sketch_document(text: str) -> tuple[bytes, bytes]:
    """A hash of the words, and a MinHash of their runs of four, which is empty for a very short text.

    Two MinHashes agree in about the share of places in which the texts share their runs.
    """
    words = _WORD.findall(text.casefold())
    if not words:
        return b"", b""
    # Marks count towards sameness, since "1.5" is not "15" or "1,5".
    exact = blake2b("".join(text.casefold().split()).encode(errors="replace"), digest_size=16).digest()
    if len(words) < 10 * _SHINGLE:
        return exact, b""
    hashes = np.fromiter(map(crc32, map(str.encode, words)), np.uint64, len(words))
    runs = np.zeros(len(words) - _SHINGLE + 1, np.uint64)
    for offset in range(_SHINGLE):
        runs = (runs ^ (runs >> np.uint64(29)) ^ hashes[offset : offset + len(runs)]) * _MIX
    least = np.full(BINS, _EMPTY, np.uint32)
    np.minimum.at(least, (runs >> np.uint64(57)).astype(np.intp), (runs >> np.uint64(20)).astype(np.uint32))
    # An empty bin borrows from the next full one, so that short texts do not agree by being short.
    full = np.flatnonzero(least != _EMPTY)
    return exact, least[full[np.searchsorted(full, np.arange(BINS)) % len(full)]].astype("<u4").tobytes()


def sketch_clause(text: str) -> bytes:
    """A bit for each longer word."""
    bits = 0
    for word in _WORD.findall(text.casefold()):
        if len(word) > 3:
            bits |= 1 << crc32(word.encode()) % CLAUSE_BITS
    return bits.to_bytes(CLAUSE_BITS // 8, "little")
