"""The built-in `commercial` pack's accuracy on contracts that it was trained without.

It reads the records that `scripts/build_packs.py` leaves in build/commercial/held-out.jsonl.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec
import numpy as np
from sentence_chains import print_table

from finecomb.field import Field
from finecomb.measures import measure
from finecomb.measures.counts import Counts
from finecomb.measures.topics import measure_topics
from finecomb.packs.training import chosen
from finecomb.record import Example, Record

ROOT = Path(__file__).resolve().parents[1]
UNTUNED_FOLD = 4
"""No setting of the topic model was chosen on it."""


def headline(
    examples: Sequence[Example], records: Sequence[Record], fields: Sequence[Field]
) -> dict[str, str]:
    measures = measure(examples, records, fields)
    figures = {name: estimate.mean for name, estimate in measures.averages().items()}
    control = measures.topics["change-of-control"].possible
    figures |= {
        "change of control, possible: precision": control.precision,
        "the same: recall": control.recall,
    }
    return {name: f"{figure:.3f}" for name, figure in figures.items()}


def pair(counts: Counts) -> str:
    return f"{counts.precision:.2f}, {counts.recall:.2f}"


def by_topic(examples: Sequence[Example], records: Sequence[Record], topics: Sequence[str]) -> None:
    scores = measure_topics(examples, records, topics)
    print_table(
        ["Topic", "Contracts", "Passages: P, R", "F1", "Contracts found: P, R", "Found or possible: P, R"],
        [
            [
                f"`{topic}`",
                str(each.contract.labelled),
                pair(each.passage),
                f"{each.passage.f1:.2f}",
                pair(each.contract),
                pair(each.possible),
            ]
            for topic, each in sorted(scores.items(), key=lambda item: -item[1].passage.f1)
            if each.documents
        ],
    )


def main() -> None:
    sys.path.append(str(ROOT / "scripts"))
    from sources import commercial

    source = commercial()
    lines = (ROOT / "build" / "commercial" / "held-out.jsonl").read_bytes()
    records = msgspec.json.Decoder(Record).decode_lines(lines)
    count = len(source.examples)
    cuad, filings = records[:count], records[count:]
    untuned = np.equal(source.folds[:count], UNTUNED_FOLD)
    every = headline(source.examples, cuad, source.fields)
    fold = headline(chosen(source.examples, untuned), chosen(cuad, untuned), source.fields)
    print_table(
        ["Measure", "Five folds", "Untuned fold"], [[name, every[name], fold[name]] for name in every]
    )
    topics = [field.id for field in source.fields if field.type == "topic"]
    by_topic(source.examples, cuad, topics)
    print("Loans, leases and employment contracts (model-labelled):")
    by_topic(source.extras, filings, topics)


if __name__ == "__main__":
    main()
