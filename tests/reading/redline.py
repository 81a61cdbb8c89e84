"""A redline with everything that Word files hide text in. `files/` has it as LibreOffice saves it."""

from tests.reading.making import docx, list_use, paragraph, run, word_list

BY = 'w:id="1" w:author="Counsel" w:date="2024-01-01T00:00:00Z"'
FINAL = [
    "1. Term",
    "1.1 The term is five years.",
    "[Footnote 1] Unless renewed.",
    "(a) First limb.",
    "• A bullet.",
    "(b) Second limb, non-exclusive.",
    "ARTICLE I Covenants",
    "Moved from here:",
    "Moved to here: Fees are due monthly.",
    "Cap\t€2,000,000",
    "Anchor.",
    "Boxed notice.",
    "Controlled party.",
    "Kept although its style is struck.",
]


def deleted(text):
    return f"<w:del {BY}><w:r><w:delText>{text}</w:delText></w:r></w:del>"


def control(xml):
    return f"<w:sdt><w:sdtContent>{xml}</w:sdtContent></w:sdt>"


def redline():
    note = '<w:r><w:footnoteReference w:id="2"/></w:r>'
    box = (
        '<w:r><w:pict><v:rect xmlns:v="urn:schemas-microsoft-com:vml" '
        f'style="position:absolute;width:200pt;height:40pt"><v:textbox>'
        f"<w:txbxContent>{paragraph('Boxed notice.')}"
        "</w:txbxContent></v:textbox></v:rect></w:pict></w:r>"
    )
    moved, styled = run("Fees are due monthly."), '<w:rStyle w:val="Cut"/>'
    body = [
        paragraph("Term", 1),
        paragraph(
            f"{run('The term is ')}{deleted('ten')}<w:ins {BY}>{run('five')}</w:ins>{run(' years.')}{note}",
            1,
            1,
        ),
        paragraph("First limb.", 1, 2),
        paragraph("A bullet.", 2),
        paragraph(deleted("Struck limb."), 1, 2, f"<w:rPr><w:del {BY}/></w:rPr>"),
        paragraph(run("Second limb, non") + "<w:r><w:noBreakHyphen/></w:r>" + run("exclusive."), 1, 2),
        paragraph("Covenants", 3),
        paragraph(f"{run('Moved from here: ')}<w:moveFrom {BY}>{moved}</w:moveFrom>"),
        paragraph(f"{run('Moved to here: ')}<w:moveTo {BY}>{moved}</w:moveTo>"),
        f"<w:tbl><w:tr><w:tc>{paragraph('Cap')}</w:tc><w:tc>{paragraph('€2,000,000')}</w:tc></w:tr></w:tbl>",
        paragraph(run("Anchor.") + box),
        control(control(paragraph("Controlled party."))),
        paragraph(
            run("Compared out. ", styled)
            + run("Hidden. ", "<w:vanish/>")
            + run("Kept although its style is struck.", styled + '<w:strike w:val="0"/>')
        ),
    ]
    lists = [
        word_list(1, ("decimal", "%1."), ("decimal", "%1.%2"), ("lowerLetter", "(%3)")),
        word_list(2, ("bullet", "•")),
        word_list(3, ("upperRoman", "ARTICLE %1")),
    ]
    return docx(
        "".join(body),
        numbering="".join(lists + [list_use(key, key) for key in (1, 2, 3)]),
        styles='<w:style w:type="character" w:styleId="Cut"><w:name w:val="Cut"/>'
        "<w:rPr><w:strike/></w:rPr></w:style>",
        footnotes=f'<w:footnote w:id="2">{paragraph("Unless renewed.")}</w:footnote>',
    )
