"""Cross-validate the facts and their short spans on CUAD, end to end: the sentences are found, not given."""

import argparse
import os
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean, median

import numpy as np
from sentence_chains import print_table

from finecomb.field import Field
from finecomb.labels import load_labels
from finecomb.learning.arrays import Ints
from finecomb.measures.candidates import cuad_curve
from finecomb.measures.facts import count_values, measure_facts
from finecomb.packs.facts import train_facts
from finecomb.packs.scores import Scores
from finecomb.packs.topics import train_topics
from finecomb.packs.training import FOLDS, chosen, fold_numbers
from finecomb.record import Example, Record
from finecomb.text.tokens import tokenise
from finecomb.text.values import same_value

CUAD = Path(__file__).parents[2] / "shared" / "data" / "cuad"
UNREAD = slice(3, None, 4)
"""The contracts whose errors stayed unread while the patterns and rules were written."""


def cross_validate(
    examples: Sequence[Example], facts: Sequence[Field], scores: Sequence[Scores], folds: Ints
) -> tuple[list[Record], list[float]]:
    """Each contract's results, and the CPU seconds that they took."""
    results, seconds = {}, []
    for fold in np.unique(folds):
        known = [labels for _, labels in chosen(examples, folds != fold)]
        model = train_facts(known, chosen(scores, folds != fold), facts)
        for index in np.flatnonzero(folds == fold).tolist():
            started = time.process_time()
            found = model.find(scores[index])
            seconds.append(time.process_time() - started)
            results[index] = Record(name="", facts=found.facts, candidates=found.spans)
    return [results[index] for index in range(len(examples))], seconds


def report(
    examples: Sequence[Example], facts: Sequence[Field], scores: Sequence[Scores], folds: Ints
) -> None:
    results, seconds = cross_validate(examples, facts, scores, folds)
    sure = [
        Record(
            name="",
            facts={name: [each for each in found if not each.unsure] for name, found in result.facts.items()},
        )
        for result in results
    ]
    every, firm = measure_facts(examples, results, facts), measure_facts(examples, sure, facts)
    unread = measure_facts(examples[UNREAD], results[UNREAD], facts)
    rows = [
        [
            f"`{name}`",
            str(score.documents),
            f"{score.accuracy:.2f}",
            f"{unread[name].accuracy:.2f} of {unread[name].documents}",
            f"{score.values.precision:.2f}",
            f"{firm[name].values.precision:.2f}, {firm[name].values.recall:.2f}",
        ]
        for name, score in every.items()
    ]
    print_table(
        ["Fact", "Contracts", "Exactly right", "Unread quarter", "Precision", "Sure values: P, R"], rows
    )
    for name, measured in (("all", every), ("unread", unread)):
        sides = [measured[fact.id] for fact in facts if fact.value == "party"]
        pooled = sum(side.right for side in sides) / sum(side.documents for side in sides)
        mean = fmean(side.accuracy for side in sides)
        print(f"Party facts, {name}: {pooled:.3f} pooled, {mean:.3f} as a mean")
    report_parties(examples, results, next(fact for fact in facts if fact.id == "parties"))
    curves = {topic: cuad_curve(examples, results, [topic]) for topic in results[0].candidates}
    rows = [[f"`{topic}`", f"{curve.area:.2f}", f"{curve.recall[-1]:.2f}"] for topic, curve in curves.items()]
    print_table(["Topic", "CUAD AUPR", "Recall of all candidates"], rows)
    print(f"CPU time a contract: median {1000 * median(seconds):.1f} ms\n")


def report_parties(examples: Sequence[Example], results: Sequence[Record], field: Field) -> None:
    pairs = [
        (document, labels.facts[field.id], result.facts[field.id])
        for (document, labels), result in zip(examples, results, strict=True)
        if labels.facts.get(field.id)
    ]
    counts = [count_values(field, *pair) for pair in pairs]
    terms = [
        same_value("party", label.defined_name, found.defined_name or "")
        for _, labelled, given in pairs
        for label in labelled
        for found in given
        if label.defined_name and same_value("name", label.value, found.value)
    ]
    pooled, mean = sum(counts[1:], counts[0]).f1, fmean(count.f1 for count in counts)
    print(f"Party names: F1 {pooled:.3f} pooled, {mean:.3f} a contract; defined names {fmean(terms):.3f}\n")


def report_own_facts(examples: Sequence[Example], facts: Sequence[Field], scores: Sequence[Scores]) -> None:
    """A firm's own facts at their hardest: a few contracts' values, with no quotes and no topics."""
    bare = [
        replace(each, topics=(), confidence=each.confidence[:, :0], found=each.found[:, :0])
        for each in scores
    ]
    order = np.random.default_rng(0).permutation(len(examples)).tolist()
    held, rows = order[-120:], []
    for name in ("agreement-date", "renewal-term", "governing-law"):
        value = next(fact.value for fact in facts if fact.id == name)
        own = [Field(id="own", type="fact", title="Own", value=value)]
        labels = [
            Record(name="", facts={"own": each.facts[name]} if name in each.facts else {})
            for _, each in examples
        ]
        tested = [Example(examples[index].document, labels[index]) for index in held]
        rows.append([f"`{name}`"])
        for size in (10, 30):
            known = [index for index in order[:-120] if labels[index].facts.get("own")][:size]
            model = train_facts([labels[index] for index in known], [bare[index] for index in known], own)
            results = [Record(name="", facts=model.find(bare[index]).facts) for index in held]
            rows[-1].append(f"{measure_facts(tested, results, own)['own'].accuracy:.2f}")
    print_table(["Learned from values alone", "10 contracts", "30 contracts"], rows)


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    labels = load_labels([CUAD / name for name in ("train.json", "answers.csv", "master_clauses.csv")])
    examples, folds = labels.examples, fold_numbers(labels.examples, FOLDS, 0)
    tokens = [tokenise(document) for document, _ in examples]
    topics = [field.id for field in labels.fields if field.type == "topic"]
    jobs = os.cpu_count() or 1
    _, scores = train_topics(examples, tokens, topics, method="default", jobs=jobs, seed=0, folds=folds)
    facts = [field for field in labels.fields if field.type == "fact"]
    report(examples, facts, scores, folds)
    report_own_facts(examples, facts, scores)


if __name__ == "__main__":
    main()
