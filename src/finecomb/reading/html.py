"""HTML, as a browser would lay out its text. Nothing that it links to is fetched.

A general converter would not tell us of struck text, page breaks or doubtful list numbers.
"""

import html
import re
from typing import NamedTuple

from lxml import etree
from msgspec.structs import replace

from finecomb.document import Page, Reading
from finecomb.reading import limits
from finecomb.reading.flow import Flow, inches
from finecomb.reading.numbering import BULLET, spell
from finecomb.reading.plain import decode
from finecomb.reading.symbols import in_font

_BLOCKS = {
    "address", "article", "aside", "blockquote", "caption", "center", "dd", "details", "div", "dl", "dt",
    "fieldset", "figcaption", "figure", "footer", "form", "h1", "h2", "h3", "h4", "h5", "h6", "header", "hr",
    "li", "main", "nav", "ol", "p", "page", "pre", "section", "summary", "table", "text", "ul",
}  # fmt: skip
_UNSEEN = {"script", "style", "title", "template", "desc", "metadata", "xml", "ix:header"}
_TYPED_INPUTS = {"text", "date", "number", "email", "tel", "url"}
_STRUCK = {"del", "s", "strike"}
_LIST_STYLES = {
    "a": "lowerColumn", "lower-alpha": "lowerColumn", "lower-latin": "lowerColumn", "i": "lowerRoman",
    "A": "upperColumn", "upper-alpha": "upperColumn", "upper-latin": "upperColumn", "I": "upperRoman",
    "lower-roman": "lowerRoman", "upper-roman": "upperRoman", "1": "decimal", "decimal": "decimal",
}  # fmt: skip
_LIST_STYLE = re.compile(r"list-style(?:-type)?:([\w-]+)")
_STYLED_LISTS = re.compile(r"counter-increment|\bol\b[^{}<]{0,200}\{[^{}]{0,500}list-style")
_SHEET = re.compile(r"<style\b[^<>]*>((?:[^<]|<!--)*)", re.IGNORECASE)
_CLASS = re.compile(r"\s*+(?:<!--)?\s*\w*\.([\w-]+)\s*")
_FONT = re.compile(r"font(?:-family)?:[^;,]*?\b(?<!ui )(symbol|wingdings(?: 2)?)\b")
_SIDE = re.compile(r"(?<![\w-])(width|height):([^;]*)")
_DISPLAY = re.compile(r"(?<![\w-])display:([\w-]+)")
_WHITE_SPACE = re.compile(r"[ \t\r\n\f]+")
_KEPT_BREAK, _PAGE_MARK = "\ufdd0", "\ufdd1"
"""A line break inside <pre> and a page break, as characters that Unicode keeps for a program's own use."""
_KEPT_WRAP = re.compile(r"(?<=[^\ufdd0])\ufdd0 {0,80}(?=[A-Za-z])")
_PASTED_LENGTH = 13_000
"""A picture of no stated size that takes this many characters of the markup is more than a logo."""
_RARE_REFERENCE = re.compile(r"&(?!(?:nbsp|amp|quot|lt|gt|#160|#8\d{3});)#?\w{1,32};?")
"""The libxml2 in lxml's Windows wheel predates HTML5, and reads `&#147;` as a control character."""
_CHARSET = re.compile(rb"<meta[^<>]*charset=[\"']?([\w-]+)", re.IGNORECASE)
_ENDS = re.compile(r"</(?:html|body)\s*>", re.IGNORECASE)


def read_html(data: bytes) -> Reading:
    limits.check(len(data), limits.MAX_MARKUP, "bytes of markup")
    declared = _CHARSET.search(data, 0, 2_000)
    return html_reading(decode(data, declared[1].decode() if declared else ""))


def html_reading(markup: str, *, in_message: bool = False) -> Reading:
    # A browser shows what follows </html>, and a parser that calls back has no limit on unclosed tags.
    walk = _Walk(
        _struck_classes(markup), sure_numbers=not _STYLED_LISTS.search(markup), in_message=in_message
    )
    if "<S>" in markup and not re.search("</[Ss]>", markup):
        markup = markup.replace("<S>", "")  # EDGAR's mark for a table's first column, not a deletion.
    parser = etree.HTMLParser(target=walk, encoding="utf-8", huge_tree=True, no_network=True)  # type: ignore[arg-type]
    resolved = _RARE_REFERENCE.sub(lambda found: html.escape(html.unescape(found[0])), _ENDS.sub("", markup))
    etree.fromstring(b"<html>" + resolved.encode(errors="replace"), parser)
    # The closing tags are optional, but a whole file does not stop inside a sentence as well.
    cut_short = (
        not in_message
        and "<html" in markup[:2_000].lower()
        and not _ENDS.search(markup)
        and len(markup) > 200
        and not markup.rstrip().endswith((">", "."))
    )
    problem = "The HTML file is cut short, so its end is missing. Ask for a new copy." if cut_short else None
    walk.report_unread()
    reading = walk.flow.reading("html", problem=problem)
    text = reading.pages[0].text
    # An old filing is typed pages inside <pre>.
    typed = 2 * walk.kept > len(text)
    text = text.replace("\n", "\n\n") if typed else _KEPT_WRAP.sub(" ", text)
    # Page breaks show where the furniture is. Their count need not be the printed one, so it is not cited.
    pages = [page.strip("\n") for page in text.replace(_KEPT_BREAK, "\n").split(_PAGE_MARK)]
    return replace(reading, pages=tuple(map(Page, filter(None, pages))), wrapped=typed or reading.wrapped)


def _struck_classes(markup: str) -> set[str]:
    """Google Docs and comparing programs strike text by its class."""
    sheets = _SHEET.findall(markup) if "line-through" in markup else []
    rules = [rule.rpartition("{") for sheet in sheets for rule in sheet.split("}")]
    selectors = [each for names, _, style in rules if "line-through" in style for each in names.split(",")]
    return {match[1] for match in map(_CLASS.fullmatch, selectors) if match}


class _Open(NamedTuple):
    """An element whose end has not come."""

    display: str = "inline"
    hidden: bool = False
    keeps_breaks: bool = False
    ends_page: bool = False
    folded: bool = False
    """Hidden by a style, which a script may undo at a click."""
    font: str = ""


def _display(tag: str, style: str) -> str:
    """Filing agents set bold words in `<div style="display: inline">`, and clauses in tables made of divs."""
    if tag in ("td", "th", "tr"):
        return "table-row" if tag == "tr" else "table-cell"
    if styled := _DISPLAY.search(style):
        return styled[1]
    if "float:" in style or "mso-tab-count" in style:
        return "inline-block"
    return "block" if tag in _BLOCKS else "inline"


class _Walk:
    """Takes the parser's events."""

    def __init__(self, struck_classes: set[str], *, sure_numbers: bool, in_message: bool) -> None:
        self.in_message = in_message
        self.struck_classes = struck_classes
        self.flow = Flow()
        self.sure_numbers = sure_numbers
        """Where a style sheet numbers the lists, the numbers that the tags imply may be wrong."""
        self.open = [_Open()]
        self.lists: list[tuple[str, int]] = []
        self.number = ""
        self.spaced, self.after_digit, self.raised = True, False, False
        self.kept = self.shown = self.folded = self.unsized = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        style = attributes.get("style", "").lower().replace(" ", "")
        struck = tag in _STRUCK or "line-through" in style
        struck |= not self.struck_classes.isdisjoint(attributes.get("class", "").split())
        self.flow.redline |= struck or tag == "ins"
        outer, display = self.open[-1], _display(tag, style)
        unchosen = tag == "option" and "selected" not in attributes
        unseen = struck or unchosen or tag in _UNSEEN or (outer.hidden and not outer.folded)
        folded = not unseen and (outer.folded or "hidden" in attributes or "display:none" in style)
        hidden = unseen or folded
        ends_page = "break-after:always" in style or "break-after:page" in style
        font = outer.font
        if "face" in attributes or "font-family" in style or "font:" in style:
            named = _FONT.search(attributes.get("style", "").lower())
            font = named[1] if named else attributes.get("face", "")
        self.open.append(_Open(display, hidden, outer.keeps_breaks or tag == "pre", ends_page, folded, font))
        if hidden:
            return
        if "break-before:always" in style or "break-before:page" in style or tag == "page":
            self.end_page()
        if not display.startswith("inline"):
            self.end_paragraph()
        if display == "table-row":
            self.flow.start_row()
        elif tag == "br":
            self.flow.add("\n")
            self.spaced = True
        elif tag == "sup":
            self.raised = True
        elif tag in ("ol", "ul"):
            self.start_list(tag, attributes, style)
        elif tag == "li" and self.lists:
            self.start_item(attributes, style)
        elif tag == "input" and attributes.get("type", "text").lower() in _TYPED_INPUTS:
            self.data(attributes.get("value", ""))
        elif tag == "input" and attributes.get("type", "").lower() in ("checkbox", "radio"):
            self.data("☒" if "checked" in attributes else "☐")
        elif tag == "img":
            self.picture(attributes | dict(_SIDE.findall(style)))
        elif tag in ("iframe", "frame", "embed", "object"):
            self.flow.unread("embedded file")

    def picture(self, attributes: dict[str, str]) -> None:
        source = attributes.get("src", "")
        if self.in_message and not source.startswith("data:"):
            return  # It is an attachment, with a record of its own, or was never part of the message.
        width, height = inches(attributes.get("width", "")), inches(attributes.get("height", ""))
        if width and height:
            self.flow.picture(width, height)
        elif len(source) > _PASTED_LENGTH:
            self.flow.unread("large picture")
        else:
            self.unsized += not self.in_message

    def report_unread(self) -> None:
        if self.unsized and self.shown < 300 * self.unsized and self.shown:
            for _ in range(self.unsized):  # A filing may be a title, and then pictures of its pages.
                self.flow.unread("picture")
        if self.folded > max(self.shown / 2, 1_000):
            self.flow.unread("hidden part")
        else:
            self.flow.hidden = self.folded

    def end(self, tag: str) -> None:
        display, hidden, _, ends_page, *_ = self.open.pop() if len(self.open) > 1 else self.open[0]
        if hidden:
            return
        if not display.startswith("inline"):
            self.end_paragraph()
        if display == "table-cell":
            self.flow.end_cell()
        elif display == "table-row":
            self.flow.end_row()
        elif display.startswith("inline-"):
            self.data(" ")
        if tag in ("ol", "ul"):
            del self.lists[-1:]
        if ends_page:
            self.end_page()

    def end_page(self) -> None:
        self.end_paragraph()
        self.flow.add(_PAGE_MARK)
        self.flow.end_paragraph()

    def data(self, text: str) -> None:
        if self.open[-1].hidden:
            self.folded += len(text.strip()) * self.open[-1].folded
            return
        if self.open[-1].keeps_breaks:
            self.kept += len(text)
            text = text.replace("\r\n", "\n").replace("\n", _KEPT_BREAK)
        else:
            text = _WHITE_SPACE.sub(" ", text)
            text = text.lstrip(" ") if self.spaced else text
        if text:
            if self.raised and self.after_digit and text[0].isdigit():
                text = " " + text  # A footnote's mark must not lengthen an amount.
            self.spaced, self.after_digit, self.raised = text.endswith(" "), text[-1].isdigit(), False
            self.shown += len(text)
            self.flow.add(in_font(self.open[-1].font, text))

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
