"""Sentences and sections: their speed, their agreement across formats, and a sample of citations to check.

python benchmarks/structure.py speed | agreement | citations
"""

import argparse
import json
import random
import re
import time
from collections import Counter
from functools import partial
from pathlib import Path

import pypdfium2

from finecomb.reading import read
from finecomb.text.assemble import assemble, from_text
from finecomb.text.punkt import punkt_sentences

DATA = Path(__file__).parents[2] / "shared" / "data"
PDFS = sorted((DATA / "cuad" / "pdf").iterdir())
# The rules were written while reading errors in every other PDF, so the rest give the honest figures.
UNSEEN = PDFS[1::2]
SHORT_FIELDS = ("Document Name", "Parties", "Agreement Date", "Effective Date")


def seconds(job, inputs):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        for item in inputs:
            job(item)
        times.append(time.perf_counter() - start)
    return min(times)


def bare_text(data):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]


def speed():
    files = [path.read_bytes() for path in PDFS]
    readings = [read(data, ocr=False) for data in files]
    bare, structure = seconds(bare_text, files), seconds(assemble, readings)
    print("| Job | ms a contract | Times pypdfium2 |\n|---|---|---|")
    for name, total in (("pypdfium2's bare text", bare), ("Structure alone", structure)):
        print(f"| {name} | {total / len(files) * 1000:.1f} | {total / bare:.2f} |")

    line = " ".join(" ".join(reading.source.split()) for reading in readings) * 2
    print("\n| One line of | 1 MB, s | 10 MB, s |\n|---|---|---|")
    for name, text in (("contracts", line), ("words, no punctuation", "word " * 2_000_000)):
        small, large = (seconds(from_text, [text[:size]]) for size in (1_000_000, 10_000_000))
        print(f"| {name} | {small:.2f} | {large:.2f} |")


def letters(document):
    """Each sentence's letters and digits: the two forms differ in quotes, dashes and spacing."""
    return Counter(
        re.sub(r"[\W_]", "", document.text[start:end].lower()) for start, end in document.sentences
    )


def word_set(text):
    return set(re.sub(r"[.,;:]", "", text.lower()).replace("/", " ").split())


def highlights(contract, document):
    """For each highlight: does a sentence match it by CUAD's rule, and do its ends lie at a sentence's?"""
    answers = [
        answer for qa in contract["qas"] if not qa["id"].endswith(SHORT_FIELDS) for answer in qa["answers"]
    ]
    for answer in answers:
        start = document.from_source(answer["answer_start"])
        end = document.from_source(answer["answer_start"] + len(answer["text"]))
        spans = [document.sentences[index] for index in document.sentences_in(start, end)]
        label = word_set(answer["text"])
        sentences = [word_set(document.text[one:two]) for one, two in spans]
        matched = any(len(label & words) >= len(label | words) / 2 for words in sentences)
        yield matched, bool(spans) and abs(spans[0].start - start) < 15 and abs(spans[-1].end - end) < 8


def agreement():
    cuad = json.loads((DATA / "cuad" / "train.json").read_text(encoding="utf-8"))["data"]
    contracts = {entry["title"]: entry["paragraphs"][0] for entry in cuad}
    sources = {path.stem: read(path.read_bytes(), ocr=False).source for path in PDFS}
    print("| Splitter | Contracts | Same sentences | Same, by length | Highlights matched | Both ends |")
    print("|---|---|---|---|---|---|")
    for name, split in (("finecomb", from_text), ("nupunkt", partial(from_text, splitter=punkt_sentences))):
        for paths in (UNSEEN, PDFS):
            shared, pdfs, texts, marks = Counter(), Counter(), Counter(), []
            for path in paths:
                document = split(contracts[path.stem]["context"])
                pdf, text = letters(split(sources[path.stem])), letters(document)
                shared.update(pdf & text)
                pdfs.update(pdf)
                texts.update(text)
                marks += highlights(contracts[path.stem], document)
            figures = [
                2 * shared.total() / (pdfs.total() + texts.total()),
                sum(map(len, shared.elements())) / sum(map(len, pdfs.elements())),
                *(sum(column) / len(marks) for column in zip(*marks, strict=True)),
            ]
            print(f"| {name} | {len(paths)} | " + " | ".join(f"{figure:.1%}" for figure in figures) + " |")


def draw_citations(seed):
    """100 random places: a PDF, then a sentence of at least 80 characters in it."""
    chance = random.Random(seed)
    paths = UNSEEN + sorted((DATA / "contractnli" / "raw").glob("*.pdf"))
    documents = {path: assemble(read(path.read_bytes(), ocr=False)) for path in paths}
    places = {
        path: [span for span in documents[path].sentences if span.end - span.start >= 80] for path in paths
    }
    for path in sorted(chance.choices([path for path in paths if places[path]], k=100)):
        yield path, documents[path], chance.choice(places[path])


def citations(seed):
    print("| File | Page | Citation | Sentence |\n|---|---|---|---|")
    for path, document, (start, end) in draw_citations(seed):
        cited = document.citation_at(start) or "absent"
        print(f"| {path.name} | {document.page_at(start)} | {cited} | {document.quote(start, end)[:80]} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", nargs="?", default="speed", choices=["speed", "agreement", "citations"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    {"speed": speed, "agreement": agreement, "citations": partial(citations, options.seed)}[options.measure]()
