"""Measuring a pack, or methods of training, against labels."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from msgspec.structs import replace

from finecomb.errors import FinecombError, UsageError
from finecomb.field import Field
from finecomb.labels import Labels
from finecomb.labels.choices import choice_key, spellings, split_choices
from finecomb.learning.folds import assign_folds
from finecomb.measures import measure
from finecomb.measures.evaluation import Evaluation, Run, Step
from finecomb.packs.card import ENOUGH_EXAMPLES, present, reviewed, text_hash
from finecomb.packs.pack import Pack, apply_packs
from finecomb.packs.training import FOLDS, chosen, contracts, fold_numbers, learnable, train_pack
from finecomb.progress import Progress, silent
from finecomb.record import Example, Record
from finecomb.train import CORES, check_methods

CURVE_TESTS = 40
"""A learning curve is measured on as few folds as hold this many contracts."""


def open_fields(pack: Pack) -> list[Field]:
    """A pack's fields for loading labels to score it on. A choice that it never learned counts against it."""
    return [replace(field, choices=()) for field in pack.fields]


def evaluate_pack(labels: Labels, pack: Pack, *, progress: Progress = silent) -> Evaluation:
    """Score a ready pack on the labelled fields that it has, warning of documents that it learned from."""
    labelled = [field for field in labels.fields if any(reviewed(field, each) for _, each in labels.examples)]
    keys = {field.key for field in labelled}
    fields = [field for field in pack.fields if field.key in keys]
    lacking = ", ".join(dict.fromkeys(key[1] for key in sorted(keys - {field.key for field in fields})))
    if not fields:
        raise FinecombError(f"The pack {pack.name} has none of the labelled fields ({lacking}).")
    examples = [each for each in labels.examples if any(reviewed(field, each.labels) for field in fields)]
    examples = [Example(document, _respelled(each, fields)) for document, each in examples]

    warnings = [f"These fields are not in the pack, and were not scored: {lacking}."] if lacking else []
    learned = set(pack.card.hashes)
    if seen := sum(text_hash(document.text) in learned for document, _ in examples):
        warnings.append(
            f"The pack learned from {seen} of these {len(examples)} documents, so the figures flatter it. "
            "Score it on other documents, or cross-validate with --folds."
        )
    results = []
    for document, _ in examples:
        results.append(apply_packs(document, [pack], floor=0.0))
        progress("Reviewing", len(results), len(examples))
    return Evaluation(
        examples=examples,
        fields=fields,
        runs=[Run(pack.name, results, measure(examples, results, fields))],
        documents=len(set(contracts(examples))),
        folds=None,
        sources=labels.sources,
        warnings=warnings + _scarce(fields, examples),
        problems=labels.problems,
    )


def cross_validate(
    labels: Labels,
    *,
    methods: Sequence[str] = ("default",),
    folds: int = FOLDS,
    jobs: int | None = None,
    seed: int = 0,
    learning_curve: bool = False,
    progress: Progress = silent,
) -> Evaluation:
    """Score each method on the same folds of contracts.

    A whole pack is trained for each fold, so that no threshold or vocabulary has seen what it is tested on.
    """
    check_methods(methods)
    if folds < 2:
        raise UsageError(f"Cross-validation needs at least 2 folds, not {folds}.")
    examples, fields = labels.examples, labels.fields
    numbers = fold_numbers(examples, folds, seed)
    held = [numbers == fold for fold in range(numbers.max() + 1)]
    if len(held) < 2:
        raise FinecombError("Cross-validation needs at least 2 different documents, and these labels have 1.")
    documents = len(set(contracts(examples)))
    curve_folds = held[: -(-CURVE_TESTS * len(held) // documents)] if learning_curve else []
    sizes = _curve_sizes(documents * (len(held) - 1) // len(held))
    methods = list(dict.fromkeys(methods))
    done, steps = count(), len(methods) * (len(held) + len(curve_folds) * (len(sizes) - 1))

    def run(method: str) -> Run:
        def learn(training: Sequence[Example], tests: Sequence[Example]) -> list[Record]:
            progress(f"Cross-validating {method}", next(done), steps)
            return _results(training, tests, fields, method, jobs or CORES, seed)

        indexed: dict[int, Record] = {}
        for mask in held:
            found = learn(chosen(examples, ~mask), chosen(examples, mask))
            indexed.update(zip(np.flatnonzero(mask).tolist(), found, strict=True))
        results = [indexed[index] for index in range(len(examples))]

        tests = [example for mask in curve_folds for example in chosen(examples, mask)]
        curve = []
        for size in sizes if tests else ():
            found = []
            for mask in curve_folds:
                if size == sizes[-1]:
                    found += chosen(results, mask)
                else:
                    found += learn(_sample(chosen(examples, ~mask), size, seed), chosen(examples, mask))
            averages = measure(tests, found, fields).averages()
            curve.append(Step(size, {name: average.mean for name, average in averages.items()}))
        return Run(method, results, measure(examples, results, fields), curve)

    return Evaluation(
        examples=examples,
        fields=fields,
        runs=[run(method) for method in methods],
        documents=documents,
        folds=len(held),
        sources=labels.sources,
        warnings=_scarce(fields, examples),
        problems=labels.problems,
    )


def _respelled(labels: Record, fields: Sequence[Field]) -> Record:
    """The labels with each choice as the pack spells it."""
    answers = dict(labels.answers)
    for field in fields:
        if field.type == "question" and (answer := answers.get(field.id)):
            spelled = spellings(field.choices)
            written = [part for choice in answer.choices for part in split_choices(choice, field.choices)]
            answers[field.id] = replace(
                answer, choices=tuple(spelled.get(choice_key(each), each) for each in written)
            )
    return replace(labels, answers=answers)


def _results(
    training: Sequence[Example],
    tests: Sequence[Example],
    fields: Sequence[Field],
    method: str,
    jobs: int,
    seed: int,
) -> list[Record]:
    if not learnable(fields, training):
        return [Record(name=labels.name) for _, labels in tests]
    pack = train_pack(training, fields, name=method, method=method, jobs=jobs, seed=seed, measured=False)
    return [apply_packs(document, [pack], floor=0.0) for document, _ in tests]


def _curve_sizes(most: int) -> list[int]:
    """Each a third of the next, so that the whole curve costs half of one more training."""
    return [size for step in (81, 27, 9, 3) if (size := most // step) >= 2] + [most]


def _sample(examples: Sequence[Example], size: int, seed: int) -> list[Example]:
    """So many contracts. A larger sample holds every smaller one."""
    return chosen(examples, assign_folds(contracts(examples), len(examples), seed + 1) < size)


def _scarce(fields: Sequence[Field], examples: Sequence[Example]) -> list[str]:
    counts = {field.id: sum(present(field, labels) for _, labels in examples) for field in fields}
    few = [f"{field} ({found})" for field, found in counts.items() if found < ENOUGH_EXAMPLES]
    return (
        [f"These fields need more examples before their figures mean much: {', '.join(few)}."] if few else []
    )
