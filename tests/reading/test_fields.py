"""What Word shows, but does not store as text."""

import struct

import pytest

from finecomb.reading import read
from tests.reading.making import FILES, compound, docx, lines, list_use, odt, paragraph, run, word_list
from tests.reading.redline import BY

OUTLINE = word_list(1, ("decimal", "%1."), ("lowerLetter", "(%2)"), ("lowerRoman", "(%3)")) + list_use(1, 1)
FORM = [
    "Uptime ≥ 99.9% of the “Term”",
    "Exclusive ☒ Renews ☐",
    "Governed by Delaware law.",
]


def mark(kind, inner="", format=""):
    return f'<w:r><w:rPr>{format}</w:rPr><w:fldChar w:fldCharType="{kind}">{inner}</w:fldChar></w:r>'


def field(code, settings=""):
    return f"{mark('begin', settings)}<w:r><w:instrText> {code} </w:instrText></w:r>{mark('end')}"


def form():
    """`files/` has this as LibreOffice saves it."""

    def symbol(font, code):
        return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'

    def box(state):
        return field(
            "FORMCHECKBOX", f'<w:ffData><w:checkBox><w:default w:val="{state}"/></w:checkBox></w:ffData>'
        )

    states = '<w:result w:val="1"/><w:listEntry w:val="Texas"/><w:listEntry w:val="Delaware"/>'
    menu = field("FORMDROPDOWN", f"<w:ffData><w:ddList>{states}</w:ddList></w:ffData>")
    quoted = symbol("WP TypographicSymbols", "0041") + run("Term") + symbol("WP TypographicSymbols", "0040")
    return docx(
        paragraph(run("Uptime ") + symbol("Symbol", "F0B3") + run(" 99.9% of the ") + quoted)
        + paragraph(run("Exclusive ") + box(1) + run(" Renews ") + box(0))
        + paragraph(run("Governed by ") + menu + run(" law."))
    )


def rtf(body):
    return rb"{\rtf1\ansi " + body.encode() + b"}"


def test_symbols_tick_boxes_and_menus_are_read():
    assert lines(form()) == FORM


@pytest.mark.parametrize("format", ["doc", "rtf"])
def test_symbols_and_menus_are_read_in_older_formats(format):
    # LibreOffice does not save the state of a tick box in RTF.
    step = 2 if format == "rtf" else 1
    assert lines((FILES / f"form.{format}").read_bytes())[::step] == FORM[::step]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param(
            paragraph(run("Term. ") + field("LISTNUM") + run(" First."), 1) + paragraph("Second.", 1, 1),
            "1. Term. (a) First.|(b) Second.",
            id="a number in the text counts in its list",
        ),
        pytest.param(
            paragraph(field(r"LISTNUM LegalDefault \l 1 \s 4") + run(" Fees"))
            + paragraph(field(r'LISTNUM "LegalDefault" \l 2') + run(" Due")),
            "4. Fees|4.1. Due",
            id="a built-in list",
        ),
        pytest.param(paragraph(run("\uf0b3 5", '<w:rFonts w:ascii="Symbol"/>')), "≥ 5", id="a symbol font"),
        pytest.param(paragraph(field("LISTNUM Lost") + run(" Fees")), "Fees", id="an unknown list"),
        pytest.param(paragraph(field("MACROBUTTON None [Insert name]")), "[Insert name]", id="a prompt"),
        pytest.param(
            paragraph(mark("begin") + mark("end", format="<w:vanish/>") + run("One.")) + paragraph("Two."),
            "One.|Two.",
            id="a field ends in hidden text",
        ),
        pytest.param(
            paragraph(f"{mark('begin')}<w:del {BY}>{mark('end')}</w:del>{run('One.')}"),
            "One.",
            id="a field ends in deleted text",
        ),
        pytest.param(paragraph(run("One.") + mark("begin")) + paragraph("Two."), "One.|Two.", id="no end"),
        pytest.param(
            paragraph("One.", 1) + paragraph("", 1, more="<w:sectPr/>") + paragraph("Two.", 1),
            "1. One.|2. Two.",
            id="a section break has no number",
        ),
        pytest.param(
            f"<w:tbl><w:tr><w:tc><w:tcPr><w:vMerge/></w:tcPr>{paragraph('', 1)}</w:tc></w:tr></w:tbl>"
            + paragraph("One.", 1),
            "1. One.",
            id="nor has a merged cell",
        ),
    ],
)
def test_docx(body, expected):
    assert "|".join(lines(docx(body, numbering=OUTLINE))) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (r'Uptime {\field{\*\fldinst SYMBOL 179 \\f "Symbol" \\s 12}{\fldrslt\f3}} 99%', "Uptime ≥ 99%"),
        (r"{\field{\*\fldinst LISTNUM NumberDefault \\l 5}{\fldrslt}} Fees", "(a) Fees"),
        (r"{\field{\*\fldinst IF {\field{\*\fldinst REF a}{\fldrslt 1}} = 1}{\fldrslt Shown}}.", "Shown."),
        (r"One.\par}}Two.\par", "One.|Two."),
        (r"One.\par}{\rtf1 Two.\par", "One.|Two."),
        (r"\u8220\ldblquote Term\u8221\rdblquote", "“Term”"),
        (r"{\field{\*\fldinst FORMCHECKBOX{\*\formfield{\fftype1\ffres25\ffdefres1}}}} Sole", "☒ Sole"),
        (r"{\field No code.}", "No code."),
        (r"Seller\column Buyer", "Seller|Buyer"),
        (r"{\upr{Fees}{\*\ud{Fees}}}", "Fees"),
    ],
)
def test_rtf(body, expected):
    assert "|".join(lines(rtf(body))) == expected


@pytest.mark.parametrize(
    "chunk", [b"<html><p>No assignment.</p></html>", rtf("No assignment."), docx(paragraph("No assignment."))]
)
def test_a_file_that_a_generator_pasted_into_a_docx_is_read_in_its_place(chunk):
    body = paragraph("One.") + '<w:altChunk xmlns:r="urn:r" r:id="aFChunk"/>' + paragraph("Two.")
    reading = read(docx(body, aFChunk=chunk))
    assert (reading.source, reading.status) == ("One.\nNo assignment.\nTwo.", "read")


@pytest.mark.parametrize(
    "data",
    [
        docx(
            paragraph(
                run("One.") + '<w:pict><shape style="width:468pt;height:9in"><imagedata/></shape></w:pict>'
            )
        ),
        docx(
            paragraph(
                run("One.") + '<anchor behindDoc="1"><extent cx="7000000" cy="9000000"/><pic/></anchor>'
            )
        ),
        docx(paragraph(run("One.") + "<w:drawing><relIds/></w:drawing>")),
        rtf(r"One.{\shp{\*\shpinst{\sp{\sn pib}{\sv {\pict\picwgoal9000\pichgoal12000 00ff}}}}}"),
        odt("<text:p>One.<frame><object/><image/></frame></text:p>"),
    ],
    ids=["an old-style picture", "a picture behind the text", "a diagram", "a floating picture", "an object"],
)
def test_what_may_hold_unread_text_makes_a_file_partial(data):
    reading = read(data)
    assert (reading.source, reading.status) == ("One.", "partial")


def fast_saved(pieces):
    """A DOC with its pieces stored last first. Each is text, and its change: a short code or "sprm"s."""
    main, edges, entries, changes = bytearray(1_024), [0], [], []
    for text, change in reversed(pieces):
        place = 2 * len(main) | 0x40000000 if text.isascii() else len(main)
        main += text.encode("ascii" if text.isascii() else "utf-16-le")
        if isinstance(change, bytes):
            changes.append(struct.pack("<BH", 1, len(change)) + change)
            change = 2 * len(changes) - 1
        entries.insert(0, struct.pack("<HIH", 0, place, change))
    for text, _ in pieces:
        edges.append(edges[-1] + len(text))
    places = struct.pack(f"<{len(edges)}I", *edges) + b"".join(entries)
    level = struct.pack("<I24xH", 1, 2) + "\0.".encode("utf-16-le")
    tables = {
        1: struct.pack("<3H", 4, 0, 10),
        15: bytes(4) + bytes([53]) + bytes(39) + "Symbol\0".encode("utf-16-le"),
        33: b"".join(changes) + struct.pack("<BI", 2, len(places)) + places,
        73: struct.pack("<HI22xBx", 1, 7, 1) + level,
        74: struct.pack("<II12xi", 1, 7, -1),
    }
    struct.pack_into("<HH", main, 0, 0xA5EC, 0xC1)
    struct.pack_into("<I", main, 0x4C, edges[-1])
    stream = b""
    for index, table in tables.items():
        struct.pack_into("<II", main, 0x9A + 8 * index, len(stream), len(table))
        stream += table
    return compound({"WordDocument": bytes(main), "0Table": stream})


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        pytest.param([("Cap of ", 0), ("€5", 0), (".\r", 0)], "Cap of €5.", id="pieces of two widths"),
        pytest.param([("Not ", 0x0182), ("free\r", 0)], "free", id="deleted"),
        pytest.param([("Not ", 0x01AE), ("so ", 0x01B8), ("free\r", 0)], "free", id="struck and hidden"),
        pytest.param(
            [("Fees", 0), ("\r", b"\x0b\x46\1\0")], "1. Fees", id="numbered since the last full save"
        ),
        pytest.param([("Fees\r", b"\x0b\x46\xff\xff")], "1. Fees", id="a list named by its negative"),
        pytest.param([("(", b"\x09\x6a\0\0\xb3\xf0"), (" 5\r", 0)], "≥ 5", id="a symbol"),
        pytest.param([("\x13 IF \x13 REF a\x141\x15\x14Shown\x15\r", 0)], "Shown", id="nested fields"),
        pytest.param([("One.\x13\rTwo.\r", 0)], "One.|Two.", id="a field with no end"),
        pytest.param(
            [("Term. \x13LISTNUM\x15\r", b"\x0b\x46\1\0")], "1. Term.", id="a level that is not there"
        ),
        pytest.param([("Seller\x0eBuyer\r", 0)], "Seller|Buyer", id="a column break"),
    ],
)
def test_a_fast_saved_doc(pieces, expected):
    assert "|".join(lines(fast_saved(pieces))) == expected
