"""Who the parties of a contract are, under the words that its clauses use for them."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from finecomb.packs.facts.view import WORD, View
from finecomb.text.tokens import hash_word, tokenise_text
from finecomb.text.values import words_of

PARTIES = "parties"

_NOT_A_NAME = frozenset(
    "the each either neither both such any all and or a an this that which who it he she they party parties hereby "
    "further also expressly is are hereto shall will to agreement section if as no".split()
)
_PRONOUNS = {"you": ("you", "your"), "we": ("we", "us", "our")}
_MOST = 6


class Party(NamedTuple):
    name: str
    terms: tuple[str, ...]


class Cast(NamedTuple):
    names: list[str]
    """Each party's usual name."""
    spellings: dict[str, list[tuple[list[str], int]]]
    """By its first word, each name's words in lower case and the party that it stands for. Longest first."""

    def usual(self, name: str) -> str:
        """The usual name of the party that goes by this one, if any does."""
        words = WORD.findall(name.lower())
        parties = (
            party for spelling, party in self.spellings.get("".join(words[:1]), ()) if spelling == words
        )
        return next((self.names[party] for party in parties), name)


def cast_of(view: View, named: Sequence[Party]) -> Cast:
    """The parties that were found by name, and any others that the contract shows making promises."""
    casts: list[list[str]] = []
    for name, terms in named:
        short = (
            name.split()[0].strip(",") if name.split()[0].lower() != "the" else " ".join(name.split()[1:2])
        )
        used = len(short) > 2 and view.acts[int(tokenise_text(short).folded[-1])] > 0
        casts.append([*terms, *[short] * used, name])
    for name in _pledgers(view):
        if not any(name.lower() == spelling.lower() for spellings in casts for spelling in spellings):
            alike = [
                each for each in casts if any(set(words_of(name)) <= set(words_of(other)) for other in each)
            ]
            if len(alike) == 1:
                alike[0].insert(len(alike[0]) - 1, name)
            elif not alike:
                casts.append([name])
    parties: dict[str, int] = {}
    names: list[str] = []
    for spellings in casts[:_MOST]:
        fresh = [spelling for spelling in spellings if spelling.lower() not in parties]
        for spelling in fresh:
            parties |= dict.fromkeys(_PRONOUNS.get(spelling.lower(), (spelling.lower(),)), len(names))
        names += fresh[:1]
    index: dict[str, list[tuple[list[str], int]]] = {}
    for spelling in sorted(parties, key=len, reverse=True):
        words = WORD.findall(spelling.replace("’", "'"))
        index.setdefault(words[0], []).append((words, parties[spelling]))
    return Cast(names, index)


def _pledgers(view: View) -> list[str]:
    """The capitalised subjects of `agrees`, `warrants` and the like, commonest first."""
    counts: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    starts, ends = view.tokens.starts, view.tokens.ends
    pronouns = [hash_word(pronoun) for pronoun in _PRONOUNS]
    for last in view.pledgers[:80].tolist():
        first = last + 1
        while first > max(last - 3, 0) and view.capitals[first - 1]:
            word = view.text[starts[first - 1] : ends[first - 1]]
            lettered = first == last and ends[last] - starts[last] == 1 and word.lower() == "party"
            if word.lower() in _NOT_A_NAME and not lettered and word != "A":
                break
            first -= 1
        if view.tokens.folded[last] in pronouns:
            first = last
        if first <= last and ends[last] - starts[first] > 1:
            name = view.document.quote(int(starts[first]), int(ends[last]))
            counts[spellings.setdefault(name.lower(), name)] += 1
    return [name for name, count in counts.most_common(4) if count > 1 or view.acts[_last_word(name)] > 4]


def _last_word(name: str) -> int:
    return int(tokenise_text(name).folded[-1])
