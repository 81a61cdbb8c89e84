"""The consent schedule from held-out results on CUAD, against the same rules applied to the labels.

RECORDS is a JSON Lines file of out-of-fold records, as the build of the commercial pack writes. Each contract
is judged alone, with each of its first two parties in turn as the target. The answers and party facts that
stand as the truth (cuad/answers.csv) are model-labelled.

The schedule's patterns were written while reading errors in the "development" half only.
"""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from zlib import crc32

import msgspec
from msgspec.structs import replace

from finecomb.analysis import STRUCTURE_NAMES, Analysis, Digest, Verdict, make_digest
from finecomb.deal import Settings, Structure
from finecomb.labels import load_labels
from finecomb.record import Record

CUAD = Path(__file__).resolve().parents[2] / "shared" / "data" / "cuad"
HALVES = ("development", "other")
LIKELY, REVIEW, NOTHING = "consent likely", "needs review", "nothing found, unchecked"


def half_of(name: str) -> str:
    return HALVES[crc32(name.encode()) % 2]


def digests(records: Path) -> Iterator[tuple[Digest, Digest]]:
    """Each contract from its labels, taken as checked, and from its held-out results."""
    labels = load_labels([CUAD / name for name in ("train.json", "answers.csv", "master_clauses.csv")])
    examples = {example.labels.name: example for example in labels.examples}
    everything = [field.id for field in labels.fields]
    with records.open("rb") as lines:
        for line in lines:
            result = msgspec.json.decode(line, type=Record)
            if result.name not in examples:  # The filings that teach two topics have no answers.
                continue
            document, truth = examples[result.name]
            if result.text != document.text:
                raise SystemExit(
                    f"{records} was made from another text of {result.name}. Build the pack again."
                )
            yield make_digest(replace(truth, verified=everything), document), make_digest(result, document)


def verdict(digest: Digest, target: str, structure: Structure) -> Verdict:
    settings = Settings(targets=(target,), target_confirmed=True, structure=structure)
    return Analysis([digest], settings).consents[0].verdicts[0]


def row(label: str, counts: Counter[tuple[str, str]]) -> str:
    """`counts` are by (the labels' outcome, the results' outcome)."""

    def share(part: int, whole: int) -> str:
        return f"{part / whole:.1%} ({part} of {whole})" if whole else "none"

    def total(side: int, outcome: str) -> int:
        return sum(count for pair, count in counts.items() if pair[side] == outcome)

    cells = [
        label,
        share(counts[LIKELY, NOTHING], total(0, LIKELY)),
        share(counts[LIKELY, LIKELY], total(1, LIKELY)),
        f"{counts[LIKELY, LIKELY] / max(total(0, LIKELY), 1):.0%}",
        f"{total(1, REVIEW) / counts.total():.0%} ({total(0, REVIEW) / counts.total():.0%})",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the development half's errors")
    options = parser.parse_args()
    counts: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    contracts = 0
    for truth, result in digests(options.records):
        if len(truth.parties) < 2:
            continue
        contracts += 1
        half = half_of(truth.name)
        for party in truth.parties[:2]:
            for structure, name in STRUCTURE_NAMES.items():
                wanted, given = (verdict(each, party.name, structure) for each in (truth, result))
                pair = wanted.outcome, given.outcome
                for group in (name, f"all, {half} half", "all"):
                    counts[group][pair] += 1
                wrong = pair == (LIKELY, NOTHING) or LIKELY == given.outcome != wanted.outcome
                if options.errors and wrong and half == HALVES[0]:
                    print(
                        f"{truth.name}, {party}, {name}\n  labels:  {wanted.reasoning}\n  results: "
                        f"{given.reasoning}"
                    )
    print(f"{contracts} contracts with two or more labelled parties. The truth is model-labelled.\n")
    print(
        "| Structure | Needs consent, but “nothing found” (at most 2%) | “Consent likely” is right "
        "(at least 85%) "
        "| Needs consent, and “consent likely” | “Needs review” (from the labels) |\n|---|---|---|---|---|"
    )
    for group in (*STRUCTURE_NAMES.values(), *(f"all, {half} half" for half in HALVES), "all"):
        print(row(group.capitalize(), counts[group]))


if __name__ == "__main__":
    main()
