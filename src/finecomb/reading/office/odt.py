"""OpenDocument text. Its lists store no numbers, and the libraries that we measured miscount them."""

import re
from collections.abc import Hashable
from typing import NamedTuple

from finecomb.document import Reading
from finecomb.reading.flow import Flow, inches
from finecomb.reading.limits import Refusal
from finecomb.reading.numbering import Counters, Level
from finecomb.reading.office.package import Element, Package, local_name

_STYLES = {
    "1": "decimal",
    "a": "lowerColumn",
    "A": "upperColumn",
    "i": "lowerRoman",
    "I": "upperRoman",
    "": "none",
}
_STYLES |= {"01, 02, 03, ...": "decimalZero", "1st, 2nd, 3rd, ...": "ordinal"}
_STYLES |= {"One, Two, Three, ...": "cardinalText", "First, Second, Third, ...": "ordinalText"}
_LEFT_OUT = {"number", "note-citation", "forms", "title", "desc", "binary-data", "ruby-text"}
_LEFT_OUT |= {"table-of-content-source", "alphabetical-index-source", "script"}
_SHAPES = {"text-box", "custom-shape", "rect", "ellipse"}
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_OUTLINE = "Outline"


class _Item(NamedTuple):
    """Where a paragraph stands in a list."""

    key: Hashable
    style: str | None
    depth: int
    start: str | None = None
    numbered: bool = False


def read_odt(data: bytes) -> Reading:
    package = Package(data)
    manifest = package.part("META-INF/manifest.xml")
    if manifest is not None and manifest.find(".//{*}encryption-data") is not None:
        raise Refusal("The ODT file is protected by a password. Save a copy without one.")
    content, styles = package.required("content.xml"), package.part("styles.xml")
    walk, flow = _Walk([root for root in (styles, content) if root is not None]), Flow()
    for body in content.iterfind("{*}body"):
        walk.children(body, flow)
    for margin in () if styles is None else styles.iterfind(".//{*}master-page/*"):
        if (kind := local_name(margin).partition("-")[0]) in ("header", "footer"):
            flow.margin(walk.apart(margin, flow), kind.title())
    return flow.reading("odt")


def _attributes(element: Element) -> dict[str, str]:
    return {str(name).rpartition("}")[2]: str(text) for name, text in element.items()}


def _levels(style: Element) -> dict[int, Level]:
    levels = {}
    for element in style:
        given = _attributes(element)
        depth = int(given.get("level", 1)) - 1
        shown = range(max(depth + 2 - int(given.get("display-levels", 1)), 1), depth + 2)
        kind = _STYLES.get(given["num-format"], "unknown") if "num-format" in given else "bullet"
        if given.get("num-letter-sync") == "true":
            kind = kind.replace("Column", "Letter")
        levels[depth] = Level(style=kind)
        places = ".".join(
            f"%{at}" for at in shown if levels.get(at - 1, Level()).style not in ("none", "bullet")
        )
        template = given.get("num-prefix", "") + places + given.get("num-suffix", "")
        if "num-list-format" in given:
            template = re.sub(r"(%\d+)%", r"\1", given["num-list-format"])
        levels[depth] = Level(
            template, kind, int(given.get("start-value", 1)), given.get("is-legal") == "true"
        )
    return levels


class _Walk:
    def __init__(self, roots: list[Element]) -> None:
        self.levels: dict[str | None, dict[int, Level]] = {}
        self.styles: dict[str | None, dict[str, str]] = {}
        for root in roots:
            for style in root.iter("{*}list-style", "{*}outline-style"):
                self.levels[_attributes(style).get("name", _OUTLINE)] = _levels(style)
            for style in root.iter("{*}style"):
                settings = _attributes(style)
                for more in style.iterchildren("{*}text-properties"):
                    settings |= _attributes(more)
                self.styles[settings.get("name")] = settings
        self.counters = Counters()
        self.struck = self.hidden = False
        self.lists: dict[tuple[str, str | None], Hashable] = {}
        """Each list's key, by its id and as the latest of its style."""
        self.deletions: set[str | None] = set()
        self.open_deletions: set[str | None] = set()

    def children(self, element: Element, flow: Flow) -> None:
        self.add(element.text, flow)
        for child in element:
            self.visit(child, flow, None)
            self.add(child.tail, flow)

    def add(self, text: str | None, flow: Flow) -> None:
        flow.root.redline |= self.struck and bool(text)
        flow.root.hidden += len(text or "") * self.hidden
        if text and not (self.open_deletions or self.struck or self.hidden):
            flow.add(_WHITE_SPACE.sub(" ", text))

    def apart(self, element: Element, flow: Flow) -> Flow:
        inner = Flow(flow)
        self.children(element, inner)
        return inner

    def visit(self, element: Element, flow: Flow, item: _Item | None) -> None:
        given = _attributes(element)
        match name := local_name(element):
            case "p" | "h":
                self.paragraph(element, given, flow, item)
            case "span":
                self.styled(element, given, flow)
            case "s" | "tab" | "line-break":
                flow.add({"s": " ", "tab": "\t"}.get(name, "\n"))
            case "list":
                self.entries(element, given, flow, item)
            case "table-row":
                flow.start_row()
                self.children(element, flow)
                flow.end_row()
            case "table-cell":
                self.children(element, flow)
                flow.end_cell()
            case "note":
                label = (
                    f"{given.get('note-class', 'footnote').title()} {element.findtext('{*}note-citation')}"
                )
                flow.aside(self.apart(element, flow), label)
            case "annotation":
                flow.root.commented = True
            case "tracked-changes":
                flow.root.redline |= len(element) > 0
                regions = element.iterfind("{*}changed-region[{*}deletion]")
                self.deletions |= {_attributes(region).get("id") for region in regions}
            case "change-start" if given.get("change-id") in self.deletions:
                self.open_deletions.add(given.get("change-id"))
            case "change-end":
                self.open_deletions.discard(given.get("change-id"))
            case "frame" if (
                element.find("{*}object") is not None or element.find("{*}object-ole") is not None
            ):
                flow.unread("embedded file")
            case "frame" if element.find("{*}image") is not None:
                flow.picture(inches(given.get("width", "")), inches(given.get("height", "")))
            case _ if name in _SHAPES:
                flow.aside(self.apart(element, flow))
            case _ if name not in _LEFT_OUT:
                self.children(element, flow)

    def setting(self, given: dict[str, str], name: str) -> str | None:
        """What the element's style says, or the nearest of that style's parents."""
        style = self.styles.get(given.get("style-name", ""))
        for _ in range(20):
            if style is None or name in style:
                break
            style = self.styles.get(style.get("parent-style-name", ""))
        return style.get(name) if style else None

    def styled(self, element: Element, given: dict[str, str], flow: Flow) -> None:
        """Struck and hidden text is left out. An inner style can undo an outer one."""
        outer = self.struck, self.hidden
        if line := self.setting(given, "text-line-through-style"):
            self.struck = line != "none"
        if display := self.setting(given, "display"):
            self.hidden = display == "none"
        self.children(element, flow)
        self.struck, self.hidden = outer

    def paragraph(self, element: Element, given: dict[str, str], flow: Flow, item: _Item | None) -> None:
        self.styled(element, given, flow)
        if self.open_deletions:
            return
        style = self.setting(given, "list-style-name")
        if item is None and local_name(element) == "h" and style in (None, _OUTLINE):
            start = given.get("start-value") if given.get("restart-numbering") == "true" else None
            depth = int(given.get("outline-level", 1)) - 1
            item = _Item(_OUTLINE, _OUTLINE, depth, start, given.get("is-list-header") != "true")
        number = ""
        if item and item.numbered:
            levels = self.levels.get(item.style or style, {})
            number = self.counters.advance(
                item.key, levels, item.depth, to=int(item.start) if item.start else None
            )
        flow.end_paragraph(number)

    def entries(self, element: Element, given: dict[str, str], flow: Flow, outer: _Item | None) -> None:
        style = given.get("style-name") or (outer.style if outer else None)
        key = outer.key if outer else self.key_of(given)
        for entry in element:
            settings = _attributes(entry)
            item = _Item(key, settings.get("style-override", style), outer.depth + 1 if outer else 0)
            item = item._replace(start=settings.get("start-value"), numbered=local_name(entry) == "list-item")
            for child in entry:
                self.visit(child, flow, item)
                if local_name(child) != "soft-page-break":
                    item = item._replace(numbered=False)

    def key_of(self, given: dict[str, str]) -> Hashable:
        style = given.get("style-name")
        key = self.lists.get(("id", given.get("continue-list", "")))
        if key is None and given.get("continue-numbering") == "true":
            key = self.lists.get(("style", style))
        key = _OUTLINE if style == _OUTLINE else key or object()
        self.lists["style", style] = self.lists["id", given.get("id")] = key
        return key
