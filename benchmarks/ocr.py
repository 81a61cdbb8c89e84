"""OCR beside Tesseract, one thread each: CPU seconds a page, and the share of words that are right.

    python benchmarks/ocr.py [--pages N]

The pages are pictures of text PDFs, so the right words are known. Needs `tesseract`.
"""

import argparse
import io
import os
import re
import subprocess
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

from finecomb.reading import read

DATA = Path(__file__).parents[2] / "shared" / "data"
DPI = 200


def sample_pages(count):
    """The second page of evenly spaced contracts, half from each data set."""
    for paths in (sorted(DATA.glob("cuad/pdf/*")), sorted(DATA.glob("contractnli/raw/*.pdf"))):
        for path in paths[1 :: len(paths) // (count // 2)][: count // 2]:
            pdf = pdfium.PdfDocument(path)
            page = pdf[min(1, len(pdf) - 1)]
            yield page.render(scale=DPI / 72, grayscale=True).to_pil(), page.get_textpage().get_text_range()


def photocopied(picture):
    """Skewed, blurred, speckled and cut to black and white."""
    soft = picture.rotate(1.2, Image.Resampling.BILINEAR, fillcolor=255).filter(ImageFilter.GaussianBlur(0.8))
    noisy = np.asarray(soft) + np.random.default_rng(0).normal(0, 25, picture.size[::-1])
    return Image.fromarray(noisy > 165)


def finecomb(png):
    return read(png).source


def tesseract(png):
    command = ["tesseract", "-", "-", "--dpi", str(DPI)]
    done = subprocess.run(
        command, input=png, capture_output=True, check=True, env=os.environ | {"OMP_THREAD_LIMIT": "1"}
    )
    return done.stdout.decode()


def as_png(picture):
    stream = io.BytesIO()
    picture.save(stream, "PNG", compress_level=1)
    return stream.getvalue()


def words(text):
    return Counter(re.findall(r"[^\W_]+", text))


def cpu_seconds():
    return time.process_time() + os.times().children_user + os.times().children_system


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, default=6)
    pages = list(sample_pages(max(parser.parse_args().pages, 2)))
    finecomb(as_png(pages[0][0].crop((0, 0, 900, 600))))  # Loads the networks, once a process.
    print("| Scans | Reader | Seconds a page | Words right |\n|---|---|---|---|")
    for name, spoil in (("Clean", lambda picture: picture), ("Photocopied", photocopied)):
        scans = [(as_png(spoil(picture)), words(text)) for picture, text in pages]
        for reader in (finecomb, tesseract):
            start = cpu_seconds()
            right = sum((truth & words(reader(png))).total() for png, truth in scans)
            seconds, total = (cpu_seconds() - start) / len(scans), sum(truth.total() for _, truth in scans)
            print(f"| {name} | {reader.__name__} | {seconds:.2f} | {right / total:.1%} |")


if __name__ == "__main__":
    main()
