"""HTML, as a browser would lay out its text. Nothing that it links to is fetched."""

import re

from lxml import etree
from msgspec.structs import replace

from finecomb.document import Page, Reading
from finecomb.reading import limits
from finecomb.reading.flow import Flow
from finecomb.reading.numbering import BULLET, spell
from finecomb.reading.plain import decode

_BLOCKS = {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr",
    "li", "main", "nav", "ol", "p", "page", "pre", "section", "summary", "table", "ul",
}  # fmt: skip
_UNSEEN = {"script", "style", "title", "template", "svg", "xml", "ix:header"}
_STRUCK = {"del", "s", "strike"}
_LIST_STYLES = {
    "a": "lowerColumn", "lower-alpha": "lowerColumn", "lower-latin": "lowerColumn", "i": "lowerRoman",
    "A": "upperColumn", "upper-alpha": "upperColumn", "upper-latin": "upperColumn", "I": "upperRoman",
    "lower-roman": "lowerRoman", "upper-roman": "upperRoman", "1": "decimal", "decimal": "decimal",
}  # fmt: skip
_LIST_STYLE = re.compile(r"list-style(?:-type)?:([\w-]+)")
_STYLED_LISTS = re.compile(r"counter-increment|\bol\b[^{}<]{0,200}\{[^{}]{0,500}list-style")
_SET_APART = re.compile(r"inline-block|float:|mso-tab-count")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_KEPT_BREAK = "\ufdd0"
"""A line break inside <pre>, as a character that Unicode keeps for a program's own use."""
_KEPT_WRAP = re.compile(r"(?<=[^\ufdd0])\ufdd0 {0,80}(?=[A-Za-z])")
_ENDS = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)


def read_html(data: bytes) -> Reading:
    limits.check(len(data), limits.MAX_MARKUP, "bytes of markup")
    return html_reading(decode(data))


def html_reading(markup: str) -> Reading:
    # A browser shows what follows </html>, and a parser that calls back has no limit on unclosed tags.
    walk = _Walk(sure_numbers=not _STYLED_LISTS.search(markup))
    parser = etree.HTMLParser(target=walk, encoding="utf-8", huge_tree=True, no_network=True)  # type: ignore[arg-type]
    etree.fromstring(b"<html>" + _ENDS.sub("", markup).encode(errors="replace"), parser)
    # The closing tags are optional, but a whole file does not stop inside a sentence as well.
    cut_short = (
        "<html" in markup[:2_000].lower()
        and not _ENDS.search(markup)
        and len(markup) > 200
        and not markup.rstrip().endswith((">", "."))
    )
    problem = "The HTML file is cut short, so its end is missing. Ask for a new copy." if cut_short else None
    reading = walk.flow.reading("html", problem=problem)
    text = reading.pages[0].text
    if 2 * walk.kept > len(text):
        # An old filing is a typed page inside <pre>.
        return replace(
            reading, pages=(Page(text.replace("\n", "\n\n").replace(_KEPT_BREAK, "\n")),), wrapped=True
        )
    return replace(reading, pages=(Page(_KEPT_WRAP.sub(" ", text).replace(_KEPT_BREAK, "\n")),))


class _Walk:
    """Takes the parser's events."""

    def __init__(self, *, sure_numbers: bool) -> None:
        self.flow = Flow()
        self.sure_numbers = sure_numbers
        """Where a style sheet numbers the lists, the numbers that the tags imply may be wrong."""
        self.open: list[tuple[bool, bool, bool]] = [(False, False, False)]
        """For each open element: whether it is hidden, keeps its line breaks, and stands apart."""
        self.lists: list[tuple[str, int]] = []
        self.number = ""
        self.spaced = True
        self.kept = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        style = attributes.get("style", "").lower().replace(" ", "")
        struck = tag in _STRUCK or "line-through" in style
        self.flow.redline |= struck or tag == "ins"
        hidden, kept, _ = self.open[-1]
        hidden |= struck or tag in _UNSEEN or "hidden" in attributes or "display:none" in style
        apart = bool(style and _SET_APART.search(style))
        self.open.append((hidden, kept or tag == "pre", apart))
        if hidden:
            return
        if tag in _BLOCKS:
            self.end_paragraph()
        if tag == "tr":
            self.flow.start_row()
        elif tag == "br":
            self.flow.add("\n")
            self.spaced = True
        elif tag in ("ol", "ul"):
            self.start_list(tag, attributes, style)
        elif tag == "li" and self.lists:
            self.start_item(attributes, style)
        elif tag == "input" and attributes.get("type", "text").lower() in ("text", "date", "number"):
            self.data(attributes.get("value", ""))
        elif tag == "input" and attributes.get("type", "").lower() in ("checkbox", "radio"):
            self.data("☒" if "checked" in attributes else "☐")
        elif tag == "img":
            sizes = [_whole(attributes.get(side, ""), 0) for side in ("width", "height")]
            self.flow.picture(sizes[0] * sizes[1] / 96**2)

    def end(self, tag: str) -> None:
        hidden, _, apart = self.open.pop() if len(self.open) > 1 else self.open[0]
        if hidden:
            return
        if tag in _BLOCKS or tag in ("td", "th"):
            self.end_paragraph()
        if tag in ("td", "th"):
            self.flow.end_cell()
        elif tag == "tr":
            self.flow.end_row()
        elif tag in ("ol", "ul"):
            del self.lists[-1:]
        elif apart:
            self.data(" ")

    def data(self, text: str) -> None:
        hidden, kept, _ = self.open[-1]
        if hidden:
            return
        if kept:
            self.kept += len(text)
            text = text.replace("\r\n", "\n").replace("\n", _KEPT_BREAK)
        else:
            text = _WHITE_SPACE.sub(" ", text)
            text = text.lstrip(" ") if self.spaced else text
        if text:
            self.spaced = text.endswith(" ")
            self.flow.add(text)

    def close(self) -> None:
        self.end_paragraph()

    def end_paragraph(self) -> None:
        if self.flow.in_paragraph:
            self.flow.end_paragraph(self.number)
            self.number = ""
        else:
            self.flow.end_paragraph()

    def start_list(self, tag: str, attributes: dict[str, str], style: str) -> None:
        named = match[1] if (match := _LIST_STYLE.search(style)) else attributes.get("type")
        kind = _LIST_STYLES.get(named or ("1" if self.sure_numbers else ""), "none")
        self.lists.append(("bullet" if tag == "ul" else kind, _whole(attributes.get("start", ""), 1) - 1))

    def start_item(self, attributes: dict[str, str], style: str) -> None:
        kind, count = self.lists[-1]
        count = _whole(attributes.get("value", ""), count + 1)
        self.lists[-1] = kind, count
        if match := _LIST_STYLE.search(style):
            kind = _LIST_STYLES.get(match[1], "none")
        shown = kind not in ("none", "bullet") and 0 < count < 4_000
        self.number = f"{spell(count, kind)}." if shown else BULLET * (kind == "bullet")


def _whole(text: str, default: int) -> int:
    return int(text) if text.isdecimal() and len(text) < 9 else default
