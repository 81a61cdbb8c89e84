"""Reading text PDFs, structure included, beside pypdfium2's bare text extraction.

python benchmarks/reading.py
"""

import argparse
import io
import random
import time
from pathlib import Path

import pypdfium2 as pdfium
from reportlab.pdfgen.canvas import Canvas

from finecomb.reading import read
from finecomb.text.assemble import assemble

DATA = Path(__file__).parents[2] / "shared" / "data"


def bare(data):
    return [page.get_textpage().get_text_range() for page in pdfium.PdfDocument(data)]


def pages_only(data):
    return read(data, ocr=False)


def whole(data):
    return assemble(read(data, ocr=False))


def columns_drawn_by_rows(pages=40):
    """Two columns that only geometry can part."""
    words = (DATA / "files" / "lease_2002.txt").read_text(encoding="utf-8").split()
    stream, chance = io.BytesIO(), random.Random(0)
    canvas = Canvas(stream)
    for _ in range(pages):
        canvas.setFont("Times-Roman", 8)
        for y in range(780, 60, -11):
            for x in (50, 320):
                start = chance.randrange(len(words) - 20)
                canvas.drawString(x, y, " ".join(words[start : start + 20])[:50])
        canvas.showPage()
    canvas.save()
    return stream.getvalue()


def seconds(files, repeats):
    """For each way, the sum of each file's best time. The ways take turns, so that noise falls on all."""
    totals = dict.fromkeys((bare, pages_only, whole), 0.0)
    for data in files:
        best = dict.fromkeys(totals, float("inf"))
        for way in list(totals) * repeats:
            start = time.process_time()
            way(data)
            best[way] = min(best[way], time.process_time() - start)
        totals = {way: totals[way] + best[way] for way in totals}
    return totals.values()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--every", type=int, default=1, help="take every so many files")
    options = parser.parse_args()
    sets = {
        "CUAD": [path.read_bytes() for path in sorted((DATA / "cuad" / "pdf").iterdir())[:: options.every]],
        "ContractNLI": [path.read_bytes() for path in sorted((DATA / "contractnli").glob("raw/*.pdf"))],
        "Two columns": [(DATA / "files" / "made_two_column.pdf").read_bytes()],
        "Two columns drawn row by row": [columns_drawn_by_rows()],
    }
    whole(sets["CUAD"][0])
    print("| PDFs | Pages | pypdfium2, ms a page | Reading order | With structure |\n|---|---|---|---|---|")
    for name, files in sets.items():
        pages = sum(len(pdfium.PdfDocument(data)) for data in files)
        theirs, *ours = seconds(files, options.repeats)
        cells = [f"{1000 * taken / pages:.2f} ({taken / theirs:.2f} times)" for taken in ours]
        print(f"| {name} | {pages} | {1000 * theirs / pages:.2f} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
