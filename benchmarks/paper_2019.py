"""Rebuild the 2019 paper's Tables 1 to 3 on its four questions (CUAD, model-labelled answers) and on MAUD."""

import argparse
import time
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean, stdev

import numpy as np
from sentence_chains import print_table
from threadpoolctl import threadpool_limits

from finecomb.field import Field
from finecomb.labels import load_labels
from finecomb.learning.arrays import Bools
from finecomb.learning.chain import Sequences
from finecomb.learning.folds import assign_folds
from finecomb.learning.passive_aggressive import train_pa
from finecomb.learning.sparse import Rows, offsets, stack
from finecomb.measures.counts import Counts
from finecomb.measures.questions import QuestionScore, score_choices
from finecomb.measures.significance import paired_t_test
from finecomb.packs.answers.choices import choices_in
from finecomb.packs.answers.evidence import marked_sentences
from finecomb.packs.answers.paper import fit_classifier, fit_tfidf
from finecomb.packs.answers.terms import bigrams
from finecomb.record import Answer, Example
from finecomb.text.tokens import tokenise

DATA = Path(__file__).parents[2] / "shared" / "data"
QUESTIONS = {
    "Q1": "assignment-needs-notice",
    "Q2": "assignment-needs-consent",
    "Q3": "restricts-assignment",
    "Q4": "renews-automatically",
}
BALANCINGS = ("none", "random", "smote")
SPLITS = ("train", "test")

Pairs = list[tuple[tuple[str, ...], tuple[str, ...]]]
"""The labelled and the given choices of each contract."""
Runs = defaultdict[tuple[str, str, str], list[Pairs]]
"""For each question, balancing and split, the pairs of each seed."""


def run_split(
    runs: Runs, question: Field, evidence: Sequence[Rows], answers: Sequence[Answer], test: Bools, seed: int
) -> None:
    """As in the paper, a contract with no evidence goes to the classifier too, as a vector of zeros."""
    train = np.flatnonzero(~test)
    choices = choices_in(question, (answers[i] for i in train))
    for balancing in BALANCINGS:
        model = fit_classifier(
            [evidence[i] for i in train], [answers[i] for i in train], choices, balancing=balancing, seed=seed
        )
        given = [choices.named(choices.pick(model.probabilities(each))) for each in evidence]
        for split, members in zip(SPLITS, (train, np.flatnonzero(test)), strict=True):
            runs[question.id, balancing, split].append([(answers[i].choices, given[i]) for i in members])


def marked_evidence(examples: Sequence[Example], question: Field) -> Bools:
    """For each sentence of the corpus, whether CUAD's lawyers highlighted it for the question's topics."""
    return np.concatenate([
        marked_sentences(document, [each for topic in question.evidence for each in labels.passages[topic]])
        for document, labels in examples
    ])  # fmt: skip


def find_evidence(corpus: Sequences, test: Bools, seed: int) -> Bools:
    """A CRF for each question over the sentences' bigram TF-IDF, both fitted without the test contracts."""
    train = corpus.take(~test)
    tfidf = fit_tfidf(train.rows, min_count=2)
    chains = train_pa(train._replace(rows=tfidf.weigh(train.rows)), seed=seed)
    return chains.decode(tfidf.weigh(corpus.rows), corpus.bounds)


def run_cuad(seeds: int) -> dict[str, Runs]:
    labels = load_labels([DATA / "cuad" / "train.json", DATA / "cuad" / "answers.csv"])
    examples, fields = labels.examples, {field.key: field for field in labels.fields}
    questions = [fields["question", name] for name in QUESTIONS.values()]
    terms = [bigrams(tokenise(document)) for document, _ in examples]
    corpus = Sequences(
        stack(terms),
        offsets([rows.height for rows in terms]),
        np.column_stack([marked_evidence(examples, question) for question in questions]),
        np.array([[question.id in record.answers for question in questions] for _, record in examples]),
    )
    runs: dict[str, Runs] = {"found": defaultdict(list), "marked": defaultdict(list)}
    for seed in range(seeds):
        test = assign_folds([document.text for document, _ in examples], 5, seed) == 0
        for source, flags in {"found": find_evidence(corpus, test, seed), "marked": corpus.targets}.items():
            by_contract = np.split(flags, corpus.bounds[1:-1])
            for column, question in enumerate(questions):
                asked = np.flatnonzero(corpus.reviewed[:, column])
                evidence = [terms[i].take(np.flatnonzero(by_contract[i][:, column])) for i in asked]
                answers = [examples[i].labels.answers[question.id] for i in asked]
                run_split(runs[source], question, evidence, answers, test[asked], seed)
    return runs


def run_maud(seeds: int) -> Runs:
    labels = load_labels([DATA / "maud" / "answers.csv"])
    runs: Runs = defaultdict(list)
    for question in (field for field in labels.fields if field.type == "question"):
        asked = [example for example in labels.examples if question.id in example.labels.answers]
        evidence = [bigrams(tokenise(document)) for document, _ in asked]
        answers = [record.answers[question.id] for _, record in asked]
        for seed in range(seeds):
            test = assign_folds([record.name for _, record in asked], 5, seed) == 0
            run_split(runs, question, evidence, answers, test, seed)
    return runs


def pooled(seeds: Sequence[Pairs]) -> QuestionScore:
    """One score over all the seeds' pairs: a single test set may hold no example of a rare choice."""
    return score_choices(*zip(*(pair for pairs in seeds for pair in pairs), strict=True))


def percent(*shares: float) -> str:
    return " / ".join(f"{100 * share:.1f}" for share in shares)


def print_counts(runs: Runs) -> None:
    rows = []
    for label, name in QUESTIONS.items():
        counts = Counter(labelled for split in SPLITS for labelled, _ in runs[name, "none", split][0])
        rows.append([label, f"`{name}`", str(counts["yes",]), str(counts["no",])])
    print_table(["Question", "Id", "Yes", "No"], rows)


def print_measures(runs: Runs) -> None:
    def cell(seeds: list[Pairs]) -> str:
        score = pooled(seeds)
        yes = score.choices.get("yes", Counts())
        return percent(score.accuracy, yes.precision, yes.recall, yes.f1)

    rows = [
        [balancing, split, *(cell(runs[name, balancing, split]) for name in QUESTIONS.values())]
        for balancing in BALANCINGS
        for split in SPLITS
    ]
    print_table(["Balancing", "Split", *QUESTIONS], rows)


def print_macro_f1(sources: dict[str, Runs]) -> None:
    rows = []
    for source, runs in sources.items():
        for balancing in BALANCINGS:
            tests = [runs[name, balancing, "test"] for name in QUESTIONS.values()]
            figures = [pooled(seeds).f1 for seeds in tests]
            by_seed = [fmean(pooled([pairs]).f1 for pairs in seed) for seed in zip(*tests, strict=True)]
            mean = f"{percent(fmean(figures))} ({percent(stdev(by_seed))})"
            rows.append([source, balancing, *map(percent, figures), mean])
    print_table(["Evidence", "Balancing", *QUESTIONS, "Mean (SD over seeds)"], rows)


def print_confusion(runs: Runs) -> None:
    def cell(seeds: list[Pairs], labelled: str) -> str:
        given = pooled(seeds).confusion.get(labelled, {})
        return f"{given.get('yes', 0)} / {given.get('no', 0)}"

    rows = [
        [balancing, labelled, *(cell(runs[name, balancing, "test"], labelled) for name in QUESTIONS.values())]
        for balancing in BALANCINGS
        for labelled in ("yes", "no")
    ]
    print_table(["Balancing", "Labelled", *QUESTIONS], rows)


def print_maud(runs: Runs) -> None:
    questions = list(dict.fromkeys(name for name, _, _ in runs))
    unbalanced = [pooled(runs[name, "none", "test"]).f1 for name in questions]
    rows = []
    for balancing in BALANCINGS:
        for split in SPLITS:
            scores = [pooled(runs[name, balancing, split]) for name in questions]
            means = [
                fmean(getattr(each, name) for each in scores)
                for name in ("accuracy", "precision", "recall", "f1")
            ]
            compared = split == "test" and balancing != "none"
            p = f"{paired_t_test([each.f1 for each in scores], unbalanced):.1g}" if compared else ""
            rows.append([balancing, split, *map(percent, means), p])
    print_table(["Balancing", "Split", "Accuracy", "Precision", "Recall", "F1", "p, F1 against none"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=10, help="how many 80/20 splits, at least 2")
    seeds = max(parser.parse_args().seeds, 2)
    started = time.perf_counter()
    sources = run_cuad(seeds)
    print("Table 1. The answers are model-labelled.\n")
    print_counts(sources["found"])
    for source, runs in sources.items():
        print(f"Table 2, evidence {source}. Accuracy / precision / recall / F1 of yes, in percent.\n")
        print_measures(runs)
        print(f"Table 3, evidence {source}. Test contracts given yes / no, over {seeds} splits.\n")
        print_confusion(runs)
    print("Macro F1 on test, in percent.\n")
    print_macro_f1(sources)
    print("MAUD, evidence marked. Macro averages over choices, then the mean over questions, in percent.\n")
    print_maud(run_maud(seeds))
    print(f"{time.perf_counter() - started:.0f} s")


if __name__ == "__main__":
    # The matrices are small, and threads only slow them down.
    with threadpool_limits(1):
        main()
