"""The same contract should give the same findings as text, as a PDF and as a scan.

    python benchmarks/forms.py [--method crf-pa] [--scans 10] [--jobs 2]

Trains on the CUAD contracts that have no PDF, and scores the others. What is found in a PDF or a scan is
carried to CUAD's text by aligning their words, so every form is scored against the same labels.
"""

import argparse
import io
import re
from bisect import bisect_left, bisect_right
from pathlib import Path

import pypdfium2 as pdfium
from rapidfuzz.distance import Indel

from finecomb.labels import load_labels
from finecomb.labels.quotes import squeeze
from finecomb.measures.counts import mean
from finecomb.measures.topics import measure_topics, provisions
from finecomb.packs.pack import apply_packs
from finecomb.packs.training import train_pack
from finecomb.reading import read
from finecomb.record import Passage, Record
from finecomb.text.assemble import assemble

CUAD = Path(__file__).parents[2] / "shared" / "data" / "cuad"
DPI = 200
SCAN_PAGES = range(4, 11)
"""Short enough to OCR in minutes, and long enough to have provisions."""


def as_scan(data):
    """A PDF of JPEG pictures of the pages, with no text."""
    first, *rest = [page.render(scale=DPI / 72, grayscale=True).to_pil() for page in pdfium.PdfDocument(data)]
    stream = io.BytesIO()
    first.save(stream, "PDF", resolution=DPI, save_all=True, append_images=rest)
    return stream.getvalue()


def carried(record, text):
    """A record's passages at their places in another form's text. One with no place stays a false hit."""
    source, target = (list(re.finditer(r"[^\W_]+", each)) for each in (record.text, text))
    numbers = {}
    coded = [
        [numbers.setdefault(word[0].lower(), len(numbers)) for word in words] for words in (source, target)
    ]
    blocks = Indel.opcodes(*coded).as_matching_blocks()
    pairs = [(source[a + at], target[b + at]) for a, b, size in blocks if size > 2 for at in range(size)]
    starts, ends = [word.start() for word, _ in pairs], [word.end() for word, _ in pairs]

    def carry(index, passage):
        inside = pairs[bisect_left(starts, passage.start) : bisect_right(ends, passage.end)]
        if not inside:
            return Passage(len(text) + 3 * index + 1, len(text) + 3 * index + 2)
        # With its closing mark, so that sentences found one after another stay one passage.
        closing = re.compile(r"[^\w\s]*").match(text, inside[-1][1].end())
        return Passage(inside[0][1].start(), closing.end())

    passages = {
        topic: [carry(*each) for each in enumerate(found)] for topic, found in record.passages.items()
    }
    return Record(name="", text=text, passages=passages)


def report(row, examples, documents, pack):
    results = [
        carried(apply_packs(document, [pack]), example.document.text)
        for example, document in zip(examples, documents, strict=True)
    ]
    scores = provisions(measure_topics(examples, results, [field.id for field in pack.fields])).values()
    figures = [
        mean(getattr(score.passage, name) for score in scores) for name in ("precision", "recall", "f1")
    ]
    labels = sum(score.passage.labelled for score in scores)
    print(
        f"| {row} | {len(examples)} | {labels} | {' | '.join(f'{figure:.3f}' for figure in figures)} |",
        flush=True,
    )


def split():
    """The examples to train on, and the others with their PDFs."""
    labels = load_labels(CUAD / "train.json")
    paths = {squeeze(path.stem): path for path in (CUAD / "pdf").iterdir()}
    held = [(example, paths.get(squeeze(example.labels.name))) for example in labels.examples]
    topics = [field for field in labels.fields if field.type == "topic"]
    return (
        topics,
        [example for example, path in held if not path],
        [(ex, path.read_bytes()) for ex, path in held if path],
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method", default="crf-pa")
    parser.add_argument("--scans", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()
    topics, training, held = split()
    pack = train_pack(
        training, topics, name="forms", method=options.method, jobs=options.jobs, measured=False
    )
    print(f"Trained on {len(training)} contracts with {options.method}.\n")
    print("| Form | Contracts | Labels | Passage precision | Recall | F1 |\n|---|---|---|---|---|---|")
    short = [pair for pair in held if len(pdfium.PdfDocument(pair[1])) in SCAN_PAGES][: options.scans]
    for form, pairs, make in (("PDF", held, bytes), ("200 dpi scan", short, as_scan)):
        if examples := [example for example, _ in pairs]:
            report("Text", examples, [example.document for example in examples], pack)
            report(form, examples, (assemble(read(make(data))) for _, data in pairs), pack)


if __name__ == "__main__":
    main()
