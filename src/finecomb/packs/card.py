"""A pack's model card: what it learned from, and how well each field did on documents it had not seen."""

from collections import Counter
from collections.abc import Sequence
from hashlib import blake2b

from msgspec import Struct

from finecomb.field import Field
from finecomb.measures import Estimate, Measures
from finecomb.measures.counts import Counts
from finecomb.measures.questions import QuestionScore
from finecomb.record import Example, Record

BAR_PRECISION, BAR_RECALL = 0.85, 0.90
"""The 2018 paper's bar for putting a model to use."""

ENOUGH_EXAMPLES = 10
"""With fewer documents than this behind a topic, a fact or a choice, its figures are mostly chance."""


class FieldCard(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One field's figures. They are absent where there were too few documents to cross-validate."""

    id: str
    type: str
    documents: int
    """Those reviewed for it."""
    examples: int
    """Those in which it is present."""
    trained: bool = True
    """A field with no example is left out of the pack, where it would pass for "not found"."""
    precision: float | None = None
    """Of passages, of values, or averaged over a question's choices; as are `recall` and `f1`."""
    recall: float | None = None
    f1: float | None = None
    accuracy: float | None = None
    possible_recall: float | None = None
    """Of the contracts that have a topic, the share where it is found or possible."""
    meets_bar: bool = False
    needs: str | None = None
    """The examples that it lacks."""


class Card(Struct, frozen=True, kw_only=True):
    method: str = "default"
    seed: int = 0
    folds: int = 0
    documents: int = 0
    sources: tuple[str, ...] = ()
    """Where the labels came from, with any credit or caveat. Shown wherever the figures are."""
    fields: tuple[FieldCard, ...] = ()
    averages: dict[str, Estimate] = {}
    hashes: tuple[str, ...] = ()
    """Of the texts that it learned from, so that it is never scored on them unawares."""


def text_hash(text: str) -> str:
    """The same for texts that differ only in white space or case."""
    return blake2b("".join(text.casefold().split()).encode(errors="surrogatepass"), digest_size=8).hexdigest()


def reviewed(field: Field, labels: Record) -> bool:
    if field.type == "question":
        return field.id in labels.answers
    return field.id in (labels.passages if field.type == "topic" else labels.facts)


def present(field: Field, labels: Record) -> bool:
    """Whether a document's labels hold an example of the field."""
    if field.type == "question":
        return field.id in labels.answers
    return bool((labels.passages if field.type == "topic" else labels.facts).get(field.id))


def field_card(field: Field, examples: Sequence[Example], measures: Measures | None) -> FieldCard:
    labels = [each for _, each in examples if reviewed(field, each)]
    count = sum(present(field, each) for each in labels)
    figures = _figures(field, measures) if measures and count else {}
    needs = _needs(field, labels, count)
    clears = figures.get("precision", 0) >= BAR_PRECISION and figures.get("recall", 0) >= BAR_RECALL
    return FieldCard(
        id=field.id,
        type=field.type,
        documents=len(labels),
        examples=count,
        trained=count > 0,
        meets_bar=clears and needs is None,
        needs=needs,
        **{name: round(value, 4) for name, value in figures.items()},
    )


def too_few(count: int) -> str | None:
    return f"needs more examples: it has {count}" if count < ENOUGH_EXAMPLES else None


def _figures(field: Field, measures: Measures) -> dict[str, float]:
    if field.type == "topic" and (topic := measures.topics.get(field.id)):
        return _ratios(topic.passage) | {"possible_recall": topic.possible.recall}
    if field.type == "question" and (question := measures.questions.get(field.id)):
        return _ratios(question) | {"accuracy": question.accuracy}
    if field.type == "fact" and (fact := measures.facts.get(field.id)):
        return _ratios(fact.values) | {"accuracy": fact.accuracy}
    return {}


def _ratios(score: Counts | QuestionScore) -> dict[str, float]:
    return {"precision": score.precision, "recall": score.recall, "f1": score.f1}


def _needs(field: Field, labels: Sequence[Record], count: int) -> str | None:
    if not count:
        return "has no example, so it is not in the pack"
    if field.type != "question":
        return too_few(count)
    if len(field.choices) < 2:
        return "needs examples of a second choice"
    chosen = Counter(choice for each in labels for choice in each.answers[field.id].choices)
    few = [f"{choice} ({chosen[choice]})" for choice in field.choices if chosen[choice] < ENOUGH_EXAMPLES]
    return f"needs more examples of: {', '.join(few)}" if few else None
