"""The addresses that a contract gives for notices."""

import re
from collections.abc import Sequence

from msgspec import Struct

from finecomb.analysis.parties import Party
from finecomb.document import Document

_WHO = r"\s(?:the\s)?([^\s:,;][^:,;\n]{0,60}?)"
_THEN = r"\s?(?::|,?\s(?:to|at)\b:?|,|\n)"
# For text in lower case. Each starts with a fixed word, which makes the search quick.
_LABELS = (
    re.compile(rf"if\s(?:to|for){_WHO}{_THEN}"),
    re.compile(rf"case\sof{_WHO}{_THEN}"),
    re.compile(rf"notices?\sto{_WHO}(?::|\s(?:shall|must|will|should)\sbe\s\w+\s(?:to|at)\b:?)"),
    re.compile(rf"\nto{_WHO}:"),
)
_OFFICE = re.compile(
    r"\b(?:offices?|business|address|located|headquarters)\b[\w\s]{0,20}?\s(?:at|is)\s(?=\w)"
)
_STREET = re.compile(r"\d{1,6}[\w-]*,?\s[A-Z]|\b(?i:box)\s\d|\b\d{5}\b")
_END = re.compile(
    r"(?i:\b(?:with\s(?:an?\s)?(?:\w+\s)?cop(?:y|ies)|or\s(?:to|at)\ssuch|if\sto|(?:all\s|any\s"
    r"|such\s)?notices?|either\sparty|any\sparty)\b)"
    r"|\n\s*(?:\d{1,2}\.\d*\s|\(\w{1,3}\)\s|(?:Section|SECTION|ARTICLE)\s)|\(\s?(?:[“\"]|the\s"
    r"|herein)|(?<=\d{5})\.\s"
    r"|(?<=\d{5}),?\sand\s"
)
_LINE = 45
_LONGEST = 260
_PREAMBLE = 3000


class Address(Struct, frozen=True, array_like=True, gc=False):
    party: str
    text: str
    section: str | None = None


def find_addresses(document: Document, lowered: str, parties: Sequence[Party]) -> tuple[Address, ...]:
    """Each party's address from the notices clause, or failing that from the preamble."""
    if not parties:
        return ()
    found: dict[str, Address] = {}
    for party, start in [*_labelled(lowered, parties), *_in_preamble(lowered, parties)]:
        if party.name not in found and (text := _address_at(document.text, start)):
            found[party.name] = Address(party.name, text, document.citation_at(start))
    return tuple(found.values())


def _labelled(text: str, parties: Sequence[Party]) -> list[tuple[Party, int]]:
    labelled = []
    for match in (match for label in _LABELS for match in label.finditer(text)):
        fits = [party.answers_to(match[1]) for party in parties]
        if max(fits) and fits.count(max(fits)) == 1:
            labelled.append((parties[fits.index(max(fits))], match.end()))
    return labelled


def _in_preamble(text: str, parties: Sequence[Party]) -> list[tuple[Party, int]]:
    """An office belongs to the party that was named last before it."""
    opening = text[:_PREAMBLE].replace("\n", " ")
    offices = []
    for match in _OFFICE.finditer(opening):
        places = [
            opening.rfind(party.name.lower(), max(match.start() - 200, 0), match.start()) for party in parties
        ]
        if max(places) >= 0:
            offices.append((parties[places.index(max(places))], match.end()))
    return offices


def _address_at(text: str, start: int) -> str | None:
    window = text[start : start + _LONGEST]
    end = _END.search(window)
    if end is None and len(window) == _LONGEST:
        window = window[: window.rfind("\n") if "\n" in window.strip() else window.rfind(" ")]
    lines = [line.strip() for line in window[: end and end.start()].splitlines() if line.strip()]
    # Short lines were set as an address; long ones were only wrapped.
    wrapped = any(len(line) > _LINE for line in lines)
    joined = " ".join(line if wrapped or line[-1] in ",:;" else f"{line}," for line in lines)
    address = " ".join(joined.split()).removeprefix("at ").removesuffix(" and").strip(" ,;.")
    return address if _STREET.search(address) else None
