"""Clauses that stand out from the rest of the room."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from msgspec import Struct

from finecomb.analysis.digest import Digest
from finecomb.analysis.findings import Cite

MIN_DOCUMENTS = 8
"""Fewer than this say nothing of what is usual."""
_LAW = "governing-law"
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
    holders: dict[str, dict[str, bytes]] = defaultdict(dict)
    searched: Counter[str] = Counter()
    laws = {}
    for digest in peers:
        searched.update(digest.details.topics.keys())
        laws[digest.name] = digest.fact(_LAW).value
        for topic, sketch in digest.details.clauses.items():
            holders[topic][digest.name] = sketch
    by_name = {digest.name: digest for digest in peers}
    for topic, sketches in holders.items():
        title, names = titles.get(topic, topic), list(sketches)
        if len(names) <= _RARE * searched[topic]:
            reason = f"{title}: found in only {len(names)} of {searched[topic]} {noun}."
        else:
            reason = f"{title}: worded unlike the usual clause in {len(names)} {noun}."
            names = _reworded(sketches) if len(names) >= MIN_DOCUMENTS else []
        for name in names:
            finding = by_name[name].topic(topic)
            yield Unusual(name, topic, reason, finding.cites, finding.checked)
    counts = Counter(filter(None, laws.values()))
    for usual, count in counts.most_common(1):
        for name, law in laws.items() if count >= max(MIN_DOCUMENTS, _USUAL * counts.total()) else ():
            if law not in (None, usual):
                reason = f"Governing law: {law}, where {count} of {counts.total()} {noun} choose {usual}."
                finding = by_name[name].fact(_LAW)
                yield Unusual(name, _LAW, reason, finding.cites, finding.checked)


def _reworded(sketches: Mapping[str, bytes]) -> list[str]:
    """Those far from the room's standard wording, if it has one."""
    packed = np.frombuffer(b"".join(sketches.values()), np.uint8)
    words = np.unpackbits(packed.reshape(len(sketches), -1), axis=1).astype(bool)
    standard = words.mean(axis=0) > 0.5
    likeness = (words & standard).sum(axis=1) / np.maximum((words | standard).sum(axis=1), 1)
    usual = float(np.median(likeness))
    if usual < _STANDARD_WORDING:
        return []
    return [name for name, like in zip(sketches, likeness, strict=True) if like < usual - _DEPARTURE]
