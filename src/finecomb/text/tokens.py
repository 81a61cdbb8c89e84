"""A document's words and marks as flat arrays of offsets and hashes.

Typography never changes a token: curly quotes, dashes, ligatures, accents, soft hyphens and line breaks all
give what their plain forms give.
"""

import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from itertools import chain

import numpy as np

from finecomb.document import Document
from finecomb.learning.arrays import Bytes, Hashes, Ints
from finecomb.learning.compiled import kernel
from finecomb.learning.hashing import HASH_START, extend, scramble


class Shape(IntEnum):
    LOWER = 0
    TITLE = 1
    UPPER = 2
    NUMBER = 3
    MIXED = 4
    """Letters with digits, as in `1st`."""
    MARK = 5


@dataclass(frozen=True, slots=True)
class Tokens:
    """A token is a run of letters and digits, or one mark. A rule or a row of dots is one mark."""

    starts: Ints
    ends: Ints
    cased: Hashes
    folded: Hashes
    """Lower-cased, with every digit as 0."""
    shapes: Bytes
    bounds: Ints
    """The first token of each sentence, and then the number of tokens."""


# What a character is. The last three are bits, so that a word can gather them.
_SPACE, _INVISIBLE, _MARK, _RULE, _LOWER, _UPPER, _DIGIT = 0, 1, 2, 3, 4, 8, 16
_LONGEST_LIGATURE = 3
_ASCII = 128
_PLAIN_MARKS = {
    **dict.fromkeys("‘’‚‛′`´ʼ", "'"),
    **dict.fromkeys("“”„‟″«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
}
_PLAIN_LIGATURES = str.maketrans({"œ": "oe", "Œ": "OE", "æ": "ae", "Æ": "AE"})


def tokenise(document: Document) -> Tokens:
    """The tokens of a document's sentences."""
    edges = np.fromiter(chain.from_iterable(document.sentences), np.int32, 2 * len(document.sentences))
    return _tokenise(document.text, edges.reshape(-1, 2))


def tokenise_text(text: str) -> Tokens:
    """The tokens of a text taken as one sentence."""
    return _tokenise(text, np.array([[0, len(text)]], np.int32))


@lru_cache(maxsize=1 << 14)
def hash_word(word: str) -> int:
    """What `Tokens.folded` holds for a word or a mark."""
    folded = tokenise_text(word).folded
    if len(folded) != 1:
        raise ValueError(f"{word!r} is {len(folded)} tokens, not one. Use tokenise_text for a phrase.")
    return int(folded[0])


def _tokenise(text: str, sentences: Ints) -> Tokens:
    if sentences.size and (sentences.min() < 0 or sentences.max() > len(text)):
        raise ValueError(f"A sentence lies outside the text of {len(text)} characters.")
    codes = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.int32).copy()
    exotic = codes >= _ASCII
    alphabet, places = np.unique(codes[exotic], return_inverse=True)
    codes[exotic] = _ASCII + places
    table = np.vstack([_ASCII_TABLE, *map(_describe, alphabet.tolist())])
    return Tokens(*_scan(codes, table, sentences))


@lru_cache(maxsize=1 << 14)
def _describe(code: int) -> Hashes:
    """A character's row of the table: what it is, then its plain spelling as (cased, folded) pairs."""
    character = _PLAIN_MARKS.get(chr(code), chr(code))
    parts = unicodedata.normalize("NFKD", character).translate(_PLAIN_LIGATURES)
    plain = "".join(part for part in parts if not unicodedata.combining(part)).strip() or character
    kind = _classify(character, plain)
    row = np.zeros(1 + 2 * _LONGEST_LIGATURE, np.uint32)
    row[0] = kind
    for place, part in enumerate(plain[: 1 if kind == _RULE else _LONGEST_LIGATURE]):
        row[1 + 2 * place] = ord(part)
        row[2 + 2 * place] = ord("0" if kind == _DIGIT else part.lower()[0])
    return row


def _classify(character: str, plain: str) -> int:
    category = unicodedata.category(character)
    if character.isspace() or category == "Cc":
        return _SPACE
    if category in ("Cf", "Mn", "Me"):
        return _INVISIBLE
    if character.isdecimal():
        return _DIGIT
    if character.isalpha():
        return _UPPER if character.isupper() else _LOWER
    return _RULE if plain[0] in ".-_*=" else _MARK


_ASCII_TABLE = np.array([_describe(code) for code in range(_ASCII)])


@kernel
def _scan(codes: Ints, table: Hashes, sentences: Ints) -> tuple[Ints, Ints, Hashes, Hashes, Bytes, Ints]:
    most = np.maximum(sentences[:, 1] - sentences[:, 0], 0).sum()
    starts, ends = np.empty(most, np.int32), np.empty(most, np.int32)
    cased, folded = np.empty(most, np.uint32), np.empty(most, np.uint32)
    shapes = np.empty(most, np.uint8)
    bounds = np.zeros(len(sentences) + 1, np.int32)
    count = 0
    for sentence in range(len(sentences)):
        at, stop = sentences[sentence, 0], sentences[sentence, 1]
        while at < stop:
            first = codes[at]
            opening = table[first, 0]
            if opening <= _INVISIBLE:
                at += 1
                continue
            starts[count] = at
            as_written, lowered = _spell(table, first, HASH_START, HASH_START)
            kinds = opening
            at += 1
            end = at
            while at < stop:
                code = codes[at]
                kind = table[code, 0]
                if opening >= _LOWER and kind >= _LOWER:
                    as_written, lowered = _spell(table, code, as_written, lowered)
                    kinds |= kind
                    end = at + 1
                elif opening == _RULE and table[code, 1] == table[first, 1]:
                    end = at + 1
                elif kind != _INVISIBLE:
                    break
                at += 1
            ends[count] = end
            cased[count], folded[count] = scramble(as_written), scramble(lowered)
            shapes[count] = _shape(opening, kinds)
            count += 1
        bounds[sentence + 1] = count
    # Copies, so that a document keeps only the memory that its tokens need.
    return (
        starts[:count].copy(),
        ends[:count].copy(),
        cased[:count].copy(),
        folded[:count].copy(),
        shapes[:count].copy(),
        bounds,
    )


@kernel
def _spell(table: Hashes, code: int, cased: np.uint64, folded: np.uint64) -> tuple[np.uint64, np.uint64]:
    for place in range(1, 2 * _LONGEST_LIGATURE, 2):
        if table[code, place] == 0:
            break
        cased, folded = extend(cased, table[code, place]), extend(folded, table[code, place + 1])
    return cased, folded


@kernel
def _shape(opening: int, kinds: int) -> int:
    if opening < _LOWER:
        return Shape.MARK.value
    if kinds & _DIGIT:
        return Shape.NUMBER.value if kinds == _DIGIT else Shape.MIXED.value
    if kinds == _UPPER:
        return Shape.UPPER.value
    return Shape.TITLE.value if opening == _UPPER else Shape.LOWER.value
