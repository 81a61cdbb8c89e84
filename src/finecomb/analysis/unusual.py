"""Clauses that stand out from the rest of the room."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec import Struct

from finecomb.analysis.digest import Digest
from finecomb.analysis.findings import Cite

MIN_DOCUMENTS = 8
"""Fewer than this say nothing of what is usual."""
_RARE = 0.1
_USUAL = 0.8
_STANDARD_WORDING = 0.7
_DEPARTURE = 0.25


class Unusual(Struct, frozen=True):
    name: str
    field: str
    reason: str
    cites: tuple[Cite, ...]
    checked: bool


def find_unusual(digests: Sequence[Digest], titles: Mapping[str, str]) -> list[Unusual]:
    """Each contract is set against those of its kind if there are enough, or else against the room."""
    kinds = defaultdict(list)
    for digest in digests:
        kinds[digest.kind].append(digest)
    found: list[Unusual] = []
    for kind, peers in kinds.items():
        if len(peers) >= MIN_DOCUMENTS:
            found += _among(peers, f"{kind} contracts" if kind else "contracts", titles)
    few = {digest.name for peers in kinds.values() if len(peers) < MIN_DOCUMENTS for digest in peers}
    if few and len(digests) >= MIN_DOCUMENTS:
        found += [each for each in _among(digests, "contracts", titles) if each.name in few]
    return sorted(found, key=lambda each: (each.name, each.field))


def _among(peers: Sequence[Digest], noun: str, titles: Mapping[str, str]) -> Iterator[Unusual]:
    holders = defaultdict(list)
    for digest in peers:
        for topic in digest.clauses:
            holders[topic].append(digest)
    for topic, holding in holders.items():
        title = titles.get(topic, topic)
        if len(holding) <= _RARE * len(peers):
            reason = f"{title}: found in only {len(holding)} of {len(peers)} {noun}."
        elif len(holding) >= MIN_DOCUMENTS:
            reason = f"{title}: worded unlike the usual clause in {len(holding)} {noun}."
            holding = _reworded(holding, topic)
        else:
            continue
        for digest in holding:
            yield Unusual(digest.name, topic, reason, digest.topic(topic).cites, digest.topic(topic).checked)
    yield from _odd_law(peers, noun)


def _reworded(holding: Sequence[Digest], topic: str) -> list[Digest]:
    """Those far from the room's standard wording, if it has one."""
    packed = np.frombuffer(b"".join(digest.clauses[topic] for digest in holding), np.uint8)
    words = np.unpackbits(packed.reshape(len(holding), -1), axis=1).astype(bool)
    standard = words.mean(axis=0) > 0.5
    likeness = (words & standard).sum(axis=1) / np.maximum((words | standard).sum(axis=1), 1)
    usual = float(np.median(likeness))
    if usual < _STANDARD_WORDING:
        return []
    return [holding[index] for index in np.flatnonzero(likeness < usual - _DEPARTURE).tolist()]


def _odd_law(peers: Sequence[Digest], noun: str) -> Iterator[Unusual]:
    laws = Counter(filter(None, (digest.fact("governing-law").value for digest in peers)))
    for usual, count in laws.most_common(1):
        if count >= max(MIN_DOCUMENTS, _USUAL * laws.total()):
            for digest in peers:
                if (law := digest.fact("governing-law")).value not in (None, usual):
                    reason = (
                        f"Governing law: {law.value}, where {count} of {laws.total()} {noun} choose {usual}."
                    )
                    yield Unusual(digest.name, "governing-law", reason, law.cites, law.checked)
