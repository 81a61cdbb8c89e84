"""What a document says of itself: its title and dates, whether it is a draft, and what it amends."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from finecomb.analysis.findings import NOTHING, Cite, Finding
from finecomb.analysis.parties import plain_words
from finecomb.document import Document
from finecomb.text.values import Value, find_dates, words_of
from finecomb.text.values.value import ORDINAL_WORDS, read_ordinal

_HEAD = 700
_PREAMBLE = 1500
_RECITALS = 4000
_LETTER = 20_000
_NOUN = r"(?:agreement|contract|lease|licen[cs]e|plan|note|letter|guaranty|indenture)"
_TITLE_NOUN = re.compile(rf"\b(?:{_NOUN}|amendment|addendum)\b", re.I)
_CAPITALS = re.compile(r"\b[A-Z][A-Z'’&/-]+(?:[\s,.]{1,9}(?!THIS\b)(?:[A-Z'’&/#-]+|#?\d{1,2})(?![\w])){0,20}")
_TITLE_LINE = re.compile(r"(?m)^(?!This )(?:(?:[A-Z0-9#(][^\s\"“”]*+|to|of|and|the|for|&) ?){1,14}$")
_AMENDING = r"(?:amendment|addendum|modification|supplement|variation|amending\sagreement)"
_AMENDMENT = re.compile(
    rf"\b(?:{_AMENDING}\b(?!\s(?:and\srestatement|or\b))|(?:extension|novation|assumption)\sagreement)", re.I
)
_OPENS_AMENDMENT = re.compile(rf"(?:{ORDINAL_WORDS}\s)?{_AMENDING}\s(?:to|no)\b", re.I)
_SELF = re.compile(rf"\bthis\s(?:{ORDINAL_WORDS}\s)?[“\"]?{_AMENDING}\b", re.I)
_RESTATED = re.compile(r"\b(?:amended\s(?:and|&)\s)?restate(?:d|ment)\b", re.I)
_NUMBER = re.compile(
    rf"\b(?:(?P<words>{ORDINAL_WORDS})\s{_AMENDING}|{_AMENDING}\s(?:no\.?|number"
    rf"|#)?\s?(?P<figure>\d{{1,2}})\b(?![-/.]\d))",
    re.I,
)
_NAME = rf"(?P<name>(?:(?:[A-Z][\w/&'’-]*|and|of|&)\s){{0,7}}(?i:{_NOUN})|[a-z]+\s{_NOUN})"
_DATED = re.compile(
    rf"{_NAME}\b(?:(?!(?i:\bthis\b|\bis\b|{_AMENDING}))[^;]){{0,220}}?"
    r"\b(?i:dated|effective|made|entered\sinto|executed|signed|as\sof|on|of)\b(?i:[\s,]|as|of|on|the"
    r"|effective|date)*$"
)
_SIGNED = re.compile(rf",[^.;]{{0,120}}? (?:executed|entered into|signed) (?:an?|the|that certain) {_NAME}")
_BY_LETTER = re.compile(
    r"\b(?:agreement|lease|contract)\b[^.]{0,40}\b(?:is|be)\s(?:hereby\s"
    r"|deemed\s)?amended\b[^.]{0,40}as\sfollows"
    r"|\b(?:this\sletter|hereby|wish|desire)\b[^.]{0,40}\samends?\b(?!\sand\srestate)",
    re.I,
)
_NAMED = re.compile(rf"(?i:{_AMENDING})\b[^\n]{{0,15}}?\s(?i:to|of)\s+(?i:the\s)?{_NAME}")
_CHANGE = re.compile(
    r"\b(?:(?<!as\s)amended|deleted|replaced|modified|restated|revised|changed|superseded|added"
    r"|struck|stricken"
    r"|amends?|delete|replace|shall\sread|no\slonger)\b",
    re.I,
)
_SECTION_NUMBER = r"(?:\d{1,3}(?:\.\d{1,3}){0,3}|[IVX]{1,6}\b)(?:\s?\(\w{1,4}\)){0,3}"
_SECTIONS = re.compile(
    rf"(?i:\b(?:sub)?(?:section|article|paragraph|clause)s?|§§?)\s?"
    rf"({_SECTION_NUMBER}(?:(?:,\s|,?\s(?:and|&)\s){_SECTION_NUMBER}){{0,12}})"
    r"(?![\w(]|\.\d|\sof\sthe\s(?:\w+\s){0,3}(?:Code|Act)\b)"
)
_ATTACHMENT = re.compile(r"\b(?:Exhibit|Schedule|Annex|Appendix)\s(?:[A-Z]|\d{1,2})\b(?!\.\d)")
_NEW_PARTY = re.compile(
    r"\b(?:novat|substituted\sfor\s[A-Z]|in\splace\sof\s[A-Z]|successor[\s-]in[\s-]interest\sto"
    r"|changed\sits\sname"
    r"|added\sas\sa\sparty|becomes?\sa\sparty|assigned\s(?:the|its\s\w+\s\w+\sthe)\sAgreement)"
)
_DRAFT = re.compile(r"\bDRAFT\b|(?m:^\W*(?:\w+\s){0,2}[Dd]raft\b)|(?i:for discussion (?:purposes )?only)")
_DRAFT_NAME = re.compile(r"(?<![a-z])(?:draft|redline|markup|blackline)(?![a-z])", re.I)
_GENERIC = {
    "a", "amended", "and", "agreement", "certain", "contract", "existing", "of", "original", "prior",
    "restated", "said", "that", "the", "this",
}  # fmt: skip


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
    """Its preamble's capitalised words, in lower case. They stand in for a party that was not identified."""
    draft: bool = False
    amendment: bool = False
    restated: bool = False
    number: int | None = None
    bases: tuple[Base, ...] = ()
    changes: tuple[Change, ...] = ()
    changes_party: bool = False


def identify(name: str, document: Document, facts: Mapping[str, Finding]) -> Identity:
    text = document.text
    printed = _printed_title(text[:_HEAD])
    named_as = facts.get("document-name", NOTHING)
    title = (printed if named_as.unsure else named_as.value) or named_as.value or printed
    if _AMENDMENT.search(printed) and title in printed:
        title = printed
    heading = f"{title}\n{printed}"
    amendment = bool(_AMENDMENT.search(heading) or _SELF.search(text, 0, _PREAMBLE))
    restated = not amendment and _RESTATED.search(heading) is not None
    by_letter = (
        not (amendment or restated) and len(text) < _LETTER and bool(_BY_LETTER.search(text, 0, _RECITALS))
    )
    bases = _bases(text, heading) if amendment or restated or by_letter else []
    amendment |= by_letter and bool(bases)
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
        names=" ".join(
            plain_words(" ".join(word for word in text[:_PREAMBLE].split() if not word.islower()))
        ),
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


def _printed_title(head: str) -> str:
    """The first run of capitals, or line in title case, that names a kind of document.

    An amendment's comes first, since a filing's header may give only the name of what it amends.
    """
    runs = sorted(
        [*_CAPITALS.finditer(head), *_TITLE_LINE.finditer(head)], key=lambda run: (run.start(), -run.end())
    )
    titles = [run[0] for run in runs if _TITLE_NOUN.search(run[0])]
    title = next(filter(_OPENS_AMENDMENT.match, titles[:3]), titles[0] if titles else "")
    return re.sub(r"^(?:EXHIBIT [\d.]*|THIS) ?| (?:to|of)$", "", " ".join(title.split()))


def _bases(text: str, heading: str) -> list[Base]:
    """The agreement that the recitals first name with a date, preferring one that the title names too.

    Others of the same title follow, since a restated agreement is known by several dates.
    """
    named = list(_dated_bases(text))
    own = title_words(heading)
    first = next((base for base in named if title_words(base.title) & own), next(iter(named), None))
    wanted = title_words(first.title) if first else frozenset()
    alike = [base for base in named if wanted and title_words(base.title) == wanted]
    return list(dict.fromkeys([first, *alike])) if first else []


def _dated_bases(text: str) -> Iterator[Base]:
    previous = 0
    for date in find_dates(text, 0, _RECITALS):
        before = " ".join(text[max(previous, date.start - 320) : date.start].split()) + " "
        after = _SIGNED.match(" ".join(text[date.end : date.end + 260].split()))
        if after and before.lower().endswith(("on ", "as of ")):
            yield Base(_tidy(after["name"]), date.value)
        elif base := _base_before(before, date):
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
