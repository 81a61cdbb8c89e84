"""Exact and near duplicates, found without comparing every pair, and their differences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal

import numpy as np
from msgspec import Struct

from finecomb.analysis.digest import Digest
from finecomb.analysis.findings import Cite
from finecomb.analysis.parties import name_key
from finecomb.analysis.sketches import BINS, MIX
from finecomb.document import Document
from finecomb.learning.arrays import Ints

Relation = Literal["copy", "same-text", "version", "same-form"]

RELATIONS: dict[Relation, str] = {
    "copy": "Exact copy of",
    "same-text": "Same text as",
    "version": "Another version of",
    "same-form": "On the same form as",
}
NEAR = 0.7
"""The share of four-word runs from which two texts are near duplicates."""
_BAND = 4
_CHUNK = 4096
_LONGEST_PAIRING = 1500


class Duplicate(Struct, frozen=True):
    name: str
    original: str
    relation: Relation
    similarity: float = 1.0

    @property
    def exact(self) -> bool:
        return self.relation in ("copy", "same-text")

    def __str__(self) -> str:
        return f"{RELATIONS[self.relation]} “{self.original}”"


class Difference(Struct, frozen=True):
    """Words of the original, and those that stand in their place in the duplicate. Either may be empty."""

    original: str
    duplicate: str
    cite: Cite
    """Where it is in the duplicate."""


def find_duplicates(digests: Sequence[Digest]) -> list[Duplicate]:
    """Each duplicate with the document that it is most like. A draft is never a signed text's original."""
    repeats = Counter(digest.words_hash for digest in digests)
    # Of two copies, the one that people have worked on stands for both.
    ordered = sorted(
        digests,
        key=lambda each: (
            each.draft,
            -each.checks - bool(each.tracking) if repeats[each.words_hash] > 1 else 0,
            each.departed,
        ),
    )
    duplicates, unique = [], []
    seen: dict[str | bytes, Digest] = {}
    for digest in ordered:
        # Files that gave no text may have been refused unopened, and then their hashes say nothing.
        key = digest.words_hash if digest.status == "read" else digest.words_hash and digest.sha256
        if key and (first := seen.setdefault(key, digest)) is not digest:
            copy = bool(digest.sha256) and digest.sha256 == first.sha256
            duplicates.append(Duplicate(digest.name, first.name, "copy" if copy else "same-text"))
        elif digest.sketch and digest.readable:
            unique.append(digest)
    return sorted([*duplicates, *_near(unique)], key=lambda duplicate: duplicate.name)


def candidate_pairs(sketches: Ints, groups: Ints) -> Ints:
    """Rows of (later, earlier) worth comparing: at most two a band and document, however alike all are.

    Documents that agree in a whole band share a bucket. Each is paired with the bucket's first, and with
    the one before it, which is of its own group if any is.
    """
    count = len(sketches)
    mixers = np.cumprod(np.full(_BAND, MIX))
    pairs = []
    for band in range(0, BINS, _BAND):
        keys = sketches[:, band : band + _BAND].astype(np.uint64) @ mixers
        order = np.lexsort((groups, keys))
        same = np.flatnonzero(keys[order][1:] == keys[order][:-1]) + 1
        _, first, bucket = np.unique(keys, return_index=True, return_inverse=True)
        for one, other in ((order[same], order[same - 1]), (np.arange(count), first[bucket])):
            pairs.append((np.maximum(one, other) * count + np.minimum(one, other))[one != other])
    return np.column_stack(np.divmod(np.unique(np.concatenate(pairs)), count))


def differences(name: str, duplicate: Document, original: Document) -> list[Difference]:
    """Where a near duplicate departs from its original, narrowed to the words and a little around them."""
    old, new = ([document.quote(*span) for span in document.sentences] for document in (original, duplicate))
    found = []
    for tag, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if tag != "equal":
            span = duplicate.sentences[min(start, len(new) - 1)]
            cite = Cite.of(name, duplicate, "difference", *span)
            pairs = _changed_words(" ".join(old[old_start:old_end]).split(), " ".join(new[start:end]).split())
            found += [Difference(before, after, cite) for before, after in pairs]
    return found


def _changed_words(old: list[str], new: list[str]) -> Iterator[tuple[str, str]]:
    if max(len(old), len(new)) > _LONGEST_PAIRING:
        yield " ".join(old), " ".join(new)
    elif old != new:
        for group in SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(4):
            yield " ".join(old[group[0][1] : group[-1][2]]), " ".join(new[group[0][3] : group[-1][4]])


def _near(digests: Sequence[Digest]) -> Iterator[Duplicate]:
    if len(digests) < 2:
        return
    sketches = np.frombuffer(b"".join(digest.sketch for digest in digests), "<u4").reshape(-1, BINS)
    numbers: dict[frozenset[str], int] = {}
    parties = [frozenset(name_key(party.name) for party in digest.parties) for digest in digests]
    groups = np.array([numbers.setdefault(names, len(numbers)) for names in parties])
    pairs = candidate_pairs(sketches, groups)
    similarity = np.zeros(len(pairs))
    for start in range(0, len(pairs), _CHUNK):
        later, earlier = pairs[start : start + _CHUNK].T
        similarity[start : start + _CHUNK] = (sketches[later] == sketches[earlier]).mean(axis=1)
    pairs, similarity = pairs[similarity >= NEAR], similarity[similarity >= NEAR]
    order = np.lexsort((-similarity, groups[pairs[:, 0]] != groups[pairs[:, 1]], pairs[:, 0]))
    for best in order[np.unique(pairs[order, 0], return_index=True)[1]]:
        digest, original = (digests[index] for index in pairs[best])
        relation: Relation = "version" if _one_contract(digest, original) else "same-form"
        yield Duplicate(digest.name, original.name, relation, round(float(similarity[best]), 2))


def _one_contract(digest: Digest, original: Digest) -> bool:
    """The same parties and date make two texts versions. A form signed with many makes many contracts."""
    one, other = digest.identity, original.identity
    if (one.amendment, one.number) != (other.amendment, other.number):
        return False
    if min(len(digest.parties), len(original.parties)) < 2:
        return one.names == other.names and one.date is not None
    names = [{name_key(party.name) for party in each.parties} for each in (digest, original)]
    return names[0] == names[1] and (digest.draft or (one.date == other.date and one.date is not None))
