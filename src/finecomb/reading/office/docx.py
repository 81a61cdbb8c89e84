"""DOCX. python-docx loses tracked insertions, and no library that we measured gets every number right."""

import posixpath
import re
from collections import Counter

from finecomb.document import Reading
from finecomb.reading.flow import Flow, inches
from finecomb.reading.formats import identify
from finecomb.reading.office.docx_lists import Lists, Styles, attribute, is_on, value
from finecomb.reading.office.fields import Fields
from finecomb.reading.office.package import Element, Package, local_name
from finecomb.reading.readers import read
from finecomb.reading.symbols import in_font, symbol

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SETTINGS = {"pPr", "rPr", "sectPr", "tblPr", "tblGrid", "trPr", "tcPr", "sdtPr", "sdtEndPr", "rt"}
_UNREAD = {"OLEObject": "embedded file", "subDoc": "embedded file", "relIds": "diagram"}
_SIDE = re.compile(r"(?<![\w-])(width|height):([^;]*)")
_EMUS_AN_INCH = 914_400


def read_docx(data: bytes, *, pasted: bool = False) -> Reading:
    """What is pasted into a `pasted` file is reported and not read, so that nesting has an end."""
    package = Package(data)
    main = next(iter(_related(package, "").get("officeDocument", {}).values()), "word/document.xml")
    related = _related(package, main)
    parts = {
        kind: [
            root
            for name in related.get(kind, {"": f"word/{kind}.xml"}).values()
            if (root := package.part(name)) is not None
        ]
        for kind in ("styles", "numbering", "footnotes", "endnotes", "header", "footer")
    }
    walk, flow = _Walk(parts, package, {} if pasted else related.get("aFChunk", {})), Flow()
    walk.children(package.required(main), flow)
    for kind in ("header", "footer"):
        for root in parts[kind]:
            flow.margin(walk.apart(root, flow), kind.title())
    return flow.reading("docx")


def _related(package: Package, part: str) -> dict[str, dict[str, str]]:
    """The names of the parts that one points to, by their kind and their id."""
    folder, name = posixpath.split(part)
    root = package.part(posixpath.join(folder, "_rels", f"{name}.rels"))
    related: dict[str, dict[str, str]] = {}
    for link in () if root is None else root:
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        related.setdefault(link.get("Type", "").rpartition("/")[2], {})[link.get("Id", "")] = target
    return related


def _is_filler(paragraph: Element) -> bool:
    """Word does not count an empty paragraph that holds a section break, or fills a merged cell."""
    cell = paragraph.getparent()
    merge = cell.find("{*}tcPr/{*}vMerge") if cell is not None and local_name(cell) == "tc" else None
    return paragraph.find("{*}pPr/{*}sectPr") is not None or (
        merge is not None and attribute(merge) != "restart"
    )


class _Walk:
    def __init__(self, parts: dict[str, list[Element]], package: Package, chunks: dict[str, str]) -> None:
        self.package, self.chunks, self.font = package, chunks, ""
        self.styles = Styles(next(iter(parts["styles"]), None))
        self.lists = Lists(next(iter(parts["numbering"]), None), self.styles)
        roots = parts["footnotes"] + parts["endnotes"]
        self.notes = {(local_name(note), attribute(note, "id")): note for root in roots for note in root}
        self.inherited: list[Element] = []
        """The formats that the paragraph's style gives its runs, the nearest first."""
        self.counts: Counter[str] = Counter()
        self.fields = Fields(self.lists.counters, self.lists.uses)

    def children(self, element: Element, flow: Flow) -> None:
        for child in element:
            self.visit(child, flow)

    def apart(self, element: Element, flow: Flow) -> Flow:
        inner, fields = Flow(flow), self.fields
        self.fields = Fields(self.lists.counters, self.lists.uses)
        self.children(element, inner)
        self.fields = fields
        return inner

    def visit(self, element: Element, flow: Flow) -> None:
        match name := local_name(element):
            case "r":
                properties = next(element.iterchildren("{*}rPr"), None)
                fonts = None if properties is None else next(properties.iterchildren("{*}rFonts"), None)
                self.font = attribute(fonts, "ascii") or ""
                if self.is_left_out(element, properties, flow):
                    self.pass_over(element, flow)
                else:
                    self.children(element, flow)
            case "t":
                self.fields.add(in_font(self.font, element.text or ""), flow)
            case "instrText":
                self.fields.code(element.text or "")
            case "p":
                outer, self.inherited = self.inherited, self.styles.of_runs(value(element, "pPr/pStyle"))
                self.children(element, flow)
                self.inherited = outer
                self.end_paragraph(element, flow)
            case "del" | "moveFrom":
                flow.root.redline = True
                self.pass_over(element, flow)
            case "ins" | "moveTo":
                flow.root.redline = True
                self.children(element, flow)
            case "tr":
                self.row(element, flow)
            case "tc":
                self.children(element, flow)
                flow.end_cell()
            case "fldChar":
                self.field(element, flow)
                self.form_value(element, flow)
            case "fldSimple":
                self.fields.begin()
                self.fields.code(attribute(element, "instr") or "")
                self.fields.separate()
                self.children(element, flow)
                self.fields.end(flow)
            case "txbxContent":
                flow.aside(self.apart(element, flow))
            case "footnoteReference" | "endnoteReference":
                self.note(name.removesuffix("Reference"), attribute(element, "id"), flow)
            case "AlternateContent":
                # The alternatives repeat one text.
                for choice in list(element)[:1]:
                    self.children(choice, flow)
            case "inline" | "anchor":
                self.drawing(element, flow)
            case "shape" if element.find("{*}imagedata") is not None and "Watermark" not in element.get(
                "id", ""
            ):
                sides = dict(_SIDE.findall(element.get("style", "")))
                flow.picture(inches(sides.get("width", "")), inches(sides.get("height", "")))
                self.children(element, flow)
            case "commentReference":
                flow.root.commented = True
            case "altChunk":
                self.chunk(element, flow)
            case "sym":
                flow.add(
                    symbol(attribute(element, "font") or "", int(attribute(element, "char") or "20", 16))
                )
            case _ if name in _UNREAD:
                flow.unread(_UNREAD[name])
            case _ if name in _CHARACTERS:
                flow.add(_CHARACTERS[name])
            case _ if name not in _SETTINGS:
                self.children(element, flow)

    def is_left_out(self, run: Element, properties: Element | None, flow: Flow) -> bool:
        """Hidden, or struck through, which is how comparing programs show a deletion."""
        own = [] if properties is None else [properties, *self.styles.of_runs(value(properties, "rStyle"))]
        marks = {
            local_name(mark): is_on(mark)
            for settings in reversed(own + self.inherited)  # The nearest has the last word.
            for mark in settings.iterchildren("{*}vanish", "{*}strike", "{*}dstrike")
        }
        if not any(marks.values()):
            return False
        length = sum(len((text.text or "").strip()) for text in run.iterchildren("{*}t"))
        if marks.get("strike") or marks.get("dstrike"):
            flow.root.redline |= length > 0
        else:
            flow.root.hidden += length
        return True

    def pass_over(self, element: Element, flow: Flow) -> None:
        """A field may begin in text that is shown and end in text that is not."""
        for mark in element.iter("{*}fldChar"):
            self.field(mark, flow, shown=False)

    def end_paragraph(self, paragraph: Element, flow: Flow) -> None:
        self.fields.abandon()  # A code is not in `t` elements, so nothing of a longer field shows by this.
        properties = paragraph.find("{*}pPr")
        marks = (
            {} if properties is None else {local_name(mark): mark for mark in properties.iterfind("{*}rPr/*")}
        )
        if "del" in marks or "moveFrom" in marks:
            flow.root.redline = True  # What is left of it runs on into the next paragraph.
            return
        number = "" if not flow.in_paragraph and _is_filler(paragraph) else self.lists.number(properties)
        flow.end_paragraph("" if is_on(marks.get("vanish")) and not flow.in_paragraph else number)

    def row(self, row: Element, flow: Flow) -> None:
        if row.find("{*}trPr/{*}del") is not None:
            flow.root.redline = True
            return
        flow.start_row()
        self.children(row, flow)
        flow.end_row()

    def field(self, mark: Element, flow: Flow, *, shown: bool = True) -> None:
        match attribute(mark, "fldCharType"):
            case "begin":
                self.fields.begin()
            case "separate":
                self.fields.separate()
            case _:
                self.fields.end(flow, shown=shown)

    def form_value(self, mark: Element, flow: Flow) -> None:
        if (box := mark.find("{*}ffData/{*}checkBox")) is not None:
            state = box.find("{*}checked")
            flow.add("☒" if is_on(box.find("{*}default") if state is None else state) else "☐")
        elif (menu := mark.find("{*}ffData/{*}ddList")) is not None:
            for entry in menu.findall("{*}listEntry")[int(value(menu, "result") or 0) :][:1]:
                flow.add(attribute(entry) or "")

    def note(self, kind: str, key: str | None, flow: Flow) -> None:
        if (note := self.notes.pop((kind, key), None)) is not None:
            self.counts[kind] += 1
            label = f"{kind.title()} {self.counts[kind]}"
            flow.aside(self.apart(note, flow), label)

    def chunk(self, element: Element, flow: Flow) -> None:
        """Contract generators paste in whole files of HTML, RTF or DOCX, which Word merges when it opens."""
        name = self.chunks.pop(str(next(iter(element.values()), "")), "")
        content = self.package.content(name)
        is_docx = content and identify(content) == "docx"
        flow.include(read_docx(content, pasted=True) if is_docx else read(content, ocr=False))

    def drawing(self, element: Element, flow: Flow) -> None:
        extent = element.find("{*}extent")
        # Behind the text of a header it is a letterhead; in the body it may be a signed page.
        letterhead = element.get("behindDoc") == "1" and flow is not flow.root
        if extent is not None and not letterhead and element.find(".//{*}pic") is not None:
            flow.picture(*(float(extent.get(side, 0)) / _EMUS_AN_INCH for side in ("cx", "cy")))
        self.children(element, flow)
