import pytest

from finecomb.reading import read
from finecomb.text.assemble import assemble
from tests.reading.making import column, docx, lines, paragraph, pdf

SENTENCES = [
    "The “Licensee” pays £500 for a non-exclusive licence of the café’s first marks.",
    "It may not assign.",
]
TEXT = " ".join(SENTENCES)


@pytest.mark.parametrize(
    "data",
    [
        *(
            pytest.param(TEXT.encode(name), id=name)
            for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252")
        ),
        pytest.param(TEXT.replace("a non", "a\r\nnon").encode(), id="CRLF"),
        pytest.param(TEXT.replace("a non", "a\rnon").encode(), id="CR"),
        pytest.param(TEXT.replace("non-", "non-\n").encode(), id="a hyphen at a line's end"),
        pytest.param(
            TEXT.replace("-", "\u2011").replace(" a ", "\xa0a\xa0").replace("fi", "ﬁ").encode(), id="typeset"
        ),
        pytest.param(pdf(column(TEXT.replace("non-", "non-\n").split("\n"))), id="PDF"),
        pytest.param(docx(paragraph(TEXT)), id="DOCX"),
        pytest.param(f"<html><p>{TEXT}".replace(" a ", "\n  a&nbsp;").encode("cp1252"), id="HTML"),
    ],
)
def test_every_form_gives_the_same_sentences(data):
    document = assemble(read(data))
    assert [document.quote(*span) for span in document.sentences] == SENTENCES


@pytest.mark.parametrize("mark", ["\f", "\n<PAGE>   2\n"])
def test_page_marks_in_text_give_pages(mark):
    reading = read(f"First page.{mark}Second page.".encode())
    assert reading.paged
    assert [page.text.strip() for page in reading.pages] == ["First page.", "Second page."]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<div>One</div><div>T<b>wo</b></div>", ["One", "Two"]),
        (
            "<table><tr><td>1.</td><td></td><td><p>Fees</p><p>More</p><tr><td>2.<td>Tax",
            ["1.\tFees", "More", "2.\tTax"],
        ),
        ('<ol start="4"><li><p>A<ol type="a"><li>B<li>C</ol><li>D</ol>', ["4. A", "a. B", "b. C", "5. D"]),
        ("<style>ol {list-style: upper-roman}</style><ol><li>A</ol>", ["A"]),
        ('<script>x</script><p style="display: none">x</p><p>A <del>ten</del><ins>five</ins>', ["A five"]),
        ('<div>It <div style="DISPLAY: inline">may</div> not.</div>', ["It may not."]),
        ('<p><span style="display:inline-block">1.</span>Fees', ["1. Fees"]),
        ("<body>A</body></html><p>B", ["A", "B"]),
        ("<pre>1. A\n   b\n\n2. C</pre>", ["1. A", "   b", "", "2. C"]),
        ("<font>" * 3_000 + "Deep", ["Deep"]),
        ('<meta charset="iso-8859-1"><p>café', ["café"]),
    ],
    ids=lambda value: str(value)[:30],
)
def test_html(markup, expected):
    assert lines(f"<html>{markup}".encode()) == expected


def test_a_sentence_runs_on_over_a_filings_page_break():
    pages = ["It may not", "assign. It may not", "sell. It may not", "buy."]
    rule = '<p>- {} -</p><hr style="page-break-after: always">'
    markup = "".join(f"<p>{text}</p>{rule.format(number)}" for number, text in enumerate(pages, 1))
    document = assemble(read(markup.encode()))
    quotes = [document.quote(*span) for span in document.sentences]
    assert quotes == ["It may not assign.", "It may not sell.", "It may not buy."]
    assert document.page_at(0) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("**Fees** are [due](http://a.example).", ["Fees are due."]),
        ("1. A\n1. B", ["1. A", "2. B"]),
        ("1. A\n3. B", ["1. A", "3. B"]),
        ("Pay [**] in [***] days to <Buyer> at ____.", ["Pay [**] in [***] days to <Buyer> at ____."]),
        ("It may:\n(a) sell; or\n(b) buy.", ["It may:", "(a) sell; or", "(b) buy."]),
        ("| A | B |\n|---|---|\n| 1 | 2 |", ["A\tB", "1\t2"]),
    ],
)
def test_markdown(text, expected):
    assert lines(f"# Terms\n\n{text}".encode()) == ["Terms", *expected]


@pytest.mark.parametrize(
    "text",
    [
        "Pay [**] in [**] days, or ** in ** days.",
        "From: Seller\nTo: Buyer\nRe: Exclusivity\n\nWe agree.",
        "1.\tTerm\n2.\tThe Buyer shall pay the price within thirty days.\n3.\tNotices",
        "Acme, Inc.\nBeta, LLC\nGamma, Ltd.",
        "Pay **CONFIDENTIAL** in **CONFIDENTIAL** days.",
        "<Insert name> agrees to pay.",
    ],
)
def test_plain_text_that_looks_like_another_format_is_left_as_it_is(text):
    reading = read(text.encode())
    assert (reading.format, reading.source) == ("text", text)


@pytest.mark.parametrize(
    ("markup", "text", "status"),
    [
        ("<pre>Fees <S> <C>\nNo assignment.</pre>", "Fees No assignment.", "read"),
        (
            "<style>.c1{}p.c2,.c3{text-decoration:line-through}</style>May <b class='c1 c3'>not</b> go",
            "May go",
            "read",
        ),
        ("<p>Exhibit 10.1</p><img src=1.jpg><img src=2.jpg>", "Exhibit 10.1", "partial"),
        ("<p>Exhibit 10.1</p><img src=1.jpg style='width: 7in; height: 9in'>", "Exhibit 10.1", "partial"),
        ("<p>Exhibit 10.1</p><img src=logo.jpg width=90 height=40>", "Exhibit 10.1", "read"),
        (f"<h1>Terms</h1><div hidden><p>{'No assignment. ' * 99}</p></div>", "Terms", "partial"),
    ],
    ids=["EDGAR's column mark", "struck by class", "pages", "a page", "a logo", "folded away"],
)
def test_html_says_what_it_leaves_out(markup, text, status):
    reading = read(f"<html>{markup}</html>".encode())
    assert (" ".join(reading.source.split()), reading.status) == (text, status)


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        (
            "<font face=Symbol>&#179;</font> 99% <b style='font-family: Wingdings'>&#253;</b> Sole",
            "≥ 99% ☒ Sole",
        ),
        ("<p style='font-family: Arial, Symbol'>5 m&#179;</p>", "5 m³"),
        ("Cap $1,000<sup>1</sup> on the 1<sup>st</sup>", "Cap $1,000 1 on the 1st"),
        ("<select><option>Texas<option selected>Ohio</select> law", "Ohio law"),
    ],
)
def test_html_reads_as_it_is_shown(markup, text):
    assert read(f"<html>{markup}</html>".encode()).source == text
