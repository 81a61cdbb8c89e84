"""Small fixed-size summaries of a text, by which texts can be compared without being kept."""

from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

BINS = 128
CLAUSE_BITS = 512
MIX = np.uint64(0x9E3779B97F4A7C15)
"""An odd multiplier that spreads low bits over all the high ones."""
_RUN = 4
_SHORTEST = 40
_EMPTY = np.iinfo(np.uint32).max
# ASCII letters in lower case and digits. Everything else parts words, so curly and straight quotes agree.
_LETTERS = bytes(ord(chr(code).lower()) if code < 128 and chr(code).isalnum() else 0 for code in range(256))


def sketch_document(text: str) -> tuple[bytes, bytes]:
    """A hash of the text but for its spacing, and a MinHash of its runs of four words.

    Two MinHashes agree in about the share of places in which the texts share their runs. A very short
    text has none.
    """
    data = text.encode(errors="replace")
    packed = data.translate(None, b" \t\n\r\f\v")
    exact = blake2b(packed, digest_size=16).digest() if packed else b""
    words, _ = _words(data)
    if len(words) < _SHORTEST:
        return exact, b""
    runs = np.zeros(len(words) - _RUN + 1, np.uint64)
    for offset in range(_RUN):
        runs = _mix(runs ^ words[offset : offset + len(runs)])
    least = np.full(BINS, _EMPTY, np.uint32)
    np.minimum.at(least, (runs >> np.uint64(57)).astype(np.intp), runs.astype(np.uint32))
    # An empty bin borrows from the next full one, so that short texts do not agree by being short.
    full = np.flatnonzero(least != _EMPTY)
    return exact, least[full[np.searchsorted(full, np.arange(BINS)) % len(full)]].astype("<u4").tobytes()


def sketch_clause(text: str) -> bytes:
    """A bit for each word of four letters or more."""
    words, lengths = _words(text.encode(errors="replace"))
    bits = np.zeros(CLAUSE_BITS, bool)
    bits[words[lengths > 3] % CLAUSE_BITS] = True
    return np.packbits(bits).tobytes()


def _words(data: bytes) -> tuple[NDArray[np.uint64], NDArray[np.intp]]:
    """Each word's hash and length. The hash is a sum over its pairs of letters, which needs no loop."""
    codes = np.frombuffer(b"\0%b\0" % data.translate(_LETTERS), np.uint8)
    starts, ends = np.flatnonzero(np.diff(codes != 0)).reshape(-1, 2).T
    pairs = _PAIR_HASHES.take(codes[:-1].astype(np.uint16) << 7 | codes[1:])
    return np.add.reduceat(pairs, starts), ends - starts


def _mix(values: NDArray[np.uint64]) -> NDArray[np.uint64]:
    values = values * MIX
    return values ^ (values >> np.uint64(32))


_PAIR_HASHES = _mix(_mix(np.arange(1 << 14, dtype=np.uint64)))
"""Two separators hash to 0, so the width of the gap after a word does not count."""
