"""What the consent schedule reads from the words themselves.

These patterns catch what a pack missed, resolve definitions, and supply details such as deadlines.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

from msgspec import Struct

from finecomb.analysis.findings import NOTHING, Cite, Finding, distinct
from finecomb.document import Document
from finecomb.text.scanning import offsets_of
from finecomb.text.values import find_durations
from finecomb.text.values.value import BLANK

ASSIGNMENT = "anti-assignment"
CONTROL = "change-of-control"
LICENSE = "license-grant"
DEFINITION = "definition"

_CHANGE = r"changes?[\s-](?:of|in)[\s-](?:the\s)?(?:\w+\s(?:or\s)?){0,2}?(?:control|ownership)"
_TRANSACTIONS = {
    "stock": re.compile(
        r"\b(?:stock|shares|voting|securities|equity|(?:share|stock)holders?|beneficial|controlling"
        r"|(?:ownership|membership|partnership) interests?|majority|ownership)\b|\bacqui.{0,60}\bcontrol\b"
    ),
    "merger": re.compile(r"\b(?:merg|consolidat|amalgamat|business combination)"),
    "assets": re.compile(r"\bassets\b|substantially all|\b(?:sale|transfer) of (?:\w+ ){1,3}business"),
}
_REACHES = {
    "operation-of-law": re.compile(r"operation\sof\s(?:the\s)?law|involuntar"),
    "merger": _TRANSACTIONS["merger"],
    "change-of-control": re.compile(rf"{_CHANGE}|\b(?:stock|voting|controlling interest)\b"),
}
_EXCEPTION = re.compile(
    r"\b(?:except(?! as| with)|provided|notwithstanding|other than|unless|however|save|but)\b"
    r"|\bnot\s(?:be\s)?(?:deemed|considered|constitute)"
)
_NO_ASSIGNMENT = re.compile(r"\bnot\s(?:be\s)?(?:deemed|considered|constitute)")
_CONDITION = re.compile(
    r"\bcompet|creditworth|net worth|financial(?:ly)? (?:capab|abl|abil|resourc|condition)"
)
_BANNED = re.compile(r"\b(?:not|neither|no|nor|cannot|non|consent|approval|void|prohibited)\b")
_ASSIGN = ("assign", "transfer")
_THE_CONTRACT = re.compile(
    r"(?:assign(?:ed|ment|able)?|transfer(?:red|able)?)\b.{0,120}\b(?:(?:this|the) (?:\w+ )?"
    r"(?:agreement|contract|lease)|hereunder"
    r"|(?:rights?|obligations?|duties) (?:and|or|under))"
    r"|\b(?:agreement|contract|lease|hereunder)\b.{0,120}\b(?:be|is|are|non)[ -](?:\w+,? ){0,3}"
    r"(?:assign|transfer)"
)
_TAKEOVER = ("merge", "control", "ownership", "acquired", "substantially", "voting")
_DEAL = re.compile(
    rf"{_CHANGE}|\bmerge[rsd]?\b|\b(?:is|be|being|been) acquired\b|controlling interest"
    r"|\b(?:sale|sells?|sold|transfers?|acquir\w+|purchas\w+)\b.{0,50}substantially all"
    r"|\bvoting (?:stock|securities|shares|power|interests?)"
)
_CONSEQUENCE = re.compile(r"\bterminat|\bconsent|\bapprov|\bdefault\b|\bdeemed\b.{0,30}assign")
_CHANGES = re.compile(_CHANGE)
_DEEMED = re.compile(
    r"^(?:(?!\b(?:no|not|nor|neither|compet\w+)\b).)*?"
    r"\b(?:deemed|considered|constitutes?|treated as)\b[^.;]{0,30}?\ban? [“\"]?(?:\w+ )?assignment"
)
_BY_MERGER = re.compile(
    r"\b(?:not|neither|no)\b[^.;]{0,80}\bassign[^.;]{0,200}\b(?:by|through) (?:way of )?(?:a )?merger"
)
_EFFECTS = {
    "consent": re.compile(
        r"\b(?:not|neither|no|nor|terminat\w+|default)\b[^;]{0,400}\b(?:without|unless)\b"
        r"[^.;]{0,60}(?:consent|approv)"
        r"|(?<!not )(?<!not be )\b(?:obtain|requir\w+|subject to)\b[^.;]{0,60}(?:consent|approval)"
    ),
    "notice": re.compile(r"\b(?:shall|will|must|agrees to)\b[^.;]{0,40}\bnoti(?:fy|ce)"),
    "termination": re.compile(r"\bterminat"),
}
_CONTROL_TERM = re.compile(
    rf"((?:\w+ ){{0,2}}(?:{_CHANGE}|control change|acquisition|sale(?= event| transaction)))(?: event"
    r"| transaction)?",
    re.I,
)
_GRANT = re.compile(
    r"\b(?:grants?|granted|licenses)\b,?(?: (?:un)?to)? (?:the )?([A-Z][\w&'’.-]*(?: [A-Z][\w&-]*){0,3})"
)
_GRANT_TO = re.compile(
    r"\b(?i:licen[cs]e|right)\b[^.;]{0,30}? to (?:the )?([A-Z][\w&-]*(?: [A-Z][\w&-]*){0,3})"
)
_BEFORE_PERIOD = re.compile(
    r"(?:within|at least|(?:no|not) (?:less|later|fewer|more) than|upon|on)\s(?:a period of\s)?$", re.I
)
_AFTER_PERIOD = re.compile(
    r"['’]?\s(?:(?:(?:prior|advance|written)\s)*notice|(?:prior|before|after|following|in advance|of|from)\b"
    r"[^,.;:()“”\"]{0,70}(?![\w-]))",
    re.I,
)
_REDACTED = re.compile(
    rf"(?!\[\s*\]){BLANK}|\[[^\]]{{0,40}}(?:confidential|redacted|omitted)[^\]]{{0,120}}\]", re.I
)
_MAX_STRAYS = 2


class Wording(Struct, frozen=True, array_like=True, gc=False):
    strays: dict[str, tuple[Cite, ...]] = {}
    """By topic, sentences that read like it although the pack found nothing."""
    reaches: tuple[str, ...] = ()
    """Those of `assignment-reaches` that the restriction's own words mention."""
    deemed: tuple[Cite, ...] = ()
    """The sentences that count a merger or a change of control as an assignment."""
    stated_reaches: tuple[str, ...] = ()
    """What those sentences name, and a merger where the restriction says "by merger"."""
    excepted: tuple[str, ...] = ()
    """The transactions that the assignment clause and the sentence after it mention."""
    conditions: bool = False
    """They also speak of competitors or creditworthiness."""
    definitions: tuple[Cite, ...] = ()
    defined_triggers: tuple[str, ...] = ()
    mentioned_triggers: tuple[str, ...] = ()
    names_a_change: bool = False
    """The change-of-control clause uses those very words."""
    effects: tuple[str, ...] = ()
    """Those of `change-of-control-effect` that the clause states in plain words."""
    licensees: tuple[str, ...] = ()
    """Whom the license passages grant to, where they say."""
    deadlines: dict[str, tuple[str, ...]] = {}
    redacted: tuple[str, ...] = ()
    """The topics with a redaction in one of their passages."""


def read_wording(
    name: str, document: Document, lowered: str, topics: Mapping[str, Finding], answers: Mapping[str, Finding]
) -> Wording:
    def quotes(cites: Iterable[Cite]) -> list[str]:
        return [document.quote(cite.start, cite.end) for cite in cites]

    assignment, control = topics.get(ASSIGNMENT, NOTHING), topics.get(CONTROL, NOTHING)
    strays = {
        ASSIGNMENT: tuple(_strays(name, document, lowered, ASSIGNMENT, _ASSIGN, _BANNED, _THE_CONTRACT)),
        CONTROL: tuple(_strays(name, document, lowered, CONTROL, _TAKEOVER, _DEAL, _CONSEQUENCE)),
    }
    evidence = distinct(assignment.cites + answers.get("assignment-exceptions", NOTHING).cites)
    restricting = " ".join(
        _restriction(each.lower()) for each in quotes(distinct(evidence + strays[ASSIGNMENT]))
    )
    around = " ".join(_with_next(document, cite) for cite in evidence).lower()
    definitions = tuple(_definitions(name, document, " ".join(quotes(control.cites + evidence))))
    # An assignment clause that names a merger only to allow it is no sign of a change-of-control clause.
    strays[CONTROL] = tuple(cite for cite in strays[CONTROL] if not overlaps(cite, evidence))
    controlling = " ".join(quotes(control.cites)).lower()
    deemed = tuple(_strays(name, document, lowered, ASSIGNMENT, ["assignment"], _DEAL, _DEEMED))
    return Wording(
        strays={topic: cites[:_MAX_STRAYS] for topic, cites in strays.items() if cites},
        reaches=_mentioned(_REACHES, restricting),
        deemed=deemed,
        stated_reaches=_mentioned(_REACHES, " ".join(_restriction(each.lower()) for each in quotes(deemed)))
        + ("merger",) * bool(_BY_MERGER.search(restricting)),
        excepted=_mentioned(_TRANSACTIONS, around),
        conditions=_CONDITION.search(around) is not None,
        definitions=definitions,
        defined_triggers=_mentioned(_TRANSACTIONS, " ".join(quotes(definitions)).lower()),
        mentioned_triggers=_mentioned(_TRANSACTIONS, controlling),
        names_a_change=_CHANGES.search(controlling) is not None,
        effects=_mentioned(_EFFECTS, controlling) + ("consent",) * bool(deemed),
        licensees=tuple(filter(None, map(_licensee, quotes(topics.get(LICENSE, NOTHING).cites)))),
        deadlines={
            topic: tuple({phrase: None for quote in quotes(cites) for phrase in _deadlines(quote)})
            for topic, cites in ((ASSIGNMENT, evidence), (CONTROL, control.cites))
        },
        redacted=tuple(
            topic
            for topic, finding in topics.items()
            if any(_REDACTED.search(document.text, cite.start, cite.end) for cite in finding.cites)
        ),
    )


def _mentioned(patterns: Mapping[str, re.Pattern[str]], text: str) -> tuple[str, ...]:
    return tuple(choice for choice, pattern in patterns.items() if pattern.search(text))


def overlaps(cite: Cite, others: Iterable[Cite]) -> bool:
    return any(cite.start < other.end and other.start < cite.end for other in others)


def _restriction(quote: str) -> str:
    """Each sentence as far as its first exception, leaving out those that say what is no assignment."""
    sentences = (sentence for sentence in quote.split(". ") if not _NO_ASSIGNMENT.search(sentence))
    return ". ".join(_EXCEPTION.split(sentence, maxsplit=1)[0] for sentence in sentences)


def _with_next(document: Document, cite: Cite) -> str:
    following = document.sentences_in(cite.start, cite.end).stop
    ends = [sentence.end for sentence in document.sentences[following : following + 1]]
    return document.quote(cite.start, max([cite.end, *ends]))


def _strays(
    name: str, document: Document, lowered: str, topic: str, keywords: Iterable[str], *tests: re.Pattern[str]
) -> Iterator[Cite]:
    """The sentences that hold a keyword and pass every test."""
    hits = offsets_of(lowered, keywords)
    for index in sorted({index for hit in hits for index in document.sentences_in(hit, hit + 1)}):
        start, end = document.sentences[index]
        sentence = document.quote(start, end).lower()
        if all(test.search(sentence) for test in tests) and _restriction(sentence):
            yield Cite.of(name, document, topic, start, end)


def _definitions(name: str, document: Document, clauses: str) -> Iterator[Cite]:
    for definition in document.definitions:
        term = _CONTROL_TERM.fullmatch(definition.term)
        if term and term[1].lower() in clauses.lower():
            yield Cite.of(name, document, DEFINITION, definition.start, definition.end)


def _licensee(quote: str) -> str:
    found = _GRANT.findall(quote) or _GRANT_TO.findall(quote)
    return ";".join(name.rstrip(".") for name in found)


def _deadlines(quote: str) -> Iterator[str]:
    """Each period with the words that say when it runs, such as `within 30 days after the assignment`."""
    for period in find_durations(quote):
        before = _BEFORE_PERIOD.search(quote, max(period.start - 40, 0), period.start)
        after = _AFTER_PERIOD.match(quote, period.end)
        if after and (before or after[0].lower().endswith("notice")):
            yield quote[before.start() if before else period.start : after.end()].strip()
