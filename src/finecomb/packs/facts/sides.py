"""Facts that say which party a clause binds or favours: `both`, or the name that the contract uses."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from msgspec import Struct

from finecomb.field import Field
from finecomb.packs.facts.chooser import Chooser, Clues, Contest, train_chooser
from finecomb.packs.facts.finder import cite
from finecomb.packs.facts.parties import Cast
from finecomb.packs.facts.roles import ANY, mentions_successor, rewrite, roles_in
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
_RULE, _WORDING, _PENALTY = 1.5, 0.2, 2.0
_SYMBOL = re.compile(r"[1-6&]")


class SideFinder(Struct, frozen=True):
    field: Field
    chooser: Chooser

    def find(self, view: View, cast: Cast) -> list[Fact]:
        """Nothing where the contract has no such clause."""
        options = _options(view, cast, self.field)
        if not options:
            return []
        odds = self.chooser.odds([option.clues for option in options])
        best = max(range(len(options)), key=odds.__getitem__)
        return [cite(view, options[best], odds[best] / (1 + sum(odds)))]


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
    """`both`, then each party."""
    evidence = _evidence(view, cast, field)
    if not evidence:
        return []
    family = _FAMILIES.get(field.id, "")
    # With one party known, "the other" still has to be someone.
    symbols = [str(party + 1) for party in range(max(len(cast.names), 2))]
    marks: dict[str, Clues] = defaultdict(dict)
    contexts: dict[str, Clues] = defaultdict(dict)
    places: dict[str, tuple[float, int]] = {}
    mentions = Counter(symbol for _, _, text in evidence for symbol in _SYMBOL.findall(text))
    leading = sorted(symbols, key=lambda symbol: -mentions[symbol])[:2]
    for sentence, weight, text in evidence:
        for role in roles_in(text):
            bound = named = set(_SYMBOL.findall(role.who.replace("%", ANY)))
            if ANY in named:
                bound = set(leading)
            elif role.others:
                beside = [each for each in symbols if each in text and each not in named]
                bound = set((beside or [each for each in leading if each not in named])[:1])
            for symbol in bound:
                for name in (role.family, f"{role.family} {role.rule}"):
                    if not family or role.family.startswith(family):
                        _raise(marks[symbol], name, weight)
                        _raise(marks[symbol], f"any {name}", 0.6 * weight**0.25)
                    else:
                        _raise(contexts[symbol], name, weight)
                if role.family == family:
                    places[symbol] = max(places.get(symbol, (0, 0)), (weight, sentence))
        words = ["^", "^", *text.split(), "$", "$"]
        for at, word in enumerate(words):
            if word in mentions or word == "%":
                left = words[at - 3 : at - 1] if words[at - 1] == "the" else words[at - 2 : at]
                for name in (
                    "named",
                    f"< {left[1]}",
                    f"< {left[0]} {left[1]}",
                    f"> {words[at + 1]}",
                    f"> {words[at + 1]} {words[at + 2]}",
                ):
                    _raise(contexts[word], _SYMBOL.sub("@", name), weight)
    fallback = max((weight, -sentence) for sentence, weight, _ in evidence)
    options = []
    for index, name in enumerate([BOTH, *cast.names]):
        symbol = str(index)
        clues = _one(symbol, symbols, marks, contexts) if index else _both(symbols, marks, contexts)
        clues[f"party {index}"] = 0.5
        place = places.get(symbol) if index else max(places.values(), default=None)
        options.append(Candidate(name, *view.span(place[1] if place else -fallback[1]), clues))
    return options


def _one(symbol: str, symbols: Sequence[str], marks: dict[str, Clues], contexts: dict[str, Clues]) -> Clues:
    clues = {"one": 1.0}
    for table, scale in ((marks, _RULE), (contexts, _WORDING)):
        rivals: Clues = {}
        for other in symbols:
            for name, weight in table[other].items() if other != symbol else ():
                _raise(rivals, name, weight)
        clues |= {f"rival {name}": scale * weight for name, weight in rivals.items()}
        clues |= {f"own {name}": scale * weight for name, weight in table[symbol].items()}
    return clues


def _both(symbols: Sequence[str], marks: dict[str, Clues], contexts: dict[str, Clues]) -> Clues:
    clues = {"both": 1.0, f"both, with rules {any(marks.values())}": 1.0}
    for table, scale in ((marks, _RULE), (contexts, _WORDING)):
        for name in sorted({name for symbol in symbols for name in table[symbol]}):
            if second := sorted(table[symbol].get(name, 0) for symbol in symbols)[-2]:
                clues[f"shared {name}"] = scale * second
    for symbol in (ANY, "%"):
        clues |= {f"{symbol} {name}": _WORDING * weight for name, weight in contexts[symbol].items()}
    return clues


def _raise(clues: Clues, name: str, weight: float) -> None:
    if weight > clues.get(name, 0):
        clues[name] = weight
