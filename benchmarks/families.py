"""List the family links and duplicate pairs that finecomb proposes in EDGAR and CUAD, for reading.

The filings and CUAD's training contracts are reviewed as one room, under names that say nothing of them.
Neither set has labels for links, so whether each is right is judged by reading what this prints.
"""

import argparse
import json
import random
from pathlib import Path

from finecomb.analysis import analyse, compare
from finecomb.analysis.prose import shortened
from finecomb.deal import Deal
from finecomb.review import review

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def write_room(room: Path) -> None:
    contracts = json.loads((DATA / "cuad" / "train.json").read_bytes())["data"]
    texts = [path.read_bytes() for path in sorted((DATA / "edgar").glob("*/*.txt"))]
    texts += [contract["paragraphs"][0]["context"].encode() for contract in contracts]
    room.mkdir(parents=True, exist_ok=True)
    for number, text in enumerate(texts):
        (room / f"{number:03}.txt").write_bytes(text)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the room and its deal are kept")
    parser.add_argument("--sample", type=int, default=30)
    parser.add_argument("--jobs", type=int)
    options = parser.parse_args()
    write_room(options.folder / "room")
    review(options.folder / "room", options.folder / "room.deal", jobs=options.jobs, chart=False)
    with Deal.open(options.folder / "room.deal") as deal:
        analysis = analyse(deal)

        def show(claim: str, *names: str) -> None:
            print(f"\n{claim}")
            for name in names:
                print(f"  {name}: {shortened(' '.join(deal.document(name).text[:3000].split()), 700)}")

        links = [
            (member, family.name)
            for family in analysis.families
            for member in family.members[1:]
            if member.role != "copy"
        ]
        print(f"{len(links)} family links and {len(analysis.duplicates)} duplicate pairs")
        for member, head in random.Random(0).sample(links, min(options.sample, len(links))):
            show(f"LINK {member.role}: {member.link}", member.digest.name, head)
        for pair in random.Random(0).sample(
            analysis.duplicates, min(options.sample, len(analysis.duplicates))
        ):
            claim = (
                f"PAIR {pair.relation}: {pair.similarity:.0%} alike, {len(compare(deal, pair))} differences"
            )
            show(claim, pair.name, pair.original)


if __name__ == "__main__":
    main()
