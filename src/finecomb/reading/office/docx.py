"""DOCX."""

import posixpath
from collections import Counter

from finecomb.document import Reading
from finecomb.reading.flow import Flow
from finecomb.reading.office.docx_lists import Lists, Styles, attribute, is_on, value
from finecomb.reading.office.package import Element, Package, local_name

_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_SYMBOLS = {
    "F0FE": "☒",
    "F0FD": "☒",
    "F078": "☒",
    "F0A8": "☐",
    "F06F": "☐",
    "F071": "☐",
    "F02D": "-",
    "F0B4": "×",
}
_SETTINGS = {
    "pPr",
    "rPr",
    "sectPr",
    "tblPr",
    "tblGrid",
    "trPr",
    "tcPr",
    "sdtPr",
    "sdtEndPr",
    "instrText",
    "rt",
}
_EMUS_AN_INCH = 914_400


def read_docx(data: bytes) -> Reading:
    package = Package(data)
    main = next(iter(_related(package, "").get("officeDocument", [])), "word/document.xml")
    related = _related(package, main)
    parts = {
        kind: [
            root
            for name in related.get(kind, [f"word/{kind}.xml"])
            if (root := package.part(name)) is not None
        ]
        for kind in ("styles", "numbering", "footnotes", "endnotes", "header", "footer")
    }
    walk, flow = _Walk(parts), Flow()
    walk.children(package.required(main), flow)
    for kind in ("header", "footer"):
        for root in parts[kind]:
            flow.margin(walk.apart(root, flow), kind.title())
    return flow.reading("docx")


def _related(package: Package, part: str) -> dict[str, list[str]]:
    """The names of the parts that one points to, by their kind."""
    folder, name = posixpath.split(part)
    root = package.part(posixpath.join(folder, "_rels", f"{name}.rels"))
    related: dict[str, list[str]] = {}
    for link in () if root is None else root:
        target = posixpath.normpath(posixpath.join(folder, link.get("Target", ""))).lstrip("/")
        related.setdefault(link.get("Type", "").rpartition("/")[2], []).append(target)
    return related


class _Walk:
    def __init__(self, parts: dict[str, list[Element]]) -> None:
        self.styles = Styles(next(iter(parts["styles"]), None))
        self.lists = Lists(next(iter(parts["numbering"]), None), self.styles)
        roots = parts["footnotes"] + parts["endnotes"]
        self.notes = {(local_name(note), attribute(note, "id")): note for root in roots for note in root}
        self.counts: Counter[str] = Counter()
        self.fields: list[bool] = []
        """For each open field, whether its code is still being given, and not yet its result."""

    def children(self, element: Element, flow: Flow) -> None:
        for child in element:
            self.visit(child, flow)

    def apart(self, element: Element, flow: Flow) -> Flow:
        inner, fields, self.fields = Flow(flow), self.fields, []
        self.children(element, inner)
        self.fields = fields
        return inner

    def visit(self, element: Element, flow: Flow) -> None:
        match name := local_name(element):
            case "r":
                if not self.is_left_out(element.find("{*}rPr"), flow):
                    self.children(element, flow)
            case "t" if not any(self.fields):
                flow.add(element.text or "")
            case "p":
                self.children(element, flow)
                self.end_paragraph(element.find("{*}pPr"), flow)
            case "del" | "moveFrom":
                flow.root.redline = True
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
            case "altChunk" | "OLEObject" | "subDoc":
                flow.unread("embedded file")
            case "sym":
                flow.add(_SYMBOLS.get((attribute(element, "char") or "").upper(), " "))
            case _ if name in _CHARACTERS:
                flow.add(_CHARACTERS[name])
            case _ if name not in _SETTINGS:
                self.children(element, flow)

    def is_left_out(self, properties: Element | None, flow: Flow) -> bool:
        """Hidden, or struck through, which is how comparing programs show a deletion."""
        if properties is None:
            return False
        styled = [style.find("{*}rPr") for _, style in self.styles.lineage(value(properties, "rStyle"))]
        marks = {
            local_name(mark): is_on(mark)
            for settings in reversed([properties, *styled])  # The nearest has the last word.
            if settings is not None
            for mark in settings.iterchildren("{*}vanish", "{*}strike", "{*}dstrike")
        }
        if marks.get("strike") or marks.get("dstrike"):
            flow.root.redline |= any((text.text or "").strip() for text in properties.itersiblings("{*}t"))
        return any(marks.values())

    def end_paragraph(self, properties: Element | None, flow: Flow) -> None:
        marks = (
            {} if properties is None else {local_name(mark): mark for mark in properties.iterfind("{*}rPr/*")}
        )
        if "del" in marks or "moveFrom" in marks:
            flow.root.redline = True  # What is left of it runs on into the next paragraph.
            return
        number = self.lists.number(properties)
        flow.end_paragraph("" if is_on(marks.get("vanish")) and not flow.in_paragraph else number)

    def row(self, row: Element, flow: Flow) -> None:
        if row.find("{*}trPr/{*}del") is not None:
            flow.root.redline = True
            return
        flow.start_row()
        self.children(row, flow)
        flow.end_row()

    def field(self, mark: Element, flow: Flow) -> None:
        kind = attribute(mark, "fldCharType")
        if kind == "begin":
            self.fields.append(True)
        elif self.fields:
            self.fields[-1:] = [False] if kind == "separate" else []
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

    def drawing(self, element: Element, flow: Flow) -> None:
        extent = element.find("{*}extent")
        if extent is not None and element.get("behindDoc") != "1" and element.find(".//{*}pic") is not None:
            flow.picture(float(extent.get("cx", 0)) * float(extent.get("cy", 0)) / _EMUS_AN_INCH**2)
        self.children(element, flow)
