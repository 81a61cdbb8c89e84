"""How training's time and memory grow from CUAD to ten times CUAD, and what 15 million sentences would need.

Plain copies would add no features and flatter the result, so each copy has its own rare words, as new
contracts have their own names and subjects. Time and memory are from tokens to the calibrated model.
"""

import argparse
import time
import tracemalloc
from dataclasses import replace

import numpy as np
from sentence_chains import load_cuad, print_table

from finecomb.packs.topics import paper
from finecomb.text.tokens import Tokens

RARE = 50
PAPER_SENTENCES = 15_157_820


def copies_of(tokens: list[Tokens], times: int) -> list[Tokens]:
    words, uses = np.unique(np.concatenate([each.cased for each in tokens]), return_counts=True)
    rare = [(uses[np.searchsorted(words, each.cased)] < RARE).astype(np.uint32) for each in tokens]
    return [
        replace(each, cased=each.cased ^ (mask * np.uint32(copy)))
        for copy in range(times)
        for each, mask in zip(tokens, rare, strict=True)
    ]


def clocks() -> np.ndarray:
    return np.array([time.perf_counter(), time.process_time()])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", choices=paper.METHODS, default="crf-pa")
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    examples, tokens, topics = load_cuad()
    features = paper.Features.of(paper.METHODS[options.method])
    paper.train(examples[:12], tokens[:12], topics, method=options.method)

    runs = []
    for times in (1, options.times):
        copies = copies_of(tokens, times)
        sparse = sum(rows.indices.nbytes + rows.indptr.nbytes for rows in map(features.rows, copies))
        tracemalloc.start()
        began = clocks()
        paper.train(examples * times, copies, topics, method=options.method, jobs=options.jobs)
        seconds, peak = clocks() - began, tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        runs.append(np.array([sum(len(each.bounds) - 1 for each in copies), *seconds, sparse, peak]))

    def row(name: str, run: np.ndarray) -> list[str]:
        times, sizes = (f"{each:,.1f} s" for each in run[1:3]), (f"{each / 1e9:.2f} GB" for each in run[3:])
        return [name, f"{run[0]:,.0f}", *times, *sizes]

    small, large = runs
    print(f"{options.method}, {len(topics)} topics, {options.jobs} jobs.\n")
    print_table(
        ["", "Sentences", "By the clock", "CPU", "Sparse features", "Peak memory of training"],
        [
            row("CUAD", small),
            row(f"{options.times} times CUAD", large),
            ["Ratio", *(f"{ratio:.1f}" for ratio in large / small)],
            row("The paper's collection, in proportion", large * PAPER_SENTENCES / large[0]),
        ],
    )


if __name__ == "__main__":
    main()
