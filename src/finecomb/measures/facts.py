"""Extracted values against labelled ones."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from finecomb.document import Document
from finecomb.field import Field
from finecomb.measures.counts import Counts, ratio
from finecomb.record import Example, Fact, Record
from finecomb.text.values import normalise, same_value


class FactScore(Struct, frozen=True):
    documents: int = 0
    """Those with a labelled value."""
    right: int = 0
    """Of those, the ones that are exactly right. No value is a wrong value."""
    values: Counts = Counts()
    """Over all reviewed documents, so a value given where there is none costs precision."""

    @property
    def accuracy(self) -> float:
        return ratio(self.right, self.documents)


def measure_facts(
    examples: Sequence[Example], results: Sequence[Record], facts: Iterable[Field]
) -> dict[str, FactScore]:
    """Each fact's score over the documents that were reviewed for it."""
    scores = {}
    for fact in facts:
        counts = [
            count_values(fact, document, labels.facts[fact.id], result.facts.get(fact.id, ()))
            for (document, labels), result in zip(examples, results, strict=True)
            if fact.id in labels.facts
        ]
        stated = [each for each in counts if each.labelled]
        right = sum(each.exact for each in stated)
        scores[fact.id] = FactScore(len(stated), right, sum(counts, Counts()))
    return scores


def count_values(fact: Field, document: Document, labelled: Iterable[Fact], found: Iterable[Fact]) -> Counts:
    """One document's values. A value that is stated twice counts once."""
    written = [label.value or document.quote(label.start, label.end) for label in labelled]
    labels = {normalise(fact.value, label) or label for label in written}
    values = {each.value for each in found}
    pairs = [(label, value) for label in labels for value in values if same_value(fact.value, label, value)]
    return Counts(len(values), len({value for _, value in pairs}), len(labels), len(dict(pairs)))
