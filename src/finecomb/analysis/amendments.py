"""What a document says of itself: its title and dates, whether it is a draft, and what it amends."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from finecomb.analysis.findings import NOTHING, Cite, Finding
from finecomb.document import Document
from finecomb.text.values import Value, find_dates, words_of
from finecomb.text.values.value import ORDINAL_WORDS, read_ordinal

_HEAD = 700
_PREAMBLE = 1500
_RECITALS = 4000
_NOUN = r"(?:agreement|contract|lease|licen[cs]e|plan|note|letter|guaranty|indenture)"
_TITLE = re.compile(rf"(?im)^[^\n]{{0,90}}\b(?:{_NOUN}|amendment|addendum)\b[^\n]{{0,60}}$")
_AMENDING = r"(?:amendment|addendum|modification|supplement|variation|amending\sagreement)"
_AMENDMENT = re.compile(
    rf"\b(?:{_AMENDING}\b(?!\s(?:and\srestatement|or\b))|(?:extension|novation|assumption)\sagreement)", re.I
)
_SELF = re.compile(rf"\bthis\s(?:{ORDINAL_WORDS}\s)?[“\"]?{_AMENDING}\b", re.I)
_RESTATED = re.compile(r"\b(?:amended\s(?:and|&)\s)?restate(?:d|ment)\b", re.I)
_NUMBER = re.compile(
    rf"\b(?:(?P<words>{ORDINAL_WORDS})\s{_AMENDING}|{_AMENDING}\s(?:no\.?|number|#)?\s?(?P<figure>\d{{1,2}})\b(?![-/.]\d))",
    re.I,
)
_NAME = rf"(?P<name>(?:(?:[A-Z][\w/&-]*|and|of|&)\s){{0,7}}(?i:{_NOUN})|[a-z]+\s{_NOUN})"
_DATED = re.compile(
    rf"{_NAME}\b(?:(?!(?i:\bthis\b|\bis\b|{_AMENDING}))[^;]){{0,220}}?"
    r"\b(?i:dated|effective|made|entered\sinto|executed|signed|as\sof|on|of)\b(?i:[\s,]|as|of|on|the|effective|date)*$"
)
_NAMED = re.compile(rf"(?i:{_AMENDING})\b[^\n]{{0,15}}?\s(?i:to|of)\s+(?i:the\s)?{_NAME}")
_CHANGE = re.compile(
    r"\b(?:amended|deleted|replaced|modified|restated|revised|changed|superseded|added|struck|stricken"
    r"|amends?|delete|replace|shall\sread|no\slonger)\b",
    re.I,
)
_SECTION_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3}){0,3}|[IVX]{1,6}\b)(?:\s?\(\w{1,4}\)){0,3}"
_SECTIONS = re.compile(
    rf"(?i:\b(?:sub)?(?:section|article|paragraph|clause)s?|§§?)\s?"
    rf"({_SECTION_NUMBER}(?:(?:,\s|,?\s(?:and|&)\s){_SECTION_NUMBER}){{0,12}})"
)
_ATTACHMENT = re.compile(r"\b(?:Exhibit|Schedule|Annex|Appendix)\s(?:[A-Z]|\d{1,2})\b")
_NEW_PARTY = re.compile(
    r"\b(?:novat|substituted\sfor|in\splace\sof\s[A-Z]|successor[\s-]in[\s-]interest\sto|changed\sits\sname"
    r"|formerly\sknown\sas|f/k/a|added\sas\sa\sparty|becomes?\sa\sparty|assigned\s(?:the|its\s\w+\s\w+\sthe)\sAgreement)"
)
_DRAFT = re.compile(r"\bDRAFT\b|(?m:^\W*(?:\w+\s){0,2}[Dd]raft\b)|(?i:for discussion (?:purposes )?only)")
_DRAFT_NAME = re.compile(r"(?<![a-z])(?:draft|redline|markup|blackline)(?![a-z])", re.I)
_GENERIC = frozenset(
    "a amended and agreement certain contract existing of original prior restated said that the this".split()
)


class Base(Struct, frozen=True, array_like=True, gc=False):
    """An earlier agreement, as a later one names it."""

    title: str
    date: str | None = None


class Change(Struct, frozen=True, array_like=True, gc=False):
    section: str
    cite: Cite


class Identity(Struct, frozen=True, array_like=True, gc=False):
    title: str = ""
    date: str | None = None
    dates: tuple[str, ...] = ()
    """Every date that it may be known by."""
    names: str = ""
    """The capitalised words of its preamble, in lower case. They stand in where a party was not identified."""
    draft: bool = False
    amendment: bool = False
    restated: bool = False
    number: int | None = None
    bases: tuple[Base, ...] = ()
    changes: tuple[Change, ...] = ()
    changes_party: bool = False


def identify(name: str, document: Document, facts: Mapping[str, Finding]) -> Identity:
    text = document.text
    line = _TITLE.search(text, 0, _HEAD)
    title = facts.get("document-name", NOTHING).value or (line[0].strip() if line else "")
    heading = f"{title}\n{line[0] if line else ''}"
    bases = list(_dated_bases(text))
    amendment = bool(_AMENDMENT.search(heading) or _SELF.search(text, 0, _PREAMBLE))
    restated = not amendment and _RESTATED.search(heading) is not None
    if not (amendment or restated) and bases:
        amendment = _is_letter_amendment(text)
    if not (amendment or restated):
        bases = []
    cited = {base.date for base in bases}
    stated = [
        date for fact in ("agreement-date", "effective-date") for date in facts.get(fact, NOTHING).values
    ]
    written = [date.value for date in find_dates(text, 0, _PREAMBLE)][:2]
    dates = tuple({date: None for date in stated + written if date not in cited and date[:1].isdigit()})
    if amendment and not bases and (named := _NAMED.search(text, 0, _PREAMBLE)):
        bases = [Base(_tidy(named["name"]))]
    return Identity(
        title=title,
        date=dates[0] if dates else None,
        dates=dates,
        names=" ".join(words_of(" ".join(word for word in text[:_PREAMBLE].split() if not word.islower()))),
        draft=bool(_DRAFT.search(text, 0, _HEAD) or _DRAFT_NAME.search(name.rpartition("/")[2])),
        amendment=amendment,
        restated=restated,
        number=_number(f"{heading}\n{text[:200]}") if amendment else None,
        bases=tuple(bases),
        changes=tuple(_changes(name, document)) if amendment else (),
        changes_party=amendment and _NEW_PARTY.search(text) is not None,
    )


def title_words(title: str) -> frozenset[str]:
    """The stems that tell one agreement's title from another's."""
    return frozenset(word[:5] for word in words_of(title) if word not in _GENERIC)


def _dated_bases(text: str) -> Iterator[Base]:
    """Each agreement that the recitals name with a date, other than this one."""
    previous = 0
    for date in find_dates(text, 0, _RECITALS):
        start = max(previous, date.start - 320)
        if base := _base_before(" ".join(text[start : date.start].split()) + " ", date):
            yield base
        previous = date.end


def _base_before(words: str, date: Value) -> Base | None:
    position = 0
    while match := _DATED.search(words, position):
        lead = words[max(match.start() - 40, 0) : match.end("name")]
        # In "This Amendment to the Supply Agreement, dated ...", the date is the amendment's own.
        own = re.search(
            rf"(?i)\bthis\b(?!.*\b(?:amends|certain|modifies|supplements)\b)|{_AMENDING}\W+$", lead
        )
        if not own and not re.search(rf"(?i){_AMENDING}", match["name"]):
            return Base(_tidy(match["name"]), date.value)
        position = match.end("name")
    return None


def _tidy(name: str) -> str:
    name = re.sub(r"(?i)^(?:(?:and|of|the|that|certain|an?|whereas|&)\s)+", "", " ".join(name.split()))
    return name if name != name.upper() and name != name.lower() else name.title()


def _is_letter_amendment(text: str) -> bool:
    wording = r"(?i)\b(?:agreement|lease|contract)\b[^.]{0,40}\b(?:is|be)\s(?:hereby\s|deemed\s)?amended\b[^.]{0,40}as\sfollows"
    return re.search(wording, text[:_RECITALS]) is not None


def _number(heading: str) -> int | None:
    if (match := _NUMBER.search(heading)) is None:
        return None
    return int(match["figure"]) if match["figure"] else read_ordinal(match["words"])


def _changes(name: str, document: Document) -> Iterator[Change]:
    """The sections that each amending sentence names ahead of its new words."""
    seen = set()
    for start, end in document.sentences:
        if verb := _CHANGE.search(document.text, start, end):
            words = document.quote(start, end)
            head = re.split(r":|\bto read\b", words, maxsplit=1)[0] if verb.start() > start else words
            lists = _SECTIONS.findall(head)
            sections = [
                number.replace(" ", "") for each in lists for number in re.findall(_SECTION_NUMBER, each)
            ]
            for section in sections + _ATTACHMENT.findall(head):
                if section not in seen:
                    seen.add(section)
                    yield Change(section, Cite.of(name, document, "amendment", start, end))
