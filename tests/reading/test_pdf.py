import io
import re
import textwrap

import pypdfium2 as pdfium
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageOps
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfdoc import (
    FreeTextAnnotation,
    PDFArray,
    PDFDictionary,
    PDFName,
    PDFStream,
    PDFString,
)

from finecomb.errors import FinecombError
from finecomb.reading import read, unpack, waiting_scans
from finecomb.reading.boxes import boxes_of_spans
from finecomb.reading.geometry import Line
from finecomb.reading.layout import arrange, compose, line_starts
from finecomb.reading.render import page_picture
from tests.reading.making import CLAUSE, column, pdf, picture, scanned, words, write

PROSE = " ".join(
    f"the supplier shall deliver lot {lot} to the buyer on time and in full" for lot in range(12)
)
LINES = textwrap.wrap(PROSE, 45)
LEFT, RIGHT = column(LINES[:10], 50), column(LINES[10:], 320)
BY_ROWS = sorted(LEFT + RIGHT, key=lambda placed: placed[1])


@pytest.mark.parametrize(
    ("placed", "expected"),
    [
        pytest.param(LEFT + RIGHT, PROSE, id="columns"),
        pytest.param(RIGHT + LEFT, PROSE, id="the right column first"),
        pytest.param(
            LEFT + RIGHT[:10] + column(["Law", "Notices", "Term"], 50, 235),
            " ".join([*LINES[:20], "Law Notices Term"]),
            id="short lines under columns",
        ),
        pytest.param(BY_ROWS, PROSE, id="columns drawn row by row"),
        pytest.param(
            [(50, 760, "Page 1"), *BY_ROWS, (450, 40, "Draft")], f"Draft {PROSE} Page 1", id="with margins"
        ),
        pytest.param([(540, 760, "7"), *column(CLAUSE)], " ".join([*CLAUSE, "7"]), id="a footer drawn first"),
        pytest.param(
            [*column(CLAUSE), (40, 100, "12.3")], " ".join(["12.3", *CLAUSE]), id="a number drawn last"
        ),
        pytest.param(
            [
                (72, 100, "The term is"),
                (160, 100, "years from today"),
                (72, 113, "and it renews."),
                (130, 100, "five"),
            ],
            "The term is five years from today and it renews.",
            id="a blank filled last",
        ),
        pytest.param(
            [*column(["Change of", "Control"]), *column(CLAUSE, 200), (72, 126, "Fees"), (200, 126, "None")],
            " ".join(["Change of Control", *CLAUSE, "Fees None"]),
            id="a table keeps its cells whole",
        ),
    ],
)
def test_reading_order(placed, expected):
    assert words(pdf(placed)) == expected


@pytest.mark.parametrize("degrees", [30, 45, -45, 90])
@pytest.mark.parametrize("drawn_after", [0, 3, 6])
def test_a_watermark_stays_out_of_the_sentences_that_it_crosses(degrees, drawn_after):
    mark = "Downloaded from the data room by counsel, in strict confidence"

    def draw(canvas):
        write(canvas, column(LINES[:6])[:drawn_after])
        canvas.saveState()
        canvas.translate(200, 640)
        canvas.rotate(degrees)
        canvas.drawString(0, 0, mark)
        canvas.restoreState()
        write(canvas, column(LINES[:6])[drawn_after:])

    assert read(pdf(draw)).source == "\n".join([*LINES[:6], "", mark])


def test_a_page_that_cannot_be_decoded_is_not_taken_for_a_blank_one():
    data = bytearray(pdf(column(CLAUSE), column(LINES), []))
    start = list(re.finditer(rb"\nstream\r?\n", data))[1].end()
    data[start : start + 60] = b"!" * 60
    reading = read(bytes(data))
    assert (reading.status, reading.problem) == ("partial", "Page 2 could not be read: it is damaged.")


def test_justified_typescript_is_not_taken_for_columns():
    def draw(canvas):
        canvas.setFont("Courier", 10)
        write(canvas, column(["the buyer shall pay all of the  price that is due to the seller now"] * 20))

    assert words(pdf(draw)) == " ".join(
        ["the buyer shall pay all of the price that is due to the seller now"] * 20
    )


def test_paragraphs_are_set_apart_and_a_hyphen_keeps_its_line_break():
    page = column(["It is a non-", "exclusive licence", "for all uses."]) + column(CLAUSE, y=152)
    assert read(pdf(page)).source == "It is a non-\nexclusive licence\nfor all uses.\n\n" + "\n".join(CLAUSE)


def test_filled_fields_and_typed_notes_are_in_the_text():
    def draw(canvas):
        write(canvas, [(72, 100, "The term is"), (210, 100, "from today."), (90, 130, "Exclusive")])
        canvas.acroForm.textfield(name="term", value="five years", x=128, y=688, width=75, height=14)
        canvas.acroForm.checkbox(name="sole", checked=True, x=72, y=660, size=12)
        canvas._addAnnotation(FreeTextAnnotation((72, 600, 200, 614), "Added later", "/Helv 10 Tf"))

    assert words(pdf(draw)) == "The term is five years from today. ☒ Exclusive Added later"


@pytest.mark.parametrize(
    ("passwords", "status", "problem"),
    [([], "unreadable", "--password"), (["no"], "unreadable", "None of those"), (["no", "open"], "read", "")],
)
def test_passwords(passwords, status, problem):
    reading = read(pdf(column(CLAUSE), encrypt="open"), passwords=passwords)
    assert reading.status == status
    assert problem in (reading.problem or "")


def outlined(canvas):
    for x in range(50, 500, 10):
        path = canvas.beginPath()
        path.circle(x, 600, 4)
        canvas.drawPath(path, fill=1)


def with_ocr_layer(canvas, lines=LINES):
    scanned()(canvas)
    text = canvas.beginText(72, 700)
    text.setTextRenderMode(3)
    text.textLines(lines)
    canvas.drawText(text)


def in_strips(canvas):
    canvas.beginForm("scan")
    for y in range(0, 792, 8):
        canvas.drawImage(ImageReader(Image.new("L", (1_700, 22))), 0, y, 612, 8)
    canvas.endForm()
    canvas.doForm("scan")


def pasted_between_lines(canvas):
    write(canvas, column((LINES * 2)[:23], y=60) + column((LINES * 2)[:23], y=440))
    canvas.drawImage(ImageReader(picture()), 72, 364, 468, 75)


def dotted(canvas):
    write(canvas, column(CLAUSE))
    for x in range(600):
        canvas.circle(x, 600, 0.5, stroke=0, fill=1)


def redlined(rows, *, height=3, overhang=0, nested=False):
    """Words between tildes have a rule through them."""

    def draw(canvas):
        if nested:
            canvas.beginForm("page")
            canvas.setFont("Helvetica", 10)
        for x, y, row in column(rows):
            canvas.drawString(x, 792 - y, row.replace("~", ""))
            for index, part in enumerate(row.split("~")):
                width = canvas.stringWidth(part)
                if index % 2:
                    canvas.rect(x - overhang, 792 - y + height, width + 2 * overhang, 0.5, stroke=0, fill=1)
                x += width
        if nested:
            canvas.endForm()
            canvas.transform(0, 0.7, -0.7, 0, 600, 20)
            canvas.doForm("page")

    return pdf(draw)


@pytest.mark.parametrize("nested", [False, True])
@pytest.mark.parametrize(
    ("rows", "final"),
    [
        (["It may ~not ~be assigned."], "It may be assigned."),
        (["The Licens~or~ee pays ~late~, in full."], "The Licensee pays, in full."),
        (["It may be", "~only with consent~", "assigned", "at will."], "It may be\nassigned\nat will."),
    ],
)
def test_a_printed_redline_reads_as_its_final_text(rows, final, nested):
    data = redlined(rows, nested=nested)
    reading = read(data)
    assert (reading.source, reading.redline) == (final, True)
    assert len(boxes_of_spans(data, reading, [(len(final) - 3, len(final))])[0]) == 1


@pytest.mark.parametrize("options", [{"height": -1.5}, {"height": 0}, {"overhang": 25}])
def test_an_underline_or_a_forms_blank_deletes_nothing(options):
    reading = read(redlined([f"The term is{' ' * 12}~five~{' ' * 12}years from today."], **options))
    assert (" ".join(reading.source.split()), reading.redline) == (
        "The term is five years from today.",
        False,
    )


def test_a_deletion_in_the_margin_marks_a_redline():
    assert read(pdf([*column(CLAUSE), (480, 150, "Deleted: not")])).redline


def annotated(subtype, **entries):
    def draw(canvas):
        write(canvas, column(CLAUSE))
        given = {"Subtype": PDFName(subtype), "Rect": PDFArray([72, 690, 200, 702])}
        canvas._addAnnotation(PDFDictionary(given | entries))

    return pdf(draw)


def test_a_reviewers_strike_out_marks_a_redline_and_a_stamp_may_be_a_scan():
    assert read(annotated("StrikeOut")).redline
    assert waiting_scans(read(annotated("Stamp"), ocr=False)) == [1]


def test_a_file_behind_a_paper_clip_gets_its_own_record(tmp_path):
    stream = PDFStream(PDFDictionary({"Type": PDFName("EmbeddedFile")}), "Exclusive.", filters=[])
    stream.__RefOnly__ = True
    file = PDFDictionary({"F": PDFString("side.txt"), "EF": PDFDictionary({"F": stream})})
    (tmp_path / "a.pdf").write_bytes(annotated("FileAttachment", FS=file))
    assert {file.name: file.data for file in unpack(tmp_path)}["a.pdf/side.txt"] == b"Exclusive."


def test_ocr_is_decided_page_by_page():
    shifted = [
        "".join(chr(ord(letter) - 29) if letter.islower() else "" for letter in line) for line in LINES
    ]
    pages = [
        (column(LINES), False),
        ([], False),
        (scanned(), True),
        (scanned((20, 20, "DocuSign Envelope ID: 4F1A-77B2"), (300, 400, "Acme, Inc.")), True),
        (column(shifted), True),
        (outlined, True),
        (with_ocr_layer, False),
        (
            lambda canvas: with_ocr_layer(
                canvas, [line.replace("li", "h").replace("m", "rn") for line in LINES]
            ),
            True,
        ),
        (in_strips, True),
        (pasted_between_lines, True),
        (dotted, False),
        (column(["37 Mb [***] [***] [***]"] * 30), False),
    ]
    reading = read(pdf(*(page for page, _ in pages)), ocr=False)
    assert waiting_scans(reading) == [number for number, (_, scan) in enumerate(pages, 1) if scan]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
@pytest.mark.parametrize("sideways", [False, True])
def test_boxes_cover_a_spans_ink_as_the_page_is_displayed(rotation, sideways):
    def draw(canvas):
        if sideways:
            canvas.transform(0, 1, -1, 0, 700, 0)
        canvas.setFillColor("white")
        write(canvas, [(72, 200, "Unseen words come first."), (72, 239, "Unseen words come last.")])
        canvas.setFillColor("black")
        write(canvas, column(CLAUSE, y=213))

    document, stream = pdfium.PdfDocument(pdf(column(["One"]), draw)), io.BytesIO()
    document[1].set_rotation(rotation)
    document[1].set_cropbox(20, 30, 600, 780)
    document.save(stream)
    data = stream.getvalue()
    reading = read(data)
    assert reading.pages[1].text.split("\n")[1:3] == CLAUSE
    [boxes] = boxes_of_spans(
        data, reading, [(reading.source.index("Neither"), reading.source.index("\nUnseen"))]
    )
    picture = page_picture(data, 2, width=600).convert("L")
    ink = [
        edge / size for edge, size in zip(ImageOps.invert(picture).getbbox(), picture.size * 2, strict=True)
    ]
    pages, lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    assert pages == (2, 2)
    assert [min(lefts), min(tops), max(rights), max(bottoms)] == pytest.approx(ink, abs=0.008)


def test_a_span_has_boxes_on_every_page_that_it_touches():
    data = pdf(column(CLAUSE), [], column(CLAUSE), column(CLAUSE))
    reading = read(data)
    [boxes] = boxes_of_spans(
        data, reading, [(reading.source.index("consent"), reading.source.rindex("\f") + 1)]
    )
    assert [box.page for box in boxes] == [1, 3, 3]
    assert boxes[0].left > boxes[1].left


def test_a_page_that_does_not_exist_is_a_clear_error():
    with pytest.raises(FinecombError, match="Page 3 cannot be shown"):
        page_picture(pdf(column(CLAUSE)), 3)


def test_attached_files_get_their_own_records(tmp_path):
    document = pdfium.PdfDocument(pdf(column(["Cover"])))
    document.new_attachment("side letter.txt").set_data(b"Exclusive for five years.")
    document.save(tmp_path / "binder.pdf")
    files = {file.name: words(file.data) for file in unpack(tmp_path)}
    assert files == {"binder.pdf": "Cover", "binder.pdf/side letter.txt": "Exclusive for five years."}


@given(
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 30), st.integers(1, 14)), max_size=40), st.booleans()
)
def test_arranging_loses_no_word_and_knows_where_each_line_starts(shapes, drawn):
    lines, characters = [], []
    for across, down, count in shapes:
        text = " ".join(f"w{len(lines)}x{word}" for word in range(count))
        left, top = 60 * across, 7 * down
        lines.append(Line(text, len(characters), left, top, left + 4 * len(text), top + 10))
        characters += [(left + 4 * at, top, left + 4 * at + 4, top + 10) for at in range(len(text))]
    ordered = arrange(lines, characters.__getitem__ if drawn else None)
    assert sorted(word for line in ordered for word in line.text.split()) == sorted(
        word for line in lines for word in line.text.split()
    )
    text = compose(ordered)
    assert all(
        text.startswith(line.text, start) for line, start in zip(ordered, line_starts(ordered), strict=True)
    )
