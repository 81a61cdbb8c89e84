"""A Word document in one house style. It is built from named styles, so that a firm can restyle it."""

import io
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Pt, RGBColor

from finecomb.export.sheets import cell_text

WIDTH = 6.8
"""Of the text, in inches."""
NAVY, GREY, RULE = "1F3550", "5B6472", "D5D9DE"

# Size, colour, bold, and the points before and after.
_STYLES = {
    "Normal": (10, "1A1A1A", False, 0, 6),
    "Title": (26, NAVY, True, 0, 2),
    "Subtitle": (14, GREY, False, 0, 12),
    "Heading 1": (15, NAVY, True, 18, 6),
    "Heading 2": (11.5, NAVY, True, 14, 4),
    "List Bullet": (10, "1A1A1A", False, 0, 3),
    "Caption": (9, NAVY, True, 10, 3),
    "Header": (8, GREY, False, 0, 0),
    "Footer": (8, GREY, False, 0, 0),
    "Table Text": (9, "1A1A1A", False, 3, 2),
    "Table Strong": (9, "1A1A1A", True, 3, 2),
    "Table Header": (9, "FFFFFF", True, 3, 2),
    "Table Quote": (10, "1A1A1A", False, 3, 2),
    "Table Note": (8, GREY, False, 1, 4),
    "Table Warning": (8.5, "843C00", False, 2, 4),
}


class Text(NamedTuple):
    """A paragraph of a table's cell. The first one's `fill` colours the cell."""

    words: str
    style: str = "Table Text"
    fill: str | None = None


Content = str | Text | list[Text]


class Word:
    def __init__(self, title: str, header: str) -> None:
        self.document: Any = docx.Document()
        properties = self.document.core_properties
        properties.title, properties.author, properties.comments = cell_text(title)[:255], "", ""
        properties.last_modified_by = ""
        properties.created = properties.modified = datetime.now(UTC)
        self._style_ids = {name: self._restyle(name, *look) for name, look in _STYLES.items()}
        section = self.document.sections[0]
        section.left_margin = section.right_margin = Inches((8.5 - WIDTH) / 2)
        section.top_margin = section.bottom_margin = Inches(0.85)
        section.header.paragraphs[0].text = cell_text(header)
        footer = section.footer.paragraphs[0]
        footer.alignment = 2
        for words, field in (("Page ", "PAGE"), (" of ", "NUMPAGES")):
            footer.add_run(words)
            footer._p.append(_element("fldSimple", _element("r", _element("t")), instr=field))

    def paragraph(self, words: str, style: str = "Normal", *, lead: str = "", keep: bool = False) -> None:
        """`lead` comes first, in bold. With `keep`, it stays on the page of what follows."""
        paragraph = self.document.add_paragraph(style=style)
        if lead:
            paragraph.add_run(f"{cell_text(lead)} ").bold = True
        paragraph.add_run(cell_text(words))
        paragraph.paragraph_format.keep_with_next = keep or None

    def picture(self, png: bytes, caption: str, description: str) -> None:
        self.paragraph(caption, "Caption", keep=True)
        shape = self.document.add_picture(io.BytesIO(png), width=Inches(WIDTH))
        shape._inline.docPr.set("descr", description)

    def table(
        self, shares: Sequence[float], header: Sequence[str], rows: Iterable[Sequence[Content]]
    ) -> None:
        """Columns take these shares of the width. The header repeats on each page, and no row is split."""
        table = self.document.add_table(0, len(shares))
        table.autofit = False
        for column, share in zip(table.columns, shares, strict=True):
            column.width = Inches(WIDTH * share / sum(shares))
        lines = (_element(side, val="single", sz="4", color=RULE) for side in ("top", "bottom", "insideH"))
        table._tbl.tblPr.find(qn("w:tblLayout")).addprevious(_element("tblBorders", *lines))
        # The cells' padding would otherwise hang the table out into the margin.
        table._tbl.tblPr.find(qn("w:tblBorders")).addprevious(_element("tblInd", w="108", type="dxa"))
        if header:
            row = self._row(table, [Text(title, "Table Header", NAVY) for title in header])
            row._tr.get_or_add_trPr().append(_element("tblHeader"))
        for cells in rows:
            self._row(table, cells)
        self.document.add_paragraph(style="Table Note").paragraph_format.space_after = 0

    def save(self, path: Path) -> None:
        self.document.save(str(path))

    def _row(self, table: Any, contents: Sequence[Content]) -> Any:
        row = table.add_row()
        row._tr.get_or_add_trPr().append(_element("cantSplit"))
        for cell, content in zip(row.cells, contents, strict=True):
            texts = (
                [Text(content)]
                if isinstance(content, str)
                else [content]
                if isinstance(content, Text)
                else content
            )
            for index, text in enumerate([each for each in texts if each.words] or [Text("")]):
                paragraph = cell.add_paragraph() if index else cell.paragraphs[0]
                # By id, because python-docx searches every style for each name that it is given.
                paragraph._p.style = self._style_ids[text.style]
                paragraph.add_run(cell_text(text.words))
            if texts and texts[0].fill:
                cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill=texts[0].fill))
        return row

    def _restyle(self, name: str, size: float, colour: str, bold: bool, before: int, after: int) -> str:
        styles = self.document.styles
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        style = styles[name]
        # The template's theme fonts, letter spacing and rules would override ours.
        for inherited in style.element.xpath("w:rPr | w:pPr/w:pBdr | w:pPr/w:contextualSpacing"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size, style.font.bold = "Arial", Pt(size), bold
        style.font.color.rgb = RGBColor.from_string(colour)
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(before), Pt(after), 1.08
        if name == "Table Header":
            layout.keep_with_next = True
        if name == "Table Quote":
            style.font.name, layout.left_indent = "Times New Roman", Pt(8)
            bar = _element("pBdr", _element("left", val="single", sz="12", space="5", color="AEB7C4"))
            style.element.pPr.find(qn("w:spacing")).addprevious(bar)
        return str(style.style_id)


def _element(tag: str, *children: Any, **attributes: str) -> Any:
    element = OxmlElement(f"w:{tag}", {qn(f"w:{key}"): value for key, value in attributes.items()})
    element.extend(children)
    return element
