"""Which party a clause works against, for the topics that have no party fact. Only plain words count."""

import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from finecomb.analysis.findings import Finding
from finecomb.analysis.parties import BOTH, Side, Sides
from finecomb.document import Document

_MUST = r"(?:shall|will|must|(?:agrees|commits|undertakes) to)(?:, [^,.;]{1,80},)? (?:\w+ly )?"
_MUST_NOT = (
    r"(?:(?:shall|will|may|must|agrees|covenants) not|cannot|(?<=[Nn]either [Pp]arty )(?:shall|will|may))"
    r"\b[^.;]{0,160}?\b"
)
_MAY = r"(?:may|(?:shall have|will have|has|reserves) the right to)(?:, [^,.;]{1,80},)? (?:\w+ly )?"
_GRANTS = r"(?:hereby )?grants"
_BINDING = {
    "affiliate-license-licensor": _GRANTS,
    "covenant-not-to-sue": rf"{_MUST_NOT}(?:sue|contest|challenge|attack|dispute)",
    "ip-ownership-assignment": rf"(?:hereby (?:\w+ly )?assigns|{_MUST}assign)",
    "irrevocable-or-perpetual-license": _GRANTS,
    "liquidated-damages": rf"{_MUST}pay",
    "minimum-commitment": rf"{_MUST}(?:purchase|buy|order|pay|spend)",
    "most-favored-nation": rf"(?:(?:{_MUST}|{_MUST_NOT})(?:offer|extend|charge|reduce)|offers|sells|charges)",
    "no-solicit-of-customers": rf"{_MUST_NOT}(?:solicit|induce|divert)",
    "no-solicit-of-employees": rf"{_MUST_NOT}(?:solicit|induce|hire|employ|recruit)",
    "price-restrictions": rf"{_MUST_NOT}(?:increase|raise)",
    "revenue-profit-sharing": rf"{_MUST}pay",
    "rofr-rofo-rofn": rf"(?:{_GRANTS}|{_MUST}(?:first )?offer)",
    "source-code-escrow": rf"{_MUST}(?:deposit|place)",
    "unlimited-all-you-can-eat-license": _GRANTS,
}
"""By topic, the verbs whose subject is bound."""
_FAVOURING = {
    "rofr-rofo-rofn": r"(?:shall have|will have|has) (?:the|an?) (?:\w+ )?(?:first right|right of first)",
    "termination-for-convenience": rf"{_MAY}(?:terminate|cancel)",
}
"""The verbs whose subject holds a right against the other side."""

_NAME = r"[A-Z][\w&'’.-]*(?: [A-Z][\w&-]*){0,3}"
_SUBJECT = re.compile(
    r"(?:^|[,.;:)] |\b(?i:if|that|then|and|but|event|where) )"
    rf"(?:(?P<both>(?i:(?:n?either|each|any|a|both|the) part(?:y|ies)))"
    rf"|(?i:the |either )?(?!If |Where )(?P<one>{_NAME})(?: (?:or|and) (?:the )?(?P<other>{_NAME}))?)"
    r"(?: hereby| further| also| (?:agrees|covenants) that it|, on behalf of [^,]{1,60},)?$"
)
_LONGEST_SUBJECT = 120


class Burden(Struct, frozen=True, array_like=True, gc=False):
    """The parties that one passage names, as it calls them."""

    bound: tuple[str, ...] = ()
    favoured: tuple[str, ...] = ()

    def falls_on(self, sides: Sides) -> Side:
        against = {sides.side_of([name]) for name in self.bound}
        for name in self.favoured:
            side = "counterparty" if name == BOTH else sides.side_of([name])
            against.add("target" if side == "counterparty" else "counterparty" if side == "target" else side)
        return (
            "target" if "target" in against else "counterparty" if against == {"counterparty"} else "unknown"
        )


def find_burdens(document: Document, topics: Mapping[str, Finding]) -> dict[str, tuple[Burden, ...]]:
    """One for each passage that was found."""
    burdens = {}
    for topic, finding in topics.items():
        if finding.state == "found" and (topic in _BINDING or topic in _FAVOURING):
            quotes = [document.quote(cite.start, cite.end) for cite in finding.cites]
            burdens[topic] = tuple(
                Burden(*(tuple(_subjects(verbs.get(topic), quote)) for verbs in (_BINDING, _FAVOURING)))
                for quote in quotes
            )
    return burdens


def _subjects(verbs: str | None, quote: str) -> Iterator[str]:
    """A subject that is no plain name comes as an empty one, so that it is not taken for nobody."""
    for verb in re.finditer(rf" {verbs}\b", quote) if verbs else ():
        subject = _SUBJECT.search(quote, max(verb.start() - _LONGEST_SUBJECT, 0), verb.start())
        if subject is None:
            yield ""
        else:
            yield from [BOTH] if subject["both"] else filter(None, subject.group("one", "other"))
