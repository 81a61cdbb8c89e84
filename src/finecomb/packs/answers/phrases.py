"""Wording that is known to speak for a choice, before any label is seen. See phrases.toml."""

import re
import tomllib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from msgspec import Struct

from finecomb.learning.arrays import Bools

_GAPS = {" ... ": r".{0,250}?\b", " .. ": r".{0,60}?\b"}


class Phrase(Struct, frozen=True):
    """Regular expressions that one lower-cased sentence must match, and must not."""

    choice: str
    required: tuple[str, ...]
    forbidden: tuple[str, ...]
    precision: float = 0.0
    """How often the labels bore it out."""

    def matches(self, sentence: str) -> bool:
        for pattern in self.required:
            if not _compiled(pattern).search(sentence):
                return False
        return not any(_compiled(pattern).search(sentence) for pattern in self.forbidden)


def known_phrases(question: str) -> tuple[Phrase, ...]:
    """The phrases for a question's id. Most questions have none."""
    choices = _table()["questions"].get(question, {})
    return tuple(_parse(choice, line) for choice, lines in choices.items() for line in lines)


def match_phrases(phrases: Sequence[Phrase], sentences: Sequence[str]) -> Bools:
    """A row a sentence and a column a phrase."""
    hits = [[phrase.matches(sentence) for phrase in phrases] for sentence in sentences]
    return np.array(hits, np.bool_).reshape(len(sentences), len(phrases))


def _parse(choice: str, line: str) -> Phrase:
    parts = [_expand(part) for part in " ".join(line.split()).replace(" |", "|").split(" & ")]
    required = tuple(part for part in parts if not part.startswith("!"))
    forbidden = tuple(part[1:] for part in parts if part.startswith("!"))
    return Phrase(choice, required, forbidden)


def _expand(part: str) -> str:
    part = re.sub(r"<([a-z-]+)>", lambda name: f"(?:{_expand(_table()['words'][name[1]])})", part)
    for mark, gap in _GAPS.items():
        part = part.replace(mark, gap)
    return part


@cache
def _table() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("phrases.toml").read_text(encoding="utf-8"))


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """On first use, since most patterns are never reached and compiling them all would delay every start."""
    try:
        return re.compile(pattern)
    except re.error as error:
        raise ValueError(f"A phrase of this pack is damaged ({error}). Copy or train it again.") from error
