"""How often a page of right text would be taken for a bad OCR layer, and read again for nothing.

python benchmarks/ocr_layers.py
"""

import argparse
import json
import textwrap
from collections import Counter
from pathlib import Path

from finecomb.reading.pdf import layers

DATA = Path(__file__).parents[2] / "shared" / "data"
PAGE = 2_500
LEAST_CONTRACTS = 8


def write_words():
    contracts = json.loads((DATA / "cuad" / "train.json").read_bytes())["data"]
    texts = [contract["paragraphs"][0]["context"] for contract in contracts]
    counts = Counter(word for text in texts for word in set(map(str.lower, layers.WORD.findall(text))))
    words = sorted(word for word, count in counts.items() if count >= LEAST_CONTRACTS)
    listed = textwrap.fill(" ".join(words), 110) + "\n"
    Path(layers.__file__).with_name("words.txt").write_text(listed, encoding="utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="first list the known words again, from CUAD")
    if parser.parse_args().write:
        write_words()
    ndas = json.loads((DATA / "contractnli" / "train.json").read_bytes())["documents"]
    pages = [nda["text"][at : at + PAGE] for nda in ndas for at in range(0, len(nda["text"]), PAGE)]
    print("| ContractNLI's pages | Taken for misread |\n|---|---|")
    print(f"| {len(pages)} | {sum(map(layers.is_misread, pages))} |")


if __name__ == "__main__":
    main()
