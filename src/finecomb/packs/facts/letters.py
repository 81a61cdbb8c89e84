"""The parties and the title of a paper with no preamble: a letter, a form or a short deed.

The tagger learned from contracts that introduce both, so it doubts a name that stands anywhere else.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from finecomb.packs.facts.names import closed
from finecomb.packs.facts.terms import NO_PARTY, has_term
from finecomb.packs.facts.view import Candidate, View, overlaps
from finecomb.packs.titles import captions
from finecomb.text.values import words_of

_OPENING, _CLOSING, _SHORT = 2000, 800, 1500
_HAS_TERM, _STANDS_ALONE, _NAMED = 3, 2, 1
"""What a mention counts for."""

_NOT_A_NAME = (
    "the this that these a an and or to for from by with between among if as in on at of whereas dear re "
    "attention attn sincerely signed agreed accepted each any all such said its our your i we is agreement"
)
_FORMS = (
    "inc incorporated corp corporation llc l.l.c ltd limited lp l.p llp plc gmbh ag kg sa s.a sas sarl spa "
    "s.p.a srl nv n.v bv b.v ab oy pty pte n.a p.c co company bank trust"
)
_WORD = rf"(?=[A-ZÀ-Þ])(?:[A-Z]\.|(?!(?i:{'|'.join(_NOT_A_NAME.split())})(?![\w&-]))\w[\w'&-]{{0,30}})"
_FORM = rf"(?=[A-Z]|plc)(?i:{'|'.join(map(re.escape, _FORMS.split()))})(?![\w-])"
_COMPANY = re.compile(
    rf"(?<![\w'.&-]){_WORD}(?:\s(?:&\s|of\s|\([A-Z]\w{{1,20}}\)\s)?{_WORD}){{0,6}}"
    rf",?\s{_FORM}(?:\.?,?\s{_FORM}){{0,2}}"
    rf"|\b(?:Bank|University) of {_WORD}(?: {_WORD})?(?:,? {_FORM})?"
)
_DESCRIBES = re.compile(r"\b(?:an?|AN?)\s$")
_ROLE = re.compile(r"(?i)\w+\scompany")
_INTRODUCED = re.compile(
    rf"\b(?i:between|and|to)\s+({_WORD}(?:\s{_WORD}){{1,4}})"
    r"(?=,?\s*\(|,\s+(?i:an?|who)\b|,?\s+(?i:of\b|resid))"
)
_MISTER = r"(?:(?:Mr|Mrs|Ms|Miss|Dr)\.? )?"
_GREETING = re.compile(rf"\bDear {_MISTER}({_WORD})")
_ADDRESSEE = re.compile(rf"^ *{_MISTER}({_WORD}(?: {_WORD}){{1,3}}) *$", re.MULTILINE)
_LINE_START = re.compile(r"(?:^|\n|:|(?i:behalf of|signed for))\s*$")
_LINE_END = re.compile(r"[.,]? *(?:$|\n)")


def is_short(view: View) -> bool:
    """Such a paper names few companies but its parties, and has no heading but its title."""
    return len(view.text) < _SHORT


def other_parties(view: View, known: Sequence[Sequence[Candidate]]) -> list[list[Candidate]]:
    """Enough names to make two parties, and any more that have a term. Each comes as its mentions."""
    taken = [(place.start, place.end) for places in known for place in places]
    keys = {_key(places[0]) for places in known}
    mentions: dict[str, list[Candidate]] = defaultdict(list)
    weights: dict[str, list[int]] = defaultdict(list)
    for name, weight in _mentions(view, {view.sentence_at(start) for start, _ in taken}):
        key = _key(name)
        repeats = any(key in other or other in key for other in keys)
        if not repeats and not overlaps(name.start, name.end, taken):
            mentions[key].append(name)
            weights[key].append(weight)
            taken.append((name.start, name.end))
    ranked = sorted((key for key in weights if any(weights[key])), key=lambda key: -sum(weights[key]))
    wanted = 2 - len(known)
    further = [key for key in ranked[wanted:] if is_short(view) and _HAS_TERM in weights[key]]
    return [mentions[key] for key in ranked[:wanted] + further]


def caption(view: View) -> Candidate | None:
    """The first line that names the paper."""
    tokens, line = view.tokens, next(captions(view.tokens), None)
    return line and _candidate(view, int(tokens.starts[line.start]), int(tokens.ends[line.stop - 1]))


def _mentions(view: View, beside: set[int]) -> Iterator[tuple[Candidate, int]]:
    """The names at the top, at the foot and in the sentences `beside`, each with what it counts for."""
    text = view.text
    for sentence, (start, end) in enumerate(view.document.sentences):
        if start < _OPENING or end > len(text) - _CLOSING or sentence in beside:
            yield from _names_in(view, *view.span(sentence))
    if greeting := _GREETING.search(text, 0, _OPENING):
        for line in _ADDRESSEE.finditer(text, 0, greeting.start()):
            if greeting[1] in line[1].split():
                yield _candidate(view, *line.span(1)), _STANDS_ALONE


def _names_in(view: View, start: int, end: int) -> Iterator[tuple[Candidate, int]]:
    """The companies in a sentence, and then the people that have a term."""
    text = view.text
    for match in _COMPANY.finditer(text, start, end):
        first, last = closed(view, *match.span())
        # "A Delaware Corporation" and "Holding Company" only describe one.
        if _DESCRIBES.search(text, max(first - 4, 0), first) or _ROLE.fullmatch(text, first, last):
            continue
        ends_line = _LINE_END.match(text, last)
        # In an address, the line above is someone's name or title.
        if ends_line and (own_line := _COMPANY.match(text, text.rfind("\n", 0, last) + 1, last)):
            first = max(first, own_line.start())
        name = _candidate(view, first, last)
        if has_term(view, name, end, acting=False):
            yield name, _HAS_TERM
        elif ends_line and _LINE_START.search(text, max(first - 20, 0), first):
            yield name, _STANDS_ALONE
        else:
            yield name, _NAMED if is_short(view) else 0
    for match in _INTRODUCED.finditer(text, start, end):
        name = _candidate(view, *match.span(1))
        if not NO_PARTY.search(name.value) and has_term(view, name, end, acting=True):
            yield name, _HAS_TERM


def _candidate(view: View, start: int, end: int) -> Candidate:
    return Candidate(view.document.quote(start, end), start, end, {}, ambiguous=True)


def _key(name: Candidate) -> str:
    return "".join(words_of(name.value))
