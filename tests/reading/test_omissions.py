"""Whatever a file holds is read, or its reading says what was not."""

import base64
import textwrap
import time
from email.message import EmailMessage

import pytest
from reportlab.lib.utils import ImageReader

from finecomb.reading import read, waiting_scans
from tests.reading.making import CLAUSE, FILES, column, docx, eml, paragraph, pdf, picture, run, words, write

TEXT = " ".join(CLAUSE)
FULL_PAGE = column(textwrap.wrap(f"{TEXT} " * 30, 100))


@pytest.mark.parametrize("format", ["docx", "doc", "rtf", "odt"])
def test_a_word_processors_file_names_all_that_was_not_read(format):
    reading = read((FILES / f"asides.{format}").read_bytes())
    assert reading.source.split("\n") == [
        "Neither party may assign.",
        "Fees are fixed.",
        "Time is short.",
        "The license is sole.",
    ]
    assert (reading.status, reading.redline) == ("partial", True)
    assert "1 large picture" in reading.problem
    assert "its comments and hidden text" in reading.problem


def test_a_comment_on_a_pdf_is_named_and_leaves_it_read():
    def commented(canvas):
        write(canvas, column(CLAUSE))
        canvas.textAnnotation("Ask about this.", Rect=(100, 100, 120, 120))

    reading = read(pdf(commented))
    assert (reading.status, reading.problem) == ("read", "Left out: its comments.")


BANNER = "<img src=a.png width=600 height=70>"


@pytest.mark.parametrize(
    ("markup", "status"),
    [
        pytest.param(f"{BANNER}<p>Terms</p>", "read", id="a letterhead"),
        pytest.param(f"<p>Terms</p>{BANNER}", "partial", id="a pasted clause"),
        pytest.param("<p>Terms</p><iframe src=terms.html></iframe>", "partial", id="a frame"),
    ],
)
def test_a_web_page_is_partial_where_it_shows_what_may_be_a_clause(markup, status):
    assert read(f"<html>{markup}</html>".encode()).status == status


@pytest.mark.parametrize(("top", "scans"), [(500, [1]), (20, [])], ids=["a pasted clause", "a letterhead"])
def test_a_wide_low_picture_in_a_pdfs_body_goes_to_ocr(top, scans):
    def draw(canvas):
        write(canvas, FULL_PAGE)
        canvas.drawImage(ImageReader(picture()), 72, 792 - top - 40, 460, 40)

    assert waiting_scans(read(pdf(draw), ocr=False)) == scans


@pytest.mark.parametrize(
    ("source", "status"),
    [(f"data:image/png;base64,{base64.b64encode(bytes(20_000)).decode()}", "partial"), ("cid:logo", "read")],
    ids=["in the body", "attached"],
)
def test_a_picture_pasted_into_a_message_is_not_lost_in_silence(source, status):
    message = EmailMessage()
    message["From"] = "counsel@seller.example"
    message.set_content(f'<p>See below.</p><img src="{source}">', subtype="html")
    assert read(message.as_bytes()).status == status


def test_a_replys_quoting_marks_stay_out_of_its_sentences():
    assert words(eml(f"> > {CLAUSE[0]}\n> > {CLAUSE[1]}\n")).endswith(TEXT)


def test_a_message_with_old_mac_line_ends_is_still_a_message():
    reading = read(eml(TEXT).replace(b"\n", b"\r"))
    assert (reading.format, "Content-Type" in reading.source) == ("eml", False)


def test_sideways_letters_that_are_drawn_singly_come_as_words():
    def draw(canvas):
        write(canvas, FULL_PAGE)
        canvas.rotate(-90)
        x = -300
        for letter in "No assignment":
            canvas.drawString(x, 300, letter)
            x += canvas.stringWidth(letter)

    assert words(pdf(draw)).endswith("No assignment")


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<html><meta charset="iso-8859-15">€500</html>'.encode("iso-8859-15"), "€500"),
        ('<html><meta charset="macintosh">“Fee”</html>'.encode("mac-roman"), "“Fee”"),
        ('<html><meta charset="windows-1252">“Fee”</html>'.encode(), "“Fee”"),
        (b"<html>&#147;Fee&#148; &lpar;a&rpar; &AMP; &#60;b&#62; R&D</html>", "“Fee” (a) & <b> R&D"),
        (b"<html><svg><title>Chart</title><text>No</text><text>resale</text></svg></html>", "No resale"),
    ],
    ids=["declared", "Word for Mac", "declared wrongly", "references", "a drawing"],
)
def test_a_web_page_reads_as_a_browser_shows_it(markup, text):
    assert words(markup) == text


@pytest.mark.parametrize(
    "make",
    [
        pytest.param(lambda: docx(paragraph("One.") + "<w:p/>" * 60_000), id="empty paragraphs"),
        pytest.param(lambda: docx(paragraph(run(f"a{' ' * 400_000}B") + "<w:br/>" + run("C"))), id="spaces"),
        pytest.param(
            lambda: b"<html><style>%b p q{text-decoration:line-through}</style>One." % (b" " * 400_000),
            id="a style sheet",
        ),
        pytest.param(lambda: b"# Supply\n## Terms\na %bx" % (b"*" * 60_000), id="asterisks"),
    ],
)
def test_a_long_run_takes_no_quadratic_time(make):
    data, start = make(), time.process_time()
    assert read(data).status == "read"
    assert time.process_time() - start < 8
