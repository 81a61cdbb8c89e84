"""Defined terms and cross-references."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

from finecomb.document import Definition, Reference, Section, Span
from finecomb.text.markers import ATTACHMENT_WORDS, ITEM, after_markers
from finecomb.text.scanning import matches, narrow_lower, offsets_of

_QUOTED = re.compile(r"[\"“‘]([A-Z0-9][^\"“”]{0,70}?)[,.]?[\"”’](?!\w)")
_MEANS = (
    r"(?:shall\s+|will\s+)?"
    r"(?:means?|ha(?:s|ve)\s+the\s+(?:\w+\s+)?meanings?|refers?\s+to|(?:is|be)\s+defined)\b"
)
_DEFINES = re.compile(
    rf"[^.;\"“]{{0,70}}?\b{_MEANS}|\s*(?:[:–—]|-\s)|\s+(?:shall\s+)?includes?\b|\s+(?:or|and)\s+[\"“]"
)
_NAMED = re.compile(r"\([^()]{0,120}\Z|(?:referred\s+to|known|called)(?:\s+\w+){0,4},?\s*\Z")
_UNQUOTED = re.compile(rf"((?:[A-Z][\w-]*\s+(?:(?:of|in|and)\s+)?){{1,5}}){_MEANS}")
_LONGEST_LIST = 30

_ATTACHMENTS = ATTACHMENT_WORDS.split("|")
_WORDS = ("Section", "Clause", "Paragraph", "Article", *_ATTACHMENTS)
_STEMS = [word.lower() for word in _WORDS if word != "Annexure"]  # "annex" finds it too
_NUMBER = rf"(?:\d{{1,3}}(?:\.\d{{1,3}}){{0,5}}+|[IVX]{{1,6}}|[A-Z](?:-\d\d?)?)(?!\w|-\d)(?:{ITEM})*"
_REFERENCE = re.compile(rf"((?i:{'|'.join(_WORDS)}))([sS])?\s+[\"“]?({_NUMBER})")
_NEXT = re.compile(
    rf"(?:,\s+(?:and\s+|or\s+)?|\s+(?:and|or|through|to)\s+)({_NUMBER})(?!\s+(?:days|months|years))"
)
_OF_ATTACHMENT = re.compile(rf"\s+(?:of|to|in)\s+({ATTACHMENT_WORDS})\s+({_NUMBER})")
_ELSEWHERE = re.compile(
    r"\s+of\s+(?:the\s+|that\s+)?(?!Agreement|Contract|Lease|Terms|AGREEMENT|THIS|This)[A-Z\d]"
)


def find_definitions(text: str, sentences: Sequence[Span]) -> list[Definition]:
    """Each defined term in order, with the sentence that defines it and any list that completes it."""
    places = []
    for found in matches(_QUOTED, text, '"“‘'):
        start, end = found.span()
        if _DEFINES.match(text, end) or _NAMED.search(text, max(start - 120, 0), start):
            places.append((_sentence_at(sentences, start), start, found[1]))
    for offset in offsets_of(text, [" mean"]):
        index = _sentence_at(sentences, offset)
        if index >= 0 and offset - sentences[index].start < 90:
            start = after_markers(text, *sentences[index])
            unquoted = _UNQUOTED.match(text, start)
            if unquoted and unquoted[1].strip() not in ("This", "It", "That"):
                places.append((index, start, unquoted[1]))
    return [
        Definition(" ".join(term.split()), sentences[index].start, _list_end(text, sentences, index))
        for index, start, term in sorted(set(places))
        if index >= 0 and start < sentences[index].end
    ]


def _sentence_at(sentences: Sequence[Span], offset: int) -> int:
    return bisect_right(sentences, offset, key=itemgetter(0)) - 1


def _list_end(text: str, sentences: Sequence[Span], index: int) -> int:
    end = sentences[index].end
    for start, stop in sentences[index + 1 : index + _LONGEST_LIST]:
        if text[end - 1] == "." or text[start] != "(":
            break
        end = stop
    return end


def find_references(text: str, sections: Sequence[Section], contents: Sequence[Span]) -> list[Reference]:
    """Each reference to a part of this contract, in order, whether or not the document holds that part."""
    starts = {section.start for section in sections}
    numbers = {section.number for section in sections}
    references = []
    for offset in offsets_of(narrow_lower(text), _STEMS):
        found = _REFERENCE.match(text, offset)
        if found and offset not in starts and not any(start <= offset < end for start, end in contents):
            references += _listed(text, found, numbers)
    return references


def _listed(text: str, found: re.Match[str], numbers: set[str]) -> list[Reference]:
    """The references of `Sections 2, 3 and 5`. None if they are to a statute or to another contract."""
    word = found[1].title()
    places = [(found[3], found.start(), found.end())]
    while (more := _NEXT.match(text, places[-1][2])) and (found[2] or "." in more[1]):
        places.append((more[1], *more.span(1)))
    prefix = ""
    if attachment := _OF_ATTACHMENT.match(text, places[-1][2]):
        prefix = f"{attachment[1]} {attachment[2]}, "
    elif _ELSEWHERE.match(text, places[-1][2]):
        return []
    return [Reference(prefix + _number(word, label, numbers), start, end) for label, start, end in places]


def _number(word: str, label: str, numbers: set[str]) -> str:
    """The label as the document's sections are cited. Drafters mix `Article 5` and `Section 5`."""
    if word in _ATTACHMENTS:
        return f"{word} {label}"
    plain = word != "Article" or "." in label
    forms = [label, f"{word} {label}", f"Article {label}"] if plain else [f"Article {label}", label]
    return next((form for form in forms if form in numbers), forms[0])
