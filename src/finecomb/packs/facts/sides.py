"""Facts that say which party a clause binds or favours: `both`, or the name that the contract uses."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from finecomb.field import Field
from finecomb.packs.facts.chooser import Chooser, Clues, Contest, train_chooser
from finecomb.packs.facts.finder import cite
from finecomb.packs.facts.parties import Cast
from finecomb.packs.facts.roles import ANY, Role, mentions_successor, rewrite, roles_in
from finecomb.packs.facts.view import Candidate, View
from finecomb.record import Fact, Record
from finecomb.text.values import same_value

BOTH = "both"

# The family of rules that was written for each built-in fact. A user's own fact weighs them all.
_FAMILIES = {
    "assignment-binds": "ban",
    "successor-exception-for": "successor",
    "change-of-control-of": "control",
    "restraint-binds": "restraint",
}
_SENTENCES = 8
_RULE, _WORDING, _PENALTY = 1.5, 0.7, 2.0
_SYMBOL = re.compile(r"[1-6&]")


class _Support(NamedTuple):
    """A sentence that could be cited for a party."""

    own_rule: bool
    """One of the fact's own rules points to the party there, and no mere hint."""
    weight: float
    sentence: int


class SideFinder(Struct, frozen=True):
    field: Field
    chooser: Chooser

    def find(self, view: View, cast: Cast) -> list[Fact]:
        """Nothing where the contract has no such clause; unsure where the clause is only possible."""
        options = _options(view, cast, self.field)
        if not options:
            return []
        odds = self.chooser.odds([option.clues for option in options])
        best = max(range(len(options)), key=odds.__getitem__)
        columns = [view.scores.topics.index(topic) for topic in view.topics_of(self.field)]
        doubted = bool(columns) and not view.scores.found[:, columns].any()
        option = options[best]._replace(ambiguous=doubted or options[best].ambiguous)
        return [cite(view, option, odds[best] / (1 + sum(odds)))]


def train_side_finder(
    field: Field, views: Sequence[View], casts: Sequence[Cast], labels: Sequence[Record]
) -> SideFinder:
    contests = []
    for view, cast, record in zip(views, casts, labels, strict=True):
        names = [name.strip() for fact in record.facts.get(field.id, ()) for name in fact.value.split(";")]
        if len(names) == 1 and names[0]:
            options = _options(view, cast, field)
            right = [same_value("party", option.value, cast.usual(names[0])) for option in options]
            contests.append([Contest([option.clues for option in options], right)])
    return SideFinder(field, train_chooser(contests, penalty=_PENALTY))


def _evidence(view: View, cast: Cast, field: Field) -> list[tuple[int, float, str]]:
    """The sentences to read, each with its weight and its rewritten words."""
    topics = view.topics_of(field)
    confidence = view.confidence(topics)
    rows = view.best(topics, _SENTENCES)
    weights = dict.fromkeys(rows, 1.0)
    if topics:
        possible = min(view.scores.possible[view.scores.topics.index(topic)] for topic in topics)
        top = min(float(confidence.max(initial=0)), 0.7)
        rows = [row for row in rows if top >= possible / 4 and confidence[row] > top / 25]
        weights = {row: min(float(confidence[row]) / top, 1) for row in rows}
    if _FAMILIES.get(field.id) == "successor":
        # The exception often follows the restriction, and is not highlighted with it.
        for row, weight in list(weights.items()):
            for near in range(max(row - 1, 0), min(row + 3, len(confidence))):
                weights[near] = max(weights.get(near, 0), 0.8 * weight)
        if not any(mentions_successor(view.text[slice(*view.span(row))].lower()) for row in weights):
            return []
    return [(row, weight, rewrite(view, cast, row)) for row, weight in weights.items()]


def _options(view: View, cast: Cast, field: Field) -> list[Candidate]:
    """`both`, then each party, each with the sentence that best supports it."""
    evidence = _evidence(view, cast, field)
    if not evidence:
        return []
    family = _FAMILIES.get(field.id, "")
    mentions = Counter(symbol for _, _, text in evidence for symbol in _SYMBOL.findall(text))
    # With one party known, the other still has to be someone.
    symbols = sorted(map(str, range(1, max(len(cast.names), 2) + 1)), key=lambda symbol: -mentions[symbol])
    said: dict[str, Clues] = defaultdict(dict)
    supports = {BOTH: [_Support(False, weight, sentence) for sentence, weight, _ in evidence]}
    for sentence, weight, text in evidence:
        for role in roles_in(text, family):
            for symbol in _bound(role, text, symbols):
                for name in (role.family, f"{role.family} {role.rule}"):
                    _raise(said[symbol], name, _RULE * weight)
                    _raise(said[symbol], f"any {name}", weight**0.25)
                for key in (symbol, BOTH):
                    supports.setdefault(key, []).append(_Support(role.family == family, weight, sentence))
        # The built-in facts gain nothing from the wording once their rules have spoken.
        for symbol, name in () if family else _wording(text):
            _raise(said[symbol], name, _WORDING * weight)
    # With no rule behind it, any answer is only the commonest one.
    guessed = bool(family) and not any(name.startswith(family) for clues in said.values() for name in clues)
    cited = {key: view.span(_firmest(each)) for key, each in supports.items()}
    options = [Candidate(BOTH, *cited[BOTH], _both(symbols, said), ambiguous=guessed)]
    for number, party in enumerate(cast.names, 1):
        span = cited.get(str(number), cited[BOTH])
        options.append(Candidate(party, *span, _one(str(number), symbols, said), ambiguous=guessed))
    return options


def _firmest(supports: Sequence[_Support]) -> int:
    return max(supports, key=lambda each: (each.own_rule, each.weight, -each.sentence)).sentence


def _bound(role: Role, text: str, symbols: Sequence[str]) -> list[str]:
    """The parties that a rule points to. `symbols` start with the two that the evidence names most."""
    named = _SYMBOL.findall(role.who.replace("%", ANY))
    if ANY in named:
        return list(symbols[:2])
    others = [symbol for symbol in symbols if symbol not in named]
    return sorted(others, key=lambda symbol: symbol not in text)[:1] if role.others else named


def _wording(text: str) -> Iterator[tuple[str, str]]:
    """Each party in a sentence, with the words on either side of it."""
    words = ["^", "^", *text.replace("the ", "").split(), "$", "$"]
    for at, word in enumerate(words):
        if _SYMBOL.fullmatch(word):
            for first, stop in ((-2, 1), (-1, 1), (0, 1), (0, 2), (0, 3), (0, 4)):
                yield word, _SYMBOL.sub("@", " ".join(words[at + first : at + stop]))


def _one(symbol: str, symbols: Sequence[str], said: Mapping[str, Clues]) -> Clues:
    clues = {"one": 1.0, f"party {symbol}": 0.5}
    clues |= {f"own {name}": weight for name, weight in said[symbol].items()}
    for other in symbols:
        for name, weight in said[other].items() if other != symbol else ():
            _raise(clues, f"rival {name}", weight)
    return clues


def _both(symbols: Sequence[str], said: Mapping[str, Clues]) -> Clues:
    """What holds of two parties or more."""
    clues = {"both": 1.0, f"both, with rules {any(said.values())}": 1.0}
    for name in sorted({name for symbol in symbols for name in said[symbol]}):
        _raise(clues, f"shared {name}", sorted(said[symbol].get(name, 0) for symbol in symbols)[-2])
    return clues | {f"any party {name}": weight for name, weight in said[ANY].items()}


def _raise(clues: Clues, name: str, weight: float) -> None:
    if weight > clues.get(name, 0):
        clues[name] = weight
