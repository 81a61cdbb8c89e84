"""Cross-validate the default method for answers beside the 2019 paper's, on the same evidence and folds."""

import argparse
import os
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np
from msgspec.structs import replace
from sentence_chains import print_table

from finecomb.field import Field
from finecomb.labels import load_labels
from finecomb.learning.arrays import Ints
from finecomb.measures.questions import contractnli_measures, measure_questions
from finecomb.packs.answers import AnswerModel, train_answers
from finecomb.packs.answers.training import LEAN
from finecomb.packs.passages import with_safeguards
from finecomb.packs.scores import Scores
from finecomb.packs.topics import train_topics
from finecomb.packs.training import FOLDS, chosen, fold_numbers
from finecomb.record import Example, Record
from finecomb.text.tokens import tokenise

DATA = Path(__file__).parents[2] / "shared" / "data"
FILES = {
    "maud": ["maud/answers.csv"],
    "cuad": ["cuad/train.json", "cuad/answers.csv"],
    "contractnli": ["contractnli/train.json", "contractnli/dev.json"],
}

Results = dict[int, Record]


def unread(labels: Record) -> bool:
    """The half of the contracts that stayed unread while phrases.toml was written."""
    return zlib.crc32(labels.name.encode()) % 2 == 1


def variants(
    labels: Sequence[Record], scores: Sequence[Scores], questions: Sequence[Field]
) -> dict[str, AnswerModel]:
    default = train_answers(labels, scores, questions)

    def leaning(lean: float) -> AnswerModel:
        models = (replace(model, lean=model.lean * lean / LEAN) for model in default.questions)
        return replace(default, questions=tuple(models))

    return {
        "2019 paper's": train_answers(labels, scores, questions, method="crf-pa"),
        "default": default,
        "default, lean 0": leaning(0),
        "default, lean 1": leaning(1),
    }


def cross_validate(
    examples: Sequence[Example], scores: Sequence[Scores], questions: Sequence[Field], folds: Ints
) -> tuple[dict[str, Results], dict[str, float]]:
    """Each variant's results, and its CPU milliseconds a document."""
    labels = [example.labels for example in examples]
    results: dict[str, Results] = {}
    costs: dict[str, float] = {}
    for fold in range(FOLDS):
        for name, model in variants(
            chosen(labels, folds != fold), chosen(scores, folds != fold), questions
        ).items():
            started = time.process_time()
            for index in np.flatnonzero(folds == fold).tolist():
                asked = tuple(each for each in model.questions if each.question.id in labels[index].answers)
                # Each of MAUD's quotes belongs to its own questions. A contract is asked them all.
                answers = (model if scores[index].topics else AnswerModel(asked)).answer(scores[index])
                results.setdefault(name, {})[index] = Record(name="", answers=answers)
            costs[name] = costs.get(name, 0) + 1000 * (time.process_time() - started) / len(examples)
    return results, costs


def accuracy_cells(
    examples: Sequence[Example], results: Results, members: Sequence[int], nli: bool
) -> list[str]:
    asked = {name for index in members for name in examples[index].labels.answers}
    asked &= {name for record in results.values() for name in record.answers}
    scores = measure_questions([examples[i] for i in members], [results[i] for i in members], asked)
    figures = [fmean(each.f1 for each in scores.values()), fmean(each.accuracy for each in scores.values())]
    if nli:
        figures += [contractnli_measures(scores)[name] for name in ("f1_no", "f1_yes")]
    return [f"{figure:.3f}" for figure in figures]


def print_confidence(examples: Sequence[Example], results: Results) -> None:
    judged = [
        (answer.unsure, answer.confidence, set(answer.choices) == set(labels.answers[name].choices))
        for index, (_, labels) in enumerate(examples)
        for name, answer in results[index].answers.items()
        if name in labels.answers and answer.choices
    ]
    unsure, confidence, right = map(np.array, zip(*judged, strict=True))
    rows = [
        [name, *(f"{each.mean():.2f}" for each in (members, confidence[members], right[members]))]
        for name, members in (("sure", ~unsure), ("unsure", unsure))
    ]
    print_table(["Default's answers", "Share", "Mean confidence", "Right"], rows)


def report(
    name: str, examples: Sequence[Example], fields: Sequence[Field], scores: Sequence[Scores], folds: Ints
) -> None:
    questions = [field for field in fields if field.type == "question"]
    results, costs = cross_validate(
        examples, [with_safeguards(each, fields) for each in scores], questions, folds
    )
    nli, everything = name == "contractnli", range(len(examples))
    rows = [
        [variant, "all", *accuracy_cells(examples, each, everything, nli), f"{costs[variant]:.1f}"]
        for variant, each in results.items()
    ]
    if name != "maud":
        half = [index for index in everything if unread(examples[index].labels)]
        rows.append(["default", "unread half", *accuracy_cells(examples, results["default"], half, nli), ""])
    print(f"{name}{' (model-labelled answers)' if name == 'cuad' else ''}\n")
    measures = ["Macro F1", "Accuracy", *(["F1 of no", "F1 of yes"] if nli else [])]
    print_table(["Method", "Contracts", *measures, "CPU ms a document"], rows)
    print_confidence(examples, results["default"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", default="maud", choices=FILES, help="the others take minutes")
    parser.add_argument("--seed", type=int, default=0, help="of the folds")
    arguments = parser.parse_args()
    labels = load_labels([DATA / name for name in FILES[arguments.data]])
    examples, folds = labels.examples, fold_numbers(labels.examples, FOLDS, arguments.seed)
    tokens = [tokenise(document) for document, _ in examples]
    topics = [field.id for field in labels.fields if field.type == "topic"]
    _, scores = train_topics(
        examples, tokens, topics, method="default", jobs=os.cpu_count() or 1, seed=0, folds=folds
    )
    report(arguments.data, examples, labels.fields, scores, folds)


if __name__ == "__main__":
    main()
