"""Passage F1 from 10 and from 30 labelled CUAD contracts: the default method beside `crf-pa`."""

from pathlib import Path
from statistics import fmean

import numpy as np
from sentence_chains import print_table

from finecomb.labels import load_labels
from finecomb.measures import measure
from finecomb.packs.pack import apply_packs
from finecomb.packs.training import FOLDS, chosen, fold_numbers, train_pack

CUAD = Path(__file__).resolve().parents[2] / "shared" / "data" / "cuad" / "train.json"
TEST_FOLD = 4
DRAWS = 3


def main() -> None:
    labels = load_labels([CUAD])
    held = fold_numbers(labels.examples, FOLDS, 0) == TEST_FOLD
    test, pool = chosen(labels.examples, held), chosen(labels.examples, ~held)
    topics = [field for field in labels.fields if field.type == "topic"]

    def f1(method: str, size: int, draw: int) -> float:
        examples = [pool[number] for number in np.random.default_rng(draw).permutation(len(pool))[:size]]
        pack = train_pack(examples, topics, name="few", method=method, measured=False)
        records = [apply_packs(document, [pack]) for document, _ in test]
        return measure(test, records, topics).averages()["passage_f1"].mean

    print_table(
        ["Method", "10 contracts", "30 contracts"],
        [
            [
                f"`{method}`",
                *(f"{fmean(f1(method, size, draw) for draw in range(DRAWS)):.2f}" for size in (10, 30)),
            ]
            for method in ("default", "crf-pa")
        ],
    )


if __name__ == "__main__":
    main()
