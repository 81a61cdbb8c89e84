"""The time to analyse a room, at two sizes: ten times the documents should take at most 15 times as long.

The rooms repeat CUAD's shorter contracts, with their labels as results. Every copy differs a little, every
pair of copies has its own counterparty and all name one target, so that nearly every document has many near
duplicates: the hard case for comparing few pairs.
"""

import argparse
import time
from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from pathlib import Path

import msgspec
from msgspec.structs import replace

from finecomb.analysis import Analysis, Digest, make_digest
from finecomb.deal import Settings
from finecomb.labels import load_labels
from finecomb.record import Example, Fact

CUAD = Path(__file__).resolve().parents[2] / "shared" / "data" / "cuad"
TARGET = "Target Holdings, Inc."
PARTS = (
    "proposed_target",
    "duplicates",
    "consents",
    "issues",
    "flags_of",
    "deadlines",
    "unusual",
    "requests",
)


def room(examples: Sequence[Example], size: int) -> Iterator[Example]:
    for number, (document, labels) in enumerate(islice(cycle(examples), size)):
        ours, theirs = labels.facts["parties"][:2]
        other = Fact(f"{theirs.value} {number // len(examples) // 2}", defined_name=theirs.defined_name)
        facts = labels.facts | {"parties": [Fact(TARGET, defined_name=ours.defined_name), other]}
        text = f"{document.text} Copy {number}."
        yield Example(
            replace(document, text=text), replace(labels, name=f"{number}.txt", text=text, facts=facts)
        )


def measure(examples: Sequence[Example], size: int) -> tuple[float, float]:
    """CPU seconds to digest every document once, and to analyse the room from the stored digests."""
    start = time.process_time()
    stored = [
        msgspec.msgpack.encode(make_digest(labels, document)) for document, labels in room(examples, size)
    ]
    digesting = time.process_time() - start
    runs = []
    for _ in range(3):
        start = time.process_time()
        digests = map(msgspec.msgpack.Decoder(Digest).decode, stored)
        analysis = Analysis(digests, Settings(targets=(TARGET,), target_confirmed=True))
        for part in PARTS:
            getattr(analysis, part)
        runs.append(time.process_time() - start)
    return digesting, min(runs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=5000)
    size = parser.parse_args().documents
    labels = load_labels([CUAD / name for name in ("train.json", "answers.csv", "master_clauses.csv")])
    usable = (each for each in labels.examples if len(each.labels.facts.get("parties", ())) > 1)
    examples = [each for each in usable if len(each.document.text) < 50_000][:100]
    small, large = (measure(examples, count) for count in (size // 10, size))
    print(
        f"| Stage | {size // 10:,} documents | {size:,} documents | Ratio (at most 15) |\n|---|---|---|---|"
    )
    stages = ("Digest each document, once", "Analyse the room, after each change", "Both")
    for stage, few, many in zip(stages, (*small, sum(small)), (*large, sum(large)), strict=True):
        print(f"| {stage} | {few:.2f} s | {many:.2f} s | {many / few:.1f} |")


if __name__ == "__main__":
    main()
