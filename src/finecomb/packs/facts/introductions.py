"""Names in the places where contracts introduce their parties. They inform the tagger, and back it up."""

import re
from typing import NamedTuple

from finecomb.packs.facts.view import View, remembered

COMPANY_WORDS = "inc incorporated corp corporation llc ltd limited lp llp plc gmbh ag company co bank trust sa nv bv pty pte ab"

_FORM = (
    r"(?i:inc|incorporated|corp|corporation|ltd|limited|co|plc|gmbh|l\.?l\.?[cp]|l\.?p|n\.a|s\.?a|[nb]\.?v|ag|ab"
    r"|s\.?p\.?a|s\.?a\.?s|s\.?r\.?l|pty|pte|jr)\b\.?"
)
_STOP = r"(?!(?i:and|an?|with|having|whose|located|here\w+|whereas|dated|table|witnesseth|recitals|address|by|this)\b)"
_WORD = rf"{_STOP}(?:[^\W\d_a-z]|[a-z]{{1,2}}[A-Z]|\w+\.com)(?:[\w&'/-]|\.(?=\w)|(?<=\b[A-Z])\.)*"
_PART = (
    rf"\s{{1,2}}(?:(?:of|de|&|the|\d\w*)\s{{1,2}}){{0,2}}(?!{_FORM}){_WORD}"
    r"|\s\([A-Z][\w .]{1,16}\)(?=\s+[A-Z])"
)
_NAME = rf"{_WORD}(?:{_PART}){{0,9}}(?:,?\s{{0,2}}(?<!\w){_FORM}){{0,3}}"
_INTRODUCED = re.compile(
    r"(?:(?P<opens>\b(?i:between|among|amongst):?)|(?P<joins>\b(?i:and)\b:?)|(?P<labelled>:)"
    r"|(?P<follows>[);]\s?[,;]?|\b[1-9]\.)|(?P<starts>^))"
    rf"\s{{0,80}}(?:the\s)?(?=(?P<name>{_NAME}))"
)
_DESCRIBED = re.compile(
    r",?\s*(?:\(|(?:an?|with|having|whose|located|here\w+|of|as|organi\w+|d/b/a)\b)", re.IGNORECASE
)
_ENDS_IN_FORM = re.compile(rf"\s{_FORM}$")
_LONGEST = 2500


class Introduction(NamedTuple):
    start: int
    end: int
    cue: int
    """A number for what stands before it and after it, never 0."""


@remembered
def introductions(view: View, sentence: int) -> list[Introduction]:
    """Capitalised runs after `between`, `and` or the like that end in a company's form or are then described."""
    start, end = view.span(sentence)
    text, found = view.text[start : min(end + 40, start + _LONGEST)].replace("\n", " "), []
    for match in _INTRODUCED.finditer(text):
        first, last = match.span("name")
        formed, described = (
            _ENDS_IN_FORM.search(match["name"]) is not None,
            _DESCRIBED.match(text, last) is not None,
        )
        if start + first < end and (formed or described or match["opens"]):
            lead = next(group for group, words in enumerate(match.groups(), 1) if words is not None)
            found.append(Introduction(start + first, start + last, 4 * lead + 2 * formed + described))
    return found
