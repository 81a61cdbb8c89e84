"""Sentences as the word pieces that an encoder reads."""

import string
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from finecomb.packs.topics.context import Context
from finecomb.text.tokens import Shape, Tokens, hash_word, tokenise_text

_HEADING = 16
_LEAD_IN = 24
_SENTENCE = 200
_LONGEST_WORD = 30


class Line(NamedTuple):
    """A sentence after its headings and lead-in, which take the first `context` pieces."""

    pieces: list[int]
    context: int


class Speller:
    """BERT's uncased word pieces, spelled from our own tokens so that typography never changes them."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._numbers = {piece: number for number, piece in enumerate(vocabulary)}
        self._marks = {hash_word(mark): (self._numbers[mark],) for mark in string.punctuation}
        self._word = lru_cache(maxsize=1 << 16)(self._split)
        self._heading = lru_cache(maxsize=1 << 10)(self._spell_heading)

    def lines(self, text: str, tokens: Tokens, context: Context, rows: Iterable[int]) -> Iterator[Line]:
        opening, pause = self._numbers["[CLS]"], self._numbers["[SEP]"]
        for row in rows:
            before = [opening, *self._heading(context.headings[context.heading[row]]), pause]
            if (lead_in := context.lead_in[row]) >= 0:
                before += [*_ends(self._spell(text, tokens, lead_in), _LEAD_IN), pause]
            yield Line([*before, *_ends(self._spell(text, tokens, row), _SENTENCE), pause], len(before))

    def _spell_heading(self, heading: str) -> list[int]:
        return self._spell(heading, tokenise_text(heading), 0)[-_HEADING:]

    def _spell(self, text: str, tokens: Tokens, row: int) -> list[int]:
        run = slice(tokens.bounds[row], tokens.bounds[row + 1])
        columns = (
            column[run].tolist() for column in (tokens.starts, tokens.ends, tokens.folded, tokens.shapes)
        )
        pieces: list[int] = []
        for start, end, folded, shape in zip(*columns, strict=True):
            pieces += self._marks.get(folded, ()) if shape == Shape.MARK else self._word(text[start:end])
        return pieces

    def _split(self, word: str) -> tuple[int, ...]:
        """Take the longest known piece again and again. Each ASCII letter and digit is one."""
        rest = unicodedata.normalize("NFKD", word[:_LONGEST_WORD]).lower().encode("ascii", "ignore").decode()
        pieces: list[int] = []
        while rest:
            glue = "##" if pieces else ""
            size = next((size for size in range(len(rest), 0, -1) if glue + rest[:size] in self._numbers), 0)
            if size:
                pieces.append(self._numbers[glue + rest[:size]])
            rest = rest[max(size, 1) :]
        return tuple(pieces)


def _ends(pieces: list[int], most: int) -> list[int]:
    """A run that is too long keeps its start and its end."""
    return pieces if len(pieces) <= most else pieces[: most // 2] + pieces[-most // 2 :]
