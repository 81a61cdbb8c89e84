"""Who is who: the names of parties, the likely target, and each contract's sides."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Literal
from unicodedata import combining, normalize

from msgspec import Struct

from finecomb.record import Fact
from finecomb.text.values import same_value, words_of

Side = Literal["target", "counterparty", "unknown"]

BOTH = "both"
_ALSO = re.compile(r"(?i)\s\(?(?:d/?b/?a|[fa]/k/a|t/a|doing business as|trading as|formerly(?: known as)?)\s")
_PARTY = (
    r"([A-Z0-9][\w&'’.-]*(?:,? (?:[A-Z0-9&][\w&'’.-]*|of(?= [A-Z]))){0,7})"
    r"[^()“\"]{0,200}\([^()“\"]{0,40}[“\"]([^”\"]{1,40})[”\"][^()]{0,60}\)"
)
_BETWEEN = re.compile(rf"\b(?i:between):? {_PARTY}[^()“\"]{{0,160}}?\b(?i:and),? {_PARTY}")
_OPENING = 3000
_LEGAL_FORMS = {
    "ab", "ag", "bv", "co", "company", "corp", "corporation", "gmbh", "inc", "incorporated", "kg",
    "limited", "llc", "llp", "lp", "ltd", "na", "nv", "oy", "plc", "pte", "pty", "sa", "sarl", "sas", "spa",
    "srl",
}  # fmt: skip


class Party(Struct, frozen=True, array_like=True, gc=False):
    name: str
    defined_names: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.name} (“{self.defined_names[0]}”)" if self.defined_names else self.name

    def answers_to(self, name: str) -> int:
        """How surely the contract means this party by a name: 3 as defined, down to 0 for not at all."""
        key, known = name_key(name), [name_key(defined) for defined in self.defined_names]
        if key in known:
            return 3
        known.append(name_key(self.name))
        if key == known[-1]:
            return 2
        initials = ("".join(word[0] for word in each.split()) for each in known)
        return int(key in initials or any(f"{each} ".startswith(f"{key} ") for each in known)) if key else 0


class Sides(Struct, frozen=True):
    """A contract's parties by side. With no `target`, `problem` says why and `others` holds them all."""

    target: Party | None
    others: tuple[Party, ...]
    problem: str | None = None
    confirmed: bool = True
    """The user has named the deal's target."""

    @property
    def counterparty(self) -> str:
        return "; ".join(party.name for party in self.others) if self.target else ""

    def side_of(self, names: Iterable[str]) -> Side:
        """`target` if any of the names means the target, `counterparty` if all mean someone else."""
        sides = {self._side(part) for name in names for part in name.split(";")}
        return "target" if "target" in sides else "counterparty" if sides == {"counterparty"} else "unknown"

    def _side(self, name: str) -> Side:
        if name.strip().lower() == BOTH:
            return "target"
        if self.target is None:
            return "unknown"
        ours = self.target.answers_to(name)
        theirs = max((party.answers_to(name) for party in self.others), default=0)
        return "target" if ours > theirs else "counterparty" if theirs > ours else "unknown"


class Proposal(Struct, frozen=True):
    """The party that recurs across the room, and the number of documents that name it."""

    name: str
    documents: int


def plain_words(text: str) -> list[str]:
    """In lower case and without accents. Full stops and apostrophes do not part words."""
    plain = (
        text if text.isascii() else "".join(each for each in normalize("NFKD", text) if not combining(each))
    )
    return words_of(re.sub("[.'’]", "", plain).replace("&", " and "))


def is_company(name: str) -> bool:
    return not _LEGAL_FORMS.isdisjoint(plain_words(name))


@lru_cache(maxsize=1 << 16)
def name_key(name: str) -> str:
    """A name without its case, accents, punctuation, article and legal form."""
    words = plain_words(name)
    if len(words) > 1 and words[0] == "the":
        del words[0]
    while len(words) > 1 and (words[-1] in _LEGAL_FORMS or words[-1] == "and"):
        words.pop()
    return " ".join(words)


def parties_of(facts: Iterable[Fact]) -> tuple[Party, ...]:
    """One party for each name, with everything that the contract calls it."""
    names: dict[tuple[str, ...], tuple[str, list[str]]] = {}
    for fact in facts:
        _, defined = names.setdefault(tuple(words_of(fact.value)), (fact.value, []))
        if fact.defined_name and fact.defined_name not in defined:
            defined.append(fact.defined_name)
    return tuple(Party(name, tuple(defined)) for words, (name, defined) in names.items() if words)


def propose_target(documents: Iterable[Sequence[Party]]) -> Proposal | None:
    """The party that most documents name, if it recurs and no other does as often."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for parties in documents:
        for key, name in {name_key(party.name): party.name for party in parties}.items():
            spellings[key][name] += 1
    ranked = sorted(spellings.values(), key=Counter.total, reverse=True)
    first, second = [counts.total() for counts in [*ranked, Counter(), Counter()][:2]]
    if first < 2 or first == second:
        return None
    return Proposal(max(ranked[0], key=lambda name: (not name.isupper(), ranked[0][name])), first)


def _introduced(text: str) -> tuple[Party, ...]:
    """The two parties of a preamble in the usual form: between A ("Seller") and B, a company ("Buyer")."""
    found = _BETWEEN.search(" ".join(text[:_OPENING].split()))
    return (Party(found[1], (found[2],)), Party(found[3], (found[4],))) if found else ()


def completed(facts: Sequence[Fact], text: str) -> tuple[Party, ...]:
    """The parties that the pack found and, if it is sure of fewer than two, those of a plain preamble."""
    parties = parties_of(facts)
    if sum(not fact.unsure for fact in facts) > 1 or not (introduced := _introduced(text)):
        return parties
    # Beside a plain preamble, a guess that has no defined name is a signatory or an address.
    parties = parties_of(fact for fact in facts if fact.defined_name or not fact.unsure)
    named = [party for party in parties if party.name not in party.defined_names]
    known = {name_key(name) for party in named for name in (party.name, *party.defined_names)}
    missed = [
        party for party in introduced if known.isdisjoint(map(name_key, (party.name, *party.defined_names)))
    ]
    terms = {term for party in missed for term in party.defined_names}
    return (*(party for party in parties if party.name not in terms), *missed)


def find_sides(parties: Sequence[Party], targets: Sequence[str]) -> Sides:
    """Pick out the party that has one of the target's names."""
    everyone = tuple(parties)
    if not targets:
        return Sides(None, everyone, "the target is not confirmed", confirmed=False)
    if not parties:
        return Sides(None, everyone, "its parties could not be identified")
    ours: list[Party] = []
    problem = "the target is not among the parties that were identified"
    for target in targets:
        fits = [_fit(party.name, target) for party in parties]
        if max(fits) and fits.count(max(fits)) > 1:
            problem = "several of its parties could be the target"
        elif max(fits) and (party := parties[fits.index(max(fits))]) not in ours:
            ours.append(party)
    if not ours:
        return Sides(None, everyone, problem)
    # Companies of the target's group that sign together are one side.
    names = [name for party in ours for name in party.defined_names] + [party.name for party in ours[1:]]
    return Sides(Party(ours[0].name, tuple(names)), tuple(party for party in parties if party not in ours))


@lru_cache(maxsize=1 << 16)
def _fit(name: str, target: str) -> int:
    """The best fit among the trading and former names that either gives."""
    return max(_fit_one(one, other) for one in _ALSO.split(name) for other in _ALSO.split(target))


def _fit_one(name: str, target: str) -> int:
    """4 for the very name, 3 but for its legal form, 2 for a misspelling, 1 for its first words."""
    if "".join(words_of(name)) == "".join(words_of(target)):
        return 4
    key, wanted = name_key(name), name_key(target)
    if key == wanted:
        return 3
    if same_value("name", key, wanted):
        return 2
    # "Acme" may stand for "Acme Tools, Inc.", but "Acme, Inc." is another company.
    return int(key.startswith(f"{wanted} ") and not is_company(target))
