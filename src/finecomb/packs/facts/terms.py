"""The terms by which a contract calls its parties, such as `Licensee`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from finecomb.packs.facts.view import Candidate, View, grade, remembered
from finecomb.text.values import Value, words_of

_TERM = r"[A-Z][\w&.'/-]{0,30}(?:\s[A-Z0-9&][\w&.'/-]{0,30}){0,3}"
_DEFINES = re.compile(
    r"""(?=["'(,rhRH])(?:(?<![^\s(\[,])"""
    r"""(?:"\s?(?:the\s)?([^"()\s][^"()]{0,48}?)[\s,.]{0,2}(?:"|'(?=\sor\s)|'?(?=\)))|'{1,2}([A-Z][^"'()]{0,40}?)[,.]?['"])"""
    rf"|\((?i:here\w+\s+)?(?i:(?:referred\s+to\s+as|called)\s+)?(?i:the\s+)?({_TERM})\)"
    r"|(?:,\s+as|(?i:referred\s+to\s+(?:herein\s+)?as|here\w+\s+called|hereinafter))\s+(?i:the\s+)?"
    rf"({_TERM})(?<![.]))"
)
_LEADS = re.compile(r"(Party\s[A-Z]\b|\b[A-Z]\w+)\s?(?:\([^()]{0,30}\))?\s?[:：]\s*$")
NO_PARTY = re.compile(
    r"\b(?:agreement|contract|amendment|date|parties|party(?!\s[a-z0-9]\b)|term|act|lease|plan"
    r"|products?|premises"
    r"|between|and$|among|to$|from$|by$|name|re$|attention|attn|address|follows)\b",
    re.IGNORECASE,
)
_SAME_BREATH = re.compile(r"""[\s"',.]*(?:(?:and/or|or|and)\s+)?(?:as\s+)?(?:the\s+)?["']*""")
_NEXT_PARTY = re.compile(
    r"(?:[,;)]|\s\s|\n)[\s–—-]{0,9}(?:and|AND|And)\b[\s:–—-]+(?:the\s)?[A-Z(0-9]|\band[\s–—-]+[_\[]"
)
REACH = 450
"""How far a term may stand from its name, past a company's form and address."""


class _Rank(NamedTuple):
    """How well a term suits a name. The greater is the better."""

    acts: bool
    """It is the subject of some promise."""
    fit: int
    nearness: int = 0


@remembered
def defined_terms(view: View, sentence: int) -> list[Value]:
    """The terms that a sentence defines, in quotation marks or not."""
    spans = [match.span(match.lastindex or 0) for match in _DEFINES.finditer(view.text, *view.span(sentence))]
    terms = [Value(view.document.quote(*span), *span) for span in spans]
    return [term for term in terms if words_of(term.value)]


def terms_after(view: View, start: int, end: int) -> list[Value]:
    """The terms between a name and the next that could stand for a party."""
    terms = [term for row in view.document.sentences_in(start, end) for term in defined_terms(view, row)]
    return [term for term in terms if start <= term.start < end and not NO_PARTY.search(term.value)]


def term_before(view: View, start: int) -> list[Value]:
    """The label in front of a name, as in `Party A: Acme Ltd`."""
    match = _LEADS.search(view.text, max(start - 60, 0), start)
    if match is None or NO_PARTY.search(match[1]):
        return []
    return [Value(view.document.quote(*match.span(1)), *match.span(1))]


def terms_of(view: View, parties: Sequence[Sequence[Candidate]]) -> list[list[str]]:
    """What the contract calls each party, given the places that name it, best first.

    The usual term comes first, and no term serves two parties.
    """
    starts = sorted(mention.start for mentions in parties for mention in mentions)
    offers = []
    for party, mentions in enumerate(parties):
        for place, mention in enumerate(mentions):
            stop = min(next((at for at in starts if at >= mention.end), len(view.text)), mention.end + REACH)
            for rank, group in _groups(view, mention, stop):
                offers.append(((*rank, -place), party, group))
    called: list[list[str]] = [[] for _ in parties]
    for _, party, group in sorted(offers, reverse=True):
        taken = {term.casefold() for terms in called for term in terms}
        if not called[party]:
            ranked = sorted(group, key=lambda term: -view.acts_of(term.start, term.end))
            called[party] = [term.value for term in ranked if term.value.casefold() not in taken]
    return called


def has_term(view: View, name: Candidate, stop: int, *, acting: bool) -> bool:
    """Whether a name has a term before `stop`: with `acting`, one that is the subject of some promise."""
    return any(rank.acts or not acting for rank, _ in _groups(view, name, min(stop, name.end + REACH)))


def _groups(view: View, name: Candidate, stop: int) -> list[tuple[_Rank, list[Value]]]:
    """The sets of terms that may belong to a name, as in `("Acme" or "Seller")`, each with a rank."""
    if next_party := _NEXT_PARTY.search(view.text, name.end, stop):
        stop = next_party.start()
    groups: list[list[Value]] = []
    for term in terms_after(view, name.end, stop):
        if groups and _SAME_BREATH.fullmatch(view.text, groups[-1][-1].end, term.start):
            groups[-1].append(term)
        else:
            groups.append([term])
    ranked: list[tuple[_Rank, list[Value]]] = []
    own, sentence = set(words_of(name.value)), view.sentence_at(name.end - 1)
    for place, group in enumerate(groups):
        acts = max(view.acts_of(term.start, term.end) for term in group)
        shortens = any(own.issuperset(words_of(term.value)) for term in group)
        quoted, apart = view.text[group[0].start - 1] != "(", view.sentence_at(group[0].start) - sentence
        if acts > 2 or shortens or (quoted and apart < 2 and not place):
            fit = 2 * shortens + (not apart) - place + grade(acts) // 3
            ranked.append((_Rank(acts > 0, fit, name.end - group[0].start), group))
    for term in term_before(view, name.start):
        if view.acts_of(term.start, term.end):
            ranked.append((_Rank(True, 3), [term]))
    # With no term defined, a contract often goes by the name's first word.
    first = re.match(r"(?i:the\s+)?([\w&.-]{3,}?)[,.]?(?:\s|$)", view.text[name.start : name.end])
    if first and view.acts_of(start := name.start + first.start(1), end := name.start + first.end(1)) > 1:
        ranked.append((_Rank(True, -1), [Value(first[1], start, end)]))
    return ranked
