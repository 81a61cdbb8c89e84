"""A document's kind, from its text alone: what its title says, weighed against its vocabulary."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.document import Document
from finecomb.learning.arrays import Floats, Hashes, Ints
from finecomb.learning.sparse import Rows, Vocabulary, join, multiply, stack
from finecomb.text.features import ngrams
from finecomb.text.tokens import Shape, Tokens, hash_word

AMENDMENT, NDA, OTHER, NOT_A_CONTRACT = "amendment", "nda", "other", "not-a-contract"

# Titles also give the kinds that there are few or no contracts to learn from.
_TITLE_WORDS = {
    "supply": "supply supplier manufacturing manufacture manufacturer oem",
    "distribution": "distribution distributor distributorship reseller dealer resale representative",
    "licence": "license licence licensing sublicense intellectual trademark patent eula",
    "services": "service services servicing maintenance hosting outsourcing consulting consultancy "
    "contractor transportation agency subscription saas support",
    "development": "development",
    "collaboration": "collaboration collaborative alliance cooperation venture",
    "marketing": "marketing promotion sponsorship endorsement branding affiliate advertising",
    "franchise": "franchise",
    NDA: "confidentiality nondisclosure disclosure nda secrecy confidential",
    "employment": "employment severance separation retention",
    "benefit-plan": "retirement pension incentive option award",
    "lease": "lease sublease tenancy",
    "credit": "credit loan promissory indenture financing",
    "construction": "construction",
    "acquisition": "merger acquisition asset stock share",
    AMENDMENT: "amendment addendum modification amending variation",
    OTHER: "filing guaranty guarantee stockholders shareholders voting settlement escrow indemnification "
    "registration pledge equity warrant",
}
KINDS = (*_TITLE_WORDS, NOT_A_CONTRACT)
"""The kinds that the built-in pack can give."""

_HEADS = (
    "agreement contract lease sublease amendment addendum plan note indenture guaranty eula nda "
    "license licence"
)
_JOINS = "and of to the for no & , - . / #"
_BINDING = (
    "shall hereby agree agrees agreed herein hereunder hereof hereto whereas undertakes accepted acceptance"
)
_CONTRACTUAL = (
    "agreement contract party parties terms license licence lease amendment employment salary "
    "terminate termination"
)

_UNTITLED = (Shape.LOWER, Shape.MARK)
_OPENING, _BODY, _LONGEST_TITLE = 400, 6000, 14
_TITLE_BONUS, _NDA_BONUS, _LEAST = 3.0, 0.7, 0.35


class KindModel(Struct, frozen=True, dict=True):
    kinds: tuple[str, ...]
    keys: Ints
    weights: NDArray[np.float16]
    biases: Floats

    def __post_init__(self) -> None:
        shapes = self.keys.ndim, self.weights.shape, self.biases.shape
        if not self.kinds or shapes != (1, (self.keys.size, len(self.kinds)), (len(self.kinds),)):
            raise ValueError(f"weights of shape {self.weights.shape} do not fit {len(self.kinds)} kinds")

    @cached_property
    def _model(self) -> tuple[Vocabulary, Floats]:
        return Vocabulary(self.keys), self.weights.astype(np.float32)

    def kind(self, document: Document, tokens: Tokens) -> str:
        """One of `kinds`, a kind that the title names, `other` or `not-a-contract`."""
        title = _title(tokens)
        named = _named(title)
        if document.english and not _reads_as_contract(tokens, titled=len(title) > 0):
            return NOT_A_CONTRACT
        # Missing an NDA would leave its questions unasked.
        if NDA in named and set(named) <= {NDA, AMENDMENT, OTHER}:
            return NDA
        if AMENDMENT in named:
            return AMENDMENT
        vocabulary, weights = self._model
        logits = multiply(vocabulary.encode(_features(tokens)), weights)[0] + self.biases
        scores = dict(zip(self.kinds, (logits - np.logaddexp.reduce(logits)).tolist(), strict=True))
        if not named and max(scores.values()) < np.log(_LEAST) and max(scores, key=scores.__getitem__) != NDA:
            return OTHER
        for kind in named:
            scores[kind] = max(scores.get(kind, -np.inf), -_TITLE_BONUS) + _TITLE_BONUS
        if NDA in scores:
            scores[NDA] += _NDA_BONUS
        return max(scores, key=scores.__getitem__)


def train_kinds(tokens: Sequence[Tokens], kinds: Sequence[str]) -> KindModel:
    """Learn from one kind for each document. There must be at least one document."""
    from sklearn.linear_model import LogisticRegression

    rows = stack([_features(each) for each in tokens])
    vocabulary, names = Vocabulary.of(rows, min_count=1 + min(len(tokens) // 100, 4)), sorted(set(kinds))
    weights, biases = np.zeros((len(vocabulary.keys), len(names))), np.zeros(len(names))
    if len(names) > 1:
        fitted = LogisticRegression(C=30, class_weight="balanced", max_iter=300, tol=1e-3)
        fitted.fit(vocabulary.encode(rows).to_scipy(), kinds)
        # With two kinds there is one column, for the second.
        weights[:, -len(fitted.coef_) :], biases[-len(fitted.coef_) :] = fitted.coef_.T, fitted.intercept_
    return KindModel(tuple(names), vocabulary.keys, weights.astype(np.float16), biases.astype(np.float32))


@cache
def _hashes(words: str) -> frozenset[int]:
    return frozenset(map(hash_word, words.split()))


def _named(title: Hashes) -> list[str]:
    return [kind for kind, words in _TITLE_WORDS.items() if not _hashes(words).isdisjoint(title.tolist())]


def _title(tokens: Tokens) -> Hashes:
    """The first title that names a kind or, failing that, the first."""
    titles = list(_titles(tokens))
    return next((title for title in titles if _named(title)), titles[0] if titles else tokens.folded[:0])


def _titles(tokens: Tokens) -> Iterator[Hashes]:
    """Runs of capitalised words that hold `Agreement` or the like, and open a sentence or follow `This`."""
    words, shapes = tokens.folded[:_OPENING].tolist(), tokens.shapes[:_OPENING].tolist()
    heads, joins, openers = _hashes(_HEADS), _hashes(_JOINS), set(tokens.bounds[:_OPENING].tolist())
    first = 0
    for stop in range(len(words) + 1):
        word = words[stop] if stop < len(words) else hash_word("this")
        ends = word == hash_word("this") or (
            shapes[stop] in _UNTITLED and word not in joins and word not in heads
        )
        if ends or stop in openers:
            places = [place for place in range(first, stop) if words[place] in heads]
            stands_out = first in openers or words[first - 1] == hash_word("this")
            if (
                places
                and stands_out
                and shapes[first] != Shape.LOWER
                and hash_word("treatment") not in words[first:stop]
            ):
                # "License and Supply Agreement" goes on past its first such word.
                last = next((place for place in places if words[place] == hash_word("agreement")), places[-1])
                yield tokens.folded[max(first, last - _LONGEST_TITLE) : last + 1]
            first = stop + ends


def _reads_as_contract(tokens: Tokens, *, titled: bool) -> bool:
    """Whether some stretch has the words that bind. The bar is low: a contract must not be waved through."""
    words = tokens.folded[:_BODY]
    binding = np.isin(words, list(_hashes(_BINDING))).sum()
    contractual = np.isin(words, list(_hashes(_CONTRACTUAL))).sum()
    return bool((2 * binding + contractual) * (3 if titled else 1) >= 0.008 * len(words) + 1)


def _features(tokens: Tokens) -> Rows:
    """Three bags of words, each of unit length."""
    bags = []
    for salt, (words, orders) in enumerate(
        ((_title(tokens), (1, 2)), (tokens.folded[:_OPENING], (1, 2)), (tokens.folded[:_BODY], (1,)))
    ):
        bag = ngrams(words, np.array([0, len(words)]), orders=orders, salt=salt)
        size = len(bag.indices)
        bags.append(
            bag._replace(values=np.full(size, (1 if salt else 0.5) / max(size, 1) ** 0.5, np.float32))
        )
    return join(join(bags[0], bags[1]), bags[2])
