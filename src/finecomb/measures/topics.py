"""Found passages against labelled ones: at passage, sentence and contract level."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter

from msgspec import Struct

from finecomb.document import Document, Span
from finecomb.measures.counts import Counts, ratio
from finecomb.record import Example, Passage, Record

NOT_PROVISIONS = frozenset({"document-name", "parties", "agreement-date", "effective-date"})
"""CUAD's categories that nearly every contract has. They are left out of averages."""


class TopicScore(Struct, frozen=True):
    documents: int = 0
    """Those reviewed for the topic."""
    passage: Counts = Counts()
    sentence: Counts = Counts()
    contract: Counts = Counts()
    possible: Counts = Counts()
    """Contract level, counting `possible` as well as `found`."""
    characters: int = 0
    characters_inside: int = 0
    partial: int = 0
    """Labels of which some sentences were found, but not all."""
    gapped: int = 0
    """Partial labels that were found in several pieces."""

    def __add__(self, other: "TopicScore") -> "TopicScore":
        return TopicScore(*(getattr(self, name) + getattr(other, name) for name in self.__struct_fields__))

    @property
    def tightness(self) -> float:
        """The share of found characters that lie inside a label."""
        return ratio(self.characters_inside, self.characters)

    @property
    def partial_rate(self) -> float:
        return ratio(self.partial, self.passage.labelled)

    @property
    def gapped_rate(self) -> float:
        return ratio(self.gapped, self.passage.labelled)


def measure_topics(
    examples: Sequence[Example], results: Sequence[Record], topics: Iterable[str]
) -> dict[str, TopicScore]:
    """Each topic's score over the documents that were reviewed for it."""
    scores = dict.fromkeys(topics, TopicScore())
    for (document, labels), result in zip(examples, results, strict=True):
        for topic in scores.keys() & labels.passages.keys():
            scores[topic] += _score(
                document,
                joined(document.text, labels.passages[topic]),
                joined(document.text, result.passages.get(topic, ())),
                result.states.get(topic) == "possible",
            )
    return scores


def provisions(scores: Mapping[str, TopicScore]) -> dict[str, TopicScore]:
    """The topics that are averaged: the provisions that have a label, or else any that have one."""
    labelled = {topic: score for topic, score in scores.items() if score.passage.labelled}
    return {topic: score for topic, score in labelled.items() if topic not in NOT_PROVISIONS} or labelled


def joined(text: str, passages: Iterable[Passage]) -> list[Span]:
    """The passages in order, with those that overlap or have only white space between them as one."""
    spans: list[Span] = []
    for start, end in sorted((passage.start, passage.end) for passage in passages):
        if spans and (start <= spans[-1].end or text[spans[-1].end : start].isspace()):
            spans[-1] = Span(spans[-1].start, max(end, spans[-1].end))
        else:
            spans.append(Span(start, end))
    return spans


def overlapping(spans: Sequence[Span], start: int, end: int) -> Sequence[Span]:
    """Those of some joined spans that overlap a range."""
    return spans[bisect_right(spans, start, key=itemgetter(1)) : bisect_left(spans, end, key=itemgetter(0))]


def _score(document: Document, labelled: list[Span], found: list[Span], possible: bool) -> TopicScore:
    found_sentences = _sentences(document, found)
    hit = inside = partial = gapped = 0
    for label in labelled:
        pieces = overlapping(found, *label)
        if pieces:
            hit += 1
            inside += sum(min(end, label.end) - max(start, label.start) for start, end in pieces)
            if not found_sentences.issuperset(document.sentences_in(*label)):
                partial += 1
                gapped += len(pieces) > 1
    right = sum(bool(overlapping(labelled, *span)) for span in found)
    return TopicScore(
        documents=1,
        passage=Counts(len(found), right, len(labelled), hit),
        sentence=Counts.of_sets(found_sentences, _sentences(document, labelled)),
        contract=Counts.of_one(bool(found), bool(labelled)),
        possible=Counts.of_one(bool(found) or possible, bool(labelled)),
        characters=sum(end - start for start, end in found),
        characters_inside=inside,
        partial=partial,
        gapped=gapped,
    )


def _sentences(document: Document, spans: list[Span]) -> set[int]:
    return {index for span in spans for index in document.sentences_in(*span)}
