"""A document's kind, from its text alone: what its title says, weighed against its vocabulary."""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from finecomb.document import Document
from finecomb.learning.arrays import Floats, Hashes, Ints
from finecomb.learning.sparse import Rows, Vocabulary, join, multiply, stack
from finecomb.packs.titles import OPENING, captions, titles
from finecomb.packs.words import among, hashes_of, phrase_starts
from finecomb.text.features import ngrams
from finecomb.text.tokens import Tokens

AMENDMENT, NDA, OTHER, NOT_A_CONTRACT = "amendment", "nda", "other", "not-a-contract"

# Titles also give the kinds that there are few or no contracts to learn from.
_TITLE_WORDS = {
    "supply": "supply supplier manufacturing manufacture manufacturer oem",
    "distribution": "distribution distributor distributorship reseller dealer resale representative",
    "licence": "license licence licensing sublicense intellectual trademark patent eula",
    "services": "service services servicing maintenance hosting outsourcing consulting consultancy "
    "contractor transportation agency subscription saas support engagement work",
    "development": "development",
    "collaboration": "collaboration collaborative alliance cooperation venture",
    "marketing": "marketing promotion sponsorship endorsement branding affiliate advertising",
    "franchise": "franchise",
    NDA: "confidentiality nondisclosure disclosure nda secrecy confidential",
    "employment": "employment severance separation retention",
    "benefit-plan": "retirement pension incentive option award",
    "lease": "lease sublease tenancy",
    "credit": "credit loan promissory indenture financing overdraft",
    "construction": "construction",
    "acquisition": "merger acquisition asset stock share",
    AMENDMENT: "amendment addendum modification amending variation",
    OTHER: "filing guaranty guarantee stockholders shareholders voting settlement escrow indemnification "
    "registration pledge equity warrant consent waiver side",
}
KINDS = (*_TITLE_WORDS, NOT_A_CONTRACT)
"""The kinds that the built-in pack can give."""

_BINDING = (
    "shall hereby agree agrees agreed herein hereunder hereof hereto whereas undertakes accepted acceptance "
    "promises grants assigns guarantees warrants waives consents covenants countersign countersigned"
)
_CONTRACTUAL = (
    "agreement contract party parties terms license licence lease amendment employment salary "
    "terminate termination must liable obligations governed binding exclusive payable repayable"
)
# A letter binds in plain words.
_PLEDGES = "we will", "you will", "will not", "may not", "will pay", "we offer", "to offer"
_SECRECY = "confidential confidentiality disclose disclosure disclosed secret secrecy proprietary"

_BODY = 6000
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
        names = [title] if _named(title) else [title, *(tokens.folded[line] for line in captions(tokens))]
        if document.english and not _reads_as_contract(tokens, titled=any(map(len, names))):
            return NOT_A_CONTRACT
        # Most of what the model learned from is NDAs, so it takes any unfamiliar text for one.
        secretive = NDA in _named(title) or _count(tokens, _SECRECY) > 1
        named = [kind for kind in next(filter(None, map(_named, names)), []) if secretive or kind != NDA]
        # Missing an NDA would leave its questions unasked.
        if NDA in named and set(named) <= {NDA, AMENDMENT, OTHER}:
            return NDA
        if AMENDMENT in named:
            return AMENDMENT
        scores = self._log_chances(tokens, title) | ({} if secretive else {NDA: -np.inf})
        if not named and max(scores.values()) < np.log(_LEAST) and max(scores, key=scores.__getitem__) != NDA:
            return OTHER
        for kind in named:
            scores[kind] = max(scores.get(kind, -np.inf), -_TITLE_BONUS) + _TITLE_BONUS
        if NDA in scores:
            scores[NDA] += _NDA_BONUS
        return max(scores, key=scores.__getitem__)

    def _log_chances(self, tokens: Tokens, title: Hashes) -> dict[str, float]:
        vocabulary, weights = self._model
        logits = multiply(vocabulary.encode(_features(tokens, title)), weights)[0] + self.biases
        return dict(zip(self.kinds, (logits - np.logaddexp.reduce(logits)).tolist(), strict=True))


def train_kinds(tokens: Sequence[Tokens], kinds: Sequence[str]) -> KindModel:
    """Learn from one kind for each document. There must be at least one document."""
    from sklearn.linear_model import LogisticRegression

    rows = stack([_features(each, _title(each)) for each in tokens])
    vocabulary, names = Vocabulary.of(rows, min_count=1 + min(len(tokens) // 100, 4)), sorted(set(kinds))
    weights, biases = np.zeros((len(vocabulary.keys), len(names))), np.zeros(len(names))
    if len(names) > 1:
        fitted = LogisticRegression(C=30, class_weight="balanced", max_iter=300, tol=1e-3)
        fitted.fit(vocabulary.encode(rows).to_scipy(), kinds)
        # With two kinds there is one column, for the second.
        weights[:, -len(fitted.coef_) :], biases[-len(fitted.coef_) :] = fitted.coef_.T, fitted.intercept_
    return KindModel(tuple(names), vocabulary.keys, weights.astype(np.float16), biases.astype(np.float32))


def _named(title: Hashes) -> list[str]:
    return [kind for kind, words in _TITLE_WORDS.items() if not hashes_of(words).isdisjoint(title.tolist())]


def _title(tokens: Tokens) -> Hashes:
    """The first title that names a kind or, failing that, the first."""
    found = list(titles(tokens))
    return next((title for title in found if _named(title)), found[0] if found else tokens.folded[:0])


def _reads_as_contract(tokens: Tokens, *, titled: bool) -> bool:
    """Whether some stretch has the words that bind. The bar is low: a contract must not be waved through."""
    words = tokens.folded[:_BODY]
    pledges = sum(len(phrase_starts(words, phrase)) for phrase in _PLEDGES)
    weight = 2 * _count(tokens, _BINDING) + _count(tokens, f"{_CONTRACTUAL} {_SECRECY}") + pledges
    # A title counts too, which is enough for a form of a few lines.
    return (3 * (weight + 1) if titled else weight) >= 0.008 * len(words) + 1


def _count(tokens: Tokens, words: str) -> int:
    return int(among(tokens.folded[:_BODY], words.split()).sum())


def _features(tokens: Tokens, title: Hashes) -> Rows:
    """Bags of the title's words, the opening's and the body's, each scaled to a set length."""
    parts = (title, (1, 2), 0.5), (tokens.folded[:OPENING], (1, 2), 1), (tokens.folded[:_BODY], (1,), 1)
    bags = []
    for salt, (words, orders, length) in enumerate(parts):
        bag = ngrams(words, np.array([0, len(words)]), orders=orders, salt=salt)
        size = len(bag.indices)
        bags.append(bag._replace(values=np.full(size, length / max(size, 1) ** 0.5, np.float32)))
    return reduce(join, bags)
