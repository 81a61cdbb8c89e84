import pytest
from hypothesis import given
from hypothesis import strategies as st

from finecomb.reading import read
from finecomb.reading.numbering import spell
from tests.reading.making import FILES, docx, lines, list_use, odt, paragraph, run, word_list, zipped
from tests.reading.redline import BY, FINAL, deleted, redline

OUTLINE = word_list(1, ("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")) + list_use(1, 1)
RESTART = '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>'


@pytest.mark.parametrize("format", ["docx", "doc", "rtf", "odt"])
def test_a_redline_reads_as_its_final_text_with_the_numbers_that_word_shows(format):
    reading = read(redline() if format == "docx" else (FILES / f"redline.{format}").read_bytes())
    assert reading.source.replace("\u2011", "-").split("\n") == FINAL
    assert (reading.format, reading.status, reading.redline) == (format, "read", True)


@pytest.mark.parametrize(
    ("numbering", "items", "expected"),
    [
        pytest.param(
            OUTLINE, "10 11 12 12 11 12 10 11", "1.|1.1|(a)|(b)|1.2|(a)|2.|2.1", id="levels restart"
        ),
        pytest.param(OUTLINE, "11 10", "1.1|2.", id="a skipped level counts"),
        pytest.param(OUTLINE + list_use(2, 1), "10 20 10", "1.|2.|3.", id="uses share a count"),
        pytest.param(OUTLINE + list_use(2, 1, RESTART), "10 20 20", "1.|7.|8.", id="a use restarts once"),
        pytest.param(OUTLINE, "10 00 90 10", "1.|||2.", id="no list, or a missing one"),
        pytest.param(
            word_list(1, ("upperRoman", "ARTICLE %1"), ("decimalZero", "Section %1.%2", "<w:isLgl/>"))
            + list_use(1, 1),
            "10 10 10 10 11",
            "ARTICLE I|ARTICLE II|ARTICLE III|ARTICLE IV|Section 4.01",
            id="legal style",
        ),
        pytest.param(
            word_list(1, ("upperLetter", "%1."), ("decimal", "%2.", '<w:lvlRestart w:val="0"/>'))
            + list_use(1, 1),
            "10 11 10 11",
            "A.|1.|B.|2.",
            id="a level that runs on",
        ),
        pytest.param(word_list(1, ("hebrew1", "%1.")) + list_use(1, 1), "10", "", id="absent, not wrong"),
    ],
)
def test_automatic_numbers(numbering, items, expected):
    body = "".join(paragraph("Text", use, depth) for use, depth in items.split())
    assert "|".join(line[:-5] for line in lines(docx(body, numbering=numbering))) == expected


def test_a_style_numbers_its_paragraphs_at_the_level_that_names_it():
    numbering = word_list(1, ("decimal", "%1."), ("decimal", "%1.%2", '<w:pStyle w:val="Two"/>')) + list_use(
        1, 1
    )
    styles = (
        '<w:style w:styleId="Two"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style>'
        '<w:style w:styleId="Mine"><w:basedOn w:val="Two"/></w:style>'
    )
    body = paragraph("Fees", more='<w:pStyle w:val="Mine"/>')
    assert lines(docx(body, numbering=numbering, styles=styles)) == ["1.1 Fees"]


@pytest.mark.parametrize(
    ("count", "style", "expected"),
    [
        (28, "lowerLetter", "bb"),
        (28, "lowerColumn", "ab"),
        (49, "lowerRoman", "xlix"),
        (112, "ordinal", "112th"),
        (21, "cardinalText", "Twenty-one"),
        (22, "ordinalText", "Twenty-second"),
        (30, "ordinalText", "Thirtieth"),
    ],
)
def test_counts_are_spelt(count, style, expected):
    assert spell(count, style) == expected


def field(code, result):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end")
    )
    return f"{begin}{code}{separate}{result}{end}"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param(
            paragraph(run("See ") + field(field("", run("code")), run("4.2"))), ["See 4.2"], id="fields"
        ),
        pytest.param(
            paragraph(run("Joined ") + deleted("x"), more=f"<w:rPr><w:del {BY}/></w:rPr>") + paragraph("up."),
            ["Joined up."],
            id="a deleted paragraph mark",
        ),
        pytest.param(
            f"<w:tbl><w:tr><w:trPr><w:del {BY}/></w:trPr><w:tc>{paragraph('Gone')}</w:tc></w:tr></w:tbl>"
            + paragraph("Left"),
            ["Left"],
            id="a deleted row",
        ),
        pytest.param(
            paragraph(
                '<w:r><w:fldChar w:fldCharType="begin"><w:ffData>'
                "<w:checkBox><w:checked/></w:checkBox></w:ffData>"
                f'</w:fldChar><w:fldChar w:fldCharType="end"/></w:r>{run(" Exclusive")}'
            ),
            ["☒ Exclusive"],
            id="a ticked box",
        ),
        pytest.param(
            paragraph(f"{run('It shall')}<w:r><w:br/></w:r>{run('not apply.')}"),
            ["It shall not apply."],
            id="wrap",
        ),
    ],
)
def test_docx_shows_what_word_shows(body, expected):
    assert lines(docx(body)) == expected


def test_a_clean_file_is_no_redline():
    assert not read(docx(paragraph(run("Clean", '<w:strike w:val="0"/>')))).redline


def test_a_pasted_page_is_reported():
    pasted = '<w:r><w:inline><w:extent cx="6000000" cy="8000000"/><w:pic/></w:inline></w:r>'
    reading = read(docx(paragraph("Exhibit A") + paragraph(pasted)))
    assert reading.status == "partial"
    assert "1 large picture" in reading.problem


def test_xml_entities_are_not_expanded(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("secret", encoding="utf-8")
    xml = f'<!DOCTYPE d [<!ENTITY e SYSTEM "{secret.as_uri()}">]><d><p><r><t>Open &e;</t></r></p></d>'
    assert lines(zipped({"[Content_Types].xml": "", "word/document.xml": xml})) == ["Open"]


def test_odt_lists_continue_and_restart():
    style = (
        '<text:list-style style:name="L"><text:list-level-style-number text:level="1" style:num-format="1" '
        'style:num-suffix="."/><text:list-level-style-number text:level="2" style:num-format="1" '
        'text:display-levels="2"/></text:list-style>'
    )
    item = "<text:list-item><text:p>A</text:p><text:p>more</text:p></text:list-item>"
    nested = f"<text:list-item><text:list>{item}</text:list></text:list-item>"
    body = "".join(
        f'<text:list text:style-name="L" text:continue-numbering="{going}">{content}</text:list>'
        for going, content in (("false", item), ("true", nested + item), ("false", item))
    )
    assert lines(odt(body, style))[::2] == ["1. A", "1.1 A", "2. A", "1. A"]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (rb"\'a35 and \u8364\'80 9", "£5 and € 9"),
        (rb"{\fonttbl{\f1\fcharset204 Arial;}}\f1\'c4\'e0", "Да"),
        (rb"a{\*\unknown b}{\pict\bin3 }}}}c", "ac"),
        (rb"{\field{\*\fldinst REF x}{\fldrslt 4.2}}", "4.2"),
        (rb"a \deleted b \deleted0 c", "a c"),
        (rb"{\pntext 3.\tab}{\*\pn\pndec{\pntxta .}}Fees\par", "3. Fees"),
        (rb"A\cell B\cell\row C\par", "A\tB\nC"),
    ],
)
def test_rtf(body, expected):
    assert read(rb"{\rtf1\ansi " + body + b"}").source == expected


@given(st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1))
def test_rtf_gives_back_any_text(text):
    units = memoryview(text.encode("utf-16-le")).cast("h")
    assert read(("{\\rtf1 " + "".join(f"\\u{unit}?" for unit in units) + "}").encode()).source == text
