"""Judging the text that another program's OCR hid in a scan. It comes with no confidence."""

import re
from functools import cache
from importlib.resources import files

WORD = re.compile(r"(?<![\w’'-])[A-Za-z]?[a-z]{2,}(?![\w’'-])")
_FOREIGN = {"de", "la", "le", "les", "der", "die", "und", "di", "del", "het", "van", "och", "og", "que"}
_LEAST_WORDS = 30
_UNKNOWN_SHARE = 0.15


def is_misread(text: str) -> bool:
    """Bad OCR writes words that look right, so it takes a list of real ones to tell."""
    words = [word for word in WORD.findall(text) if word.islower()]  # The others may be names.
    if len(words) < _LEAST_WORDS or sum(word in _FOREIGN for word in words) > 0.05 * len(words):
        return False
    known = _known_words()
    return sum(word not in known for word in words) > _UNKNOWN_SHARE * len(words)


@cache
def _known_words() -> frozenset[str]:
    """The common words of CUAD's contracts. `benchmarks/ocr_layers.py --write` lists them."""
    return frozenset(files("finecomb.reading.pdf").joinpath("words.txt").read_text(encoding="utf-8").split())
