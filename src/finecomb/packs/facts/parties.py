"""Who the parties of a contract are, under the words that its clauses use for them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from finecomb.packs.facts.view import WORD, View
from finecomb.text.values import words_of

PARTIES = "parties"
PRONOUNS = {"you": ("you", "your"), "we": ("we", "us", "our")}

_NOT_A_NAME = (
    "the each either neither both such any all and or an this that which who it he she they party parties "
    "hereby further also expressly irrevocably is are hereto shall will to of agreement section if as no "
    "license licence"
)
_SKIPPED = frozenset(_NOT_A_NAME.split())
_MOST, _LONGEST = 6, 3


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
        known = self.spellings.get("".join(words[:1]), ())
        return next((self.names[party] for spelling, party in known if spelling == words), name)


def cast_of(view: View, named: Sequence[Party]) -> Cast:
    """The parties that were found by name, and any others that the contract shows making promises."""
    parties = [[*terms, name] for name, terms in named]
    for name in _pledgers(view):
        words = set(words_of(name))
        alike = [each for each in parties if any(words <= set(words_of(other)) for other in each)]
        if not alike:
            parties.append([name])
        elif len(alike) == 1:
            alike[0].append(name)
    owners: dict[str, int] = {}
    names: list[str] = []
    # A party with no term, which the clauses never name, is the first to be left out.
    parties.sort(key=lambda spellings: len(spellings) == 1 and spellings[0] in dict(named))
    for spellings in parties[:_MOST]:
        fresh = [spelling for spelling in spellings if spelling.lower() not in owners]
        for spelling in fresh:
            owners |= dict.fromkeys(PRONOUNS.get(spelling.lower(), (spelling.lower(),)), len(names))
        names += fresh[:1]
    index = defaultdict(list)
    for spelling in sorted(owners, key=len, reverse=True):
        pieces = WORD.findall(spelling.replace("’", "'"))
        index[pieces[0]].append((pieces, owners[spelling]))
    return Cast(names, dict(index))


def _pledgers(view: View) -> list[str]:
    """The capitalised subjects of `agrees`, `warrants` and the like, the most active first."""
    tokens, names = view.tokens, []
    pledges = Counter(tokens.folded[view.pledgers].tolist())
    for word in sorted(pledges, key=lambda word: -view.acts[word])[:12]:
        # A heading such as "License Grants" looks like a pledge, but a party also "shall".
        if view.acts[word] < 5 or view.acts[word] == 3 * pledges[word] < 9:
            continue
        places = view.subjects[tokens.folded[view.subjects] == word]
        last = int(places[np.argmax(view.capitals[places])])
        written = view.text[tokens.starts[last] : tokens.ends[last]]
        if written.lower() in PRONOUNS:
            names.append(written.lower())
        elif view.capitals[places].mean() > 0.6 and written.lower() not in _SKIPPED:
            names.append(_whole_name(view, places.tolist()))
    return [name for name in names if len(name) > 1][:4]


def _whole_name(view: View, places: list[int]) -> str:
    """A subject's last word, with the capitalised words that nearly always come before it."""
    tokens, length, everywhere = view.tokens, 1, len(places)
    while length < _LONGEST and places[0] >= length:
        before = tokens.folded[np.array(places) - length].tolist()
        usual = max(before, key=Counter(before).__getitem__)
        kept = [
            at
            for at, word in zip(places, before, strict=True)
            if word == usual and view.capitals[at - length]
        ]
        if len(kept) < max(0.7 * everywhere, 2):
            break
        word = view.text[tokens.starts[kept[0] - length] : tokens.ends[kept[0] - length]].lower()
        lettered = word == "party" and tokens.ends[kept[0]] - tokens.starts[kept[0]] == 1
        if word in _SKIPPED and not lettered:
            break
        places, length = kept, length + 1
    names = Counter(
        view.document.quote(int(tokens.starts[at - length + 1]), int(tokens.ends[at])) for at in places
    )
    return names.most_common(1)[0][0]
