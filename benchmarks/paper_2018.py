"""Rebuild the 2018 paper's Tables 2 to 5 on CUAD's training contracts, in five folds by contract."""

import argparse
import os
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from operator import attrgetter
from statistics import fmean

import numpy as np
from sentence_chains import load_cuad, measure_found, print_table

from finecomb.document import Document
from finecomb.learning.arrays import Bools, Ints
from finecomb.learning.chain import Sequences
from finecomb.learning.folds import assign_folds
from finecomb.learning.hashed_chains import HashedChains
from finecomb.measures.significance import estimate, paired_t_test
from finecomb.measures.topics import TopicScore, provisions
from finecomb.packs.topics.paper import METHODS, Features, Method
from finecomb.record import Example
from finecomb.text.punkt import punkt_sentences
from finecomb.text.tokens import Tokens, tokenise

FOLDS = 5
BASELINE = "crf-pa"

Results = dict[str, list[TopicScore]]


def cross_validate(data: Sequences, method: Method, folds: Ints, jobs: int) -> Bools:
    """The sentences found in each contract by the model that did not learn from it."""
    found = np.zeros_like(data.targets)

    def run(fold: int) -> None:
        chains = HashedChains.fit(data.take(folds != fold), partial(method.train, jobs=jobs))
        unseen = data.take(folds == fold)
        found[np.repeat(folds == fold, np.diff(data.bounds))] = chains.tag(unseen.rows, unseen.bounds)[0]

    # Two folds at once, so that no core waits for a fold's last block of topics.
    with ThreadPoolExecutor(min(jobs, 2)) as pool:
        list(pool.map(run, range(FOLDS)))
    return found


def split_by_punkt(example: Example) -> Example:
    """The same text, so that the labels still point into it."""
    text = example.document.text
    return example._replace(document=Document(text=text, sentences=tuple(punkt_sentences(text))))


def print_accuracy(results: Results, level: str) -> None:
    def cell(name: str, measure: str) -> str:
        read = attrgetter(f"{level}.{measure}")
        values = list(map(read, results[name]))
        mean, p = estimate(values), paired_t_test(values, list(map(read, results[BASELINE])))
        mark = "‡" if p < 0.0001 else "†" if p < 0.01 else ""
        return f"{mean.mean:.2f}{mark} [{mean.low:.2f}, {mean.high:.2f}]"

    rows = [[name, *(cell(name, measure) for measure in ("recall", "precision", "f1"))] for name in results]
    print_table(["Method", "Recall", "Precision", "F1"], rows)


def print_rates(results: Results, fault: str) -> None:
    rows = []
    for name, scores in results.items():
        rates = [getattr(score, f"{fault}_rate") for score in scores]
        # A method that finds less has less to find in part, so give the share of its hits too.
        of_hits = sum(getattr(score, fault) for score in scores) / sum(score.passage.hit for score in scores)
        rows.append([name, *(f"{rate:.3f}" for rate in (fmean(rates), min(rates), max(rates), of_hits))])
    print_table(["Method", "Mean", "Least", "Most", "Of the labels hit"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--contracts", type=int, help="use only the first so many, for a quick look")
    parser.add_argument("--jobs", type=int, default=os.cpu_count() or 1)
    options = parser.parse_args()
    began = time.perf_counter()
    examples, tokens, topics = load_cuad()
    examples, tokens = examples[: options.contracts], tokens[: options.contracts]
    folds = assign_folds([example.document.text for example in examples], FOLDS, 0)

    def run(method: Method, examples: list[Example], tokens: list[Tokens]) -> list[TopicScore]:
        data = Features.of(method).sequences(examples, tokens, topics)
        found = cross_validate(data, method, folds, options.jobs)
        return list(provisions(measure_found(examples, tokens, topics, found)).values())

    results = {name: run(method, examples, tokens) for name, method in METHODS.items()}
    # The paper chose clusters and Punkt without giving figures. These rows give them.
    results["crf-pa, no clusters"] = run(METHODS[BASELINE]._replace(tuned=False), examples, tokens)
    resplit = [split_by_punkt(example) for example in examples]
    results["crf-pa, Punkt"] = run(METHODS[BASELINE], resplit, [tokenise(each.document) for each in resplit])

    baseline = results[BASELINE]
    sentences = sum(len(example.document.sentences) for example in examples)
    length = sum(score.sentence.labelled for score in baseline) / sum(
        score.passage.labelled for score in baseline
    )
    print(f"{len(examples)} contracts, {sentences:,} sentences; a label spans {length:.1f} on average.")
    print(f"Means of {len(baseline)} topics, 95% intervals. Against {BASELINE}: † p < 0.01, ‡ p < 0.0001.\n")
    print("Table 2: sentence level\n")
    print_accuracy(results, "sentence")
    print("Table 3: annotation level\n")
    print_accuracy(results, "passage")
    print("Table 4: the share of labels found only in part\n")
    print_rates(results, "partial")
    print("Table 5: the share of labels found with gaps\n")
    print_rates(results, "gapped")
    blank = {name: sum(not score.passage.found for score in scores) for name, scores in results.items()}
    print(f"Topics with nothing found: {'; '.join(f'{name} {count}' for name, count in blank.items())}.")
    print(f"{time.perf_counter() - began:.0f} s by the clock, {time.process_time():.0f} CPU s.")


if __name__ == "__main__":
    main()
