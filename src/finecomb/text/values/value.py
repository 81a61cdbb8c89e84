"""What the finders return, and the pieces of pattern that they share."""

import re
from typing import NamedTuple

from text_to_num import text2num

PERPETUAL = "perpetual"
REDACTED = "redacted"

DASH = r"[-‐‑‒–]"
BLANK = r"(?:\[[^\[\]\w]{0,12}\]|\[(?:redacted|omitted|x{2,6})\]|\*(?:\s?\*){1,9})"
"""The mark that a filing leaves where a figure was taken out."""

_NUMBER_WORD = (
    r"(?:(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|hundred|thousand|million|billion)"
)
NUMBER_WORDS = rf"{_NUMBER_WORD}(?:(?:\s{{1,9}}and)?(?:\s|{DASH}){{1,9}}{_NUMBER_WORD}){{0,14}}\b"

_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_RANKS = {word: rank for rank, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
ORDINAL_WORDS = rf"(?:(?:twenty|thirty)(?:\s|{DASH}){{1,3}})?(?:{'|'.join(_RANKS)})"
# PDF text often has a space inside a superscript, as in "10t h".
ORDINAL_END = r"\s?(?:s\s?t|n\s?d|r\s?d|t\s?h)(?![a-z])"
_RUN = re.compile(r"[^\W_]+")


class Value(NamedTuple):
    """A normalised value, and the span of the text that states it."""

    value: str
    start: int
    end: int
    ambiguous: bool = False


def words_of(text: str) -> list[str]:
    """The runs of letters and digits, in lower case."""
    return _RUN.findall(text.casefold())


def read_number(words: str) -> int | None:
    """The number that `NUMBER_WORDS` matched, unless the words make none (`two three`)."""
    try:
        return int(text2num(" ".join(word for word in words_of(words) if word != "and"), "en"))
    except ValueError:
        return None


def read_ordinal(words: str) -> int:
    """The number that `ORDINAL_WORDS` matched."""
    return sum({"twenty": 20, "thirty": 30}.get(word) or _RANKS.get(word, 0) for word in words_of(words))
