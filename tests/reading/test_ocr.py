import os
import re
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageOps

from finecomb.reading import POOR_CONFIDENCE, limits, merge_scans, read, read_scans, waiting_scans
from finecomb.reading.boxes import boxes_of_spans
from finecomb.reading.render import page_picture
from tests.reading.making import CLAUSE, column, pdf, picture, saved, scanned, words, write

TEXT = " ".join(CLAUSE)


@pytest.mark.parametrize("degrees", [0, 3, 90, 180, 270])
def test_a_scan_is_read_whichever_way_it_lies_and_its_boxes_lie_on_its_ink(degrees):
    image = picture().rotate(degrees, Image.Resampling.BILINEAR, expand=True, fillcolor=255)
    data = saved(image)
    reading = read(data)
    assert reading.source.split("\n") == CLAUSE
    assert reading.pages[0].ocr_confidence > POOR_CONFIDENCE
    _, lefts, tops, rights, bottoms = zip(*boxes_of_spans(data, reading, [(0, len(TEXT))])[0], strict=True)
    edges = min(lefts), min(tops), max(rights), max(bottoms)
    found = [edge * size for edge, size in zip(edges, image.size * 2, strict=True)]
    assert found == pytest.approx(ImageOps.invert(image).getbbox(), abs=14)


def transparent():
    image = Image.new("RGBA", picture().size)
    image.putalpha(ImageOps.invert(picture()))
    return saved(image)


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: saved(picture(), "JPEG"), id="JPEG"),
        pytest.param(transparent, id="transparent PNG"),
        pytest.param(
            lambda: saved(picture().convert("I").point(lambda level: level * 257).convert("I;16")),
            id="16 bits",
        ),
        pytest.param(lambda: saved(picture().resize((750, 120)), "TIFF", dpi=(200, 100)), id="fax"),
    ],
)
def test_kinds_of_picture(make):
    assert words(make()) == TEXT


def test_a_stamp_on_a_scan_is_read_once_with_it():
    assert words(pdf(scanned((20, 12, "Envelope ID: 4F1A")), size=(250, 80))) == f"Envelope ID: 4F1A {TEXT}"


def test_text_with_a_wrong_unicode_map_is_read_from_its_picture():
    data = pdf(column(CLAUSE, 20, 30), size=(250, 80), pageCompression=0)
    cmap = b"1 begincodespacerange <00> <ff> endcodespacerange 1 beginbfrange <21> <7e> <e021> endbfrange"
    data = data.replace(b"/BaseFont /Helvetica", b"/BaseFont /Helvetica /ToUnicode 99 0 R")
    data = re.sub(
        rb"\nxref", b"\n99 0 obj <</Length %d>> stream\n%s\nendstream endobj\nxref" % (len(cmap), cmap), data
    )
    assert waiting_scans(read(data, ocr=False)) == [1]
    assert words(data) == TEXT


@pytest.mark.parametrize("blur", [3.6, 8])
def test_a_blurred_page_is_poor_even_if_no_word_is_found(blur):
    [page] = read_scans(saved(picture(CLAUSE * 2).filter(ImageFilter.GaussianBlur(blur))), [1]).values()
    assert page.ocr_confidence < POOR_CONFIDENCE


@pytest.mark.parametrize("size", [(200, 200), (1, 1), (5_000, 2)])
def test_a_picture_with_no_text_is_unreadable(size):
    reading = read(saved(Image.new("L", size, 255)))
    assert (reading.status, reading.problem) == ("unreadable", "No text was found in the file.")


def test_a_long_scan_is_read_in_parts_and_a_missing_part_is_reported():
    pages = [picture([f"This is page {name}."]) for name in ("one", "two", "three")]
    data = saved(pages[0], "TIFF", save_all=True, append_images=pages[1:])
    waiting = read(data, ocr=False)
    assert waiting_scans(waiting) == [1, 2, 3]
    first = read_scans(data, [1])
    partial = merge_scans(waiting, first)
    assert partial.status == "partial"
    assert partial.problem.startswith("Pages 2-3 could not be read")
    whole = merge_scans(waiting, first | read_scans(data, [3, 2]))
    assert (whole.status, whole.source) == (
        "read",
        "This is page one.\fThis is page two.\fThis is page three.",
    )


def test_ocr_turns_telemetry_off_first_and_opens_no_socket():
    script = """
import os, sys
def watch(event, arguments):
    assert not event.startswith("socket."), event
    if event == "import" and arguments[0] == "onnxruntime":
        assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"
sys.addaudithook(watch)
from finecomb.reading import read
assert not {"numpy", "pypdfium2", "PIL", "lxml"} & set(sys.modules)
print(read(sys.stdin.buffer.read()).source)
assert "rapidocr" not in sys.modules
"""
    environment = {name: text for name, text in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    done = subprocess.run(
        [sys.executable, "-c", script], input=saved(picture()), capture_output=True, env=environment
    )
    assert (done.returncode, done.stdout.decode().splitlines()) == (0, CLAUSE), done.stderr


@pytest.mark.parametrize(("y", "status"), [(27, "partial"), (31.5, "read")], ids=["struck", "underlined"])
def test_a_scanned_redline_is_marked_and_keeps_its_words(y, status):
    def draw(canvas):
        write(canvas, column(CLAUSE, 20, 30))
        canvas.setLineWidth(0.6)
        canvas.line(20, 80 - y, 77, 80 - y)

    reading = read(saved(page_picture(pdf(draw, size=(250, 80)), 1, width=750)))
    assert reading.status == status
    assert ("Struck-through words on scanned page 1" in (reading.problem or "")) == (status == "partial")
    assert "may assign this Agreement" in reading.source


def test_a_picture_in_a_pdf_is_held_to_the_limit_on_pixels(monkeypatch):
    monkeypatch.setattr(limits, "MAX_PIXELS", 1_000)
    assert "the limit is 1,000" in read(pdf(scanned())).problem


def test_serifs_that_join_on_a_coarse_scan_are_no_redline(shared):
    (page,) = read_scans((shared / "files" / "cuad_mixed_image_pages.pdf").read_bytes(), [12]).values()
    assert page.problem is None
    assert "Minimum distributions" in page.text


def test_a_page_too_blurred_to_read_is_reported_as_lost():
    page = page_picture(pdf(column(CLAUSE * 10, 20, 30), size=(250, 450)), 1, width=600)
    soft = np.asarray(page.convert("L").filter(ImageFilter.GaussianBlur(1.9)))
    reading = read(saved(Image.fromarray(soft + np.random.default_rng(0).normal(0, 25, soft.shape) > 165)))
    assert reading.status == "partial"
    assert "too faint or blurred" in reading.problem
