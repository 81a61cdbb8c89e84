"""Training a pack: topics first, then answers and facts from the topics' out-of-fold scores."""

from collections.abc import Iterable, Sequence
from typing import TypeVar

import numpy as np
from msgspec.structs import replace

from finecomb.errors import FinecombError
from finecomb.field import Field
from finecomb.learning.arrays import Bools, Ints
from finecomb.learning.folds import assign_folds
from finecomb.measures import Measures, measure
from finecomb.packs.answers import AnswerModel, train_answers
from finecomb.packs.card import Card, field_card, present, text_hash
from finecomb.packs.facts import FactModel, train_facts
from finecomb.packs.kinds import train_kinds
from finecomb.packs.pack import Pack, findings
from finecomb.packs.passages import with_safeguards
from finecomb.packs.scores import Scores
from finecomb.packs.topics import TopicModel, train_topics
from finecomb.progress import Progress, silent
from finecomb.record import Example, Record
from finecomb.text.tokens import tokenise

FOLDS = 5

Item = TypeVar("Item")


def train_pack(
    examples: Sequence[Example],
    fields: Sequence[Field],
    *,
    name: str,
    method: str = "default",
    jobs: int = 1,
    seed: int = 0,
    folds: int = FOLDS,
    topics: tuple[TopicModel, Sequence[Scores]] | None = None,
    sources: Sequence[str] = (),
    measured: bool = True,
    held_out: list[Record] | None = None,
    progress: Progress = silent,
) -> Pack:
    """Learn every field that has an example, and write the model card.

    `topics` is a ready topic model with each example's out-of-fold scores, by the folds of `fold_numbers`.
    Without `measured`, the card has no figures, which saves cross-validating the answers and facts.
    `held_out` is extended with the out-of-fold records that the card was measured on, one an example.
    """
    learned = learnable(fields, examples)
    if not fields:
        raise FinecombError("There is nothing to learn: the labels name no topic, question or fact.")
    if not learned:
        names = ", ".join(dict.fromkeys(field.id for field in fields))
        raise FinecombError(
            f"There is nothing to learn from. More examples are needed: there is none of {names}."
        )
    numbers = fold_numbers(examples, folds, seed)
    count = int(numbers.max()) + 1
    measured = measured and count > 1
    steps = 2 + measured * count

    progress("Learning topics", 0, steps)
    if topics is None:
        tokens = [tokenise(document) for document, _ in examples]
        ids = [field.id for field in learned if field.type == "topic"]
        # The papers' methods need folds only for the card, or for answers and facts to learn from.
        inner = (
            numbers if measured or method == "default" or len(ids) < len(learned) else np.zeros_like(numbers)
        )
        topics = train_topics(examples, tokens, ids, method=method, jobs=jobs, seed=seed, folds=inner)
    model, scores = topics[0], [with_safeguards(each, learned) for each in topics[1]]
    labels = [each for _, each in examples]
    progress("Learning answers and facts", 1, steps)
    answers, facts = _train_readers(labels, scores, learned, method, seed)

    measures = None
    if measured:
        results: dict[int, Record] = {}
        for fold in range(count):
            progress("Cross-validating", 2 + fold, steps)
            results |= _fold_results(examples, scores, learned, numbers == fold, method, seed)
        records = [results[index] for index in range(len(examples))]
        measures = measure(examples, records, learned)
        if held_out is not None:
            held_out += records
    progress("Cross-validating", steps, steps)

    kinded = [(scored.tokens, each.kind) for scored, each in zip(scores, labels, strict=True) if each.kind]
    kinds = [kind for _, kind in kinded]
    return Pack(
        name=name,
        fields=tuple(learned),
        card=replace(
            _card(examples, fields, measures),
            method=method,
            seed=seed,
            folds=count if measured else 0,
            sources=tuple(sources),
        ),
        topics=model,
        answers=answers,
        facts=facts,
        kinds=train_kinds([tokens for tokens, _ in kinded], kinds) if len(set(kinds)) > 1 else None,
        known_kinds=tuple(sorted(set(kinds))),
    )


def learnable(fields: Sequence[Field], examples: Sequence[Example]) -> list[Field]:
    """The fields that have an example, with only such topics as their evidence."""
    kept = [field for field in fields if any(present(field, labels) for _, labels in examples)]
    topics = {field.id for field in kept if field.type == "topic"}
    return [
        replace(field, evidence=tuple(each for each in field.evidence if each in topics)) for field in kept
    ]


def contracts(examples: Sequence[Example]) -> list[str]:
    """A key for each example's contract: its text, or for excerpts of one contract, the first one's text."""
    first: dict[str, str] = {}
    return [
        first.setdefault(labels.name, document.text) if labels.status == "partial" else document.text
        for document, labels in examples
    ]


def fold_numbers(examples: Sequence[Example], folds: int, seed: int) -> Ints:
    """Each example's fold, by contract. There are fewer folds where there are fewer contracts."""
    return assign_folds(contracts(examples), folds, seed)


def chosen(items: Iterable[Item], mask: Bools) -> list[Item]:
    return [item for item, wanted in zip(items, mask, strict=True) if wanted]


def _train_readers(
    labels: Sequence[Record], scores: Sequence[Scores], fields: Sequence[Field], method: str, seed: int
) -> tuple[AnswerModel | None, FactModel | None]:
    questions = [field for field in fields if field.type == "question"]
    facts = [field for field in fields if field.type == "fact"]
    return (
        train_answers(labels, scores, questions, method=method, seed=seed) if questions else None,
        train_facts(labels, scores, facts, seed=seed) if facts else None,
    )


def _fold_results(
    examples: Sequence[Example],
    scores: Sequence[Scores],
    fields: Sequence[Field],
    held: Bools,
    method: str,
    seed: int,
) -> dict[int, Record]:
    """The held examples' results, from answers and facts that were learned without them."""
    rest = chosen(examples, ~held)
    readable = [field for field in fields if any(present(field, labels) for _, labels in rest)]
    answers, facts = _train_readers([each for _, each in rest], chosen(scores, ~held), readable, method, seed)
    return {
        index: findings(scores[index], answers=answers, facts=facts, floor=0.0)
        for index in np.flatnonzero(held).tolist()
    }


def _card(examples: Sequence[Example], fields: Sequence[Field], measures: Measures | None) -> Card:
    return Card(
        documents=len(set(contracts(examples))),
        fields=tuple(field_card(field, examples, measures) for field in fields),
        averages=measures.averages() if measures else {},
        hashes=tuple(sorted({text_hash(document.text) for document, _ in examples})),
    )
