"""RTF. The libraries that we measured keep deleted text or lose numbers."""

import codecs
import re
from collections import Counter
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field

from finecomb.document import Reading
from finecomb.reading import limits
from finecomb.reading.flow import Flow
from finecomb.reading.numbering import BULLET
from finecomb.reading.office.fields import UNSET, Fields, form_value
from finecomb.reading.office.rtf_lists import Lists
from finecomb.reading.office.rtf_tokens import tokens, unescape
from finecomb.reading.symbols import in_font

_CHARACTERS = {
    "tab": "\t", "line": "\n", "page": "\n", "column": "\n", "emdash": "—", "endash": "–", "emspace": " ",
    "enspace": " ", "qmspace": " ", "bullet": BULLET, "lquote": "‘", "rquote": "’", "ldblquote": "“",
    "rdblquote": "”", "\\~": "\xa0", "\\_": "-", "\\\\": "\\", "\\{": "{", "\\}": "}",
}  # fmt: skip
_MODES = {
    **dict.fromkeys(["colortbl", "stylesheet", "info", "objdata", "annotation"], "skip"),
    **dict.fromkeys(["levelnumbers", "pn"], "skip"),
    **dict.fromkeys(["shprslt", "nonshppict", "nonesttables", "xe", "tc"], "skip"),
    **dict.fromkeys(["listtable", "listoverridetable"], "lists"),
    **dict.fromkeys(["listtext", "pntext"], "number"),
    **dict.fromkeys(["header", "headerl", "headerr", "headerf"], "Header"),
    **dict.fromkeys(["footer", "footerl", "footerr", "footerf"], "Footer"),
    **dict.fromkeys(["shptxt", "dptxbxtext"], "box"),
    "fonttbl": "fonts", "leveltext": "template", "footnote": "Footnote", "pict": "picture",
    "field": "field", "fldinst": "code", "formfield": "form", "ffl": "choice", "listname": "name",
    "sn": "property", "sv": "shape",
}  # fmt: skip
_OPEN = {"shpinst", "do", "shppict", "nesttableprops"}
"""Optional groups that hold text. Any other that is marked optional is skipped, as the format asks."""
_TEXTLESS = ("picture", "lists", "form", "shape")
_CODE_PAGES = {77: 10000, 128: 932, 129: 949, 134: 936, 136: 950, 161: 1253, 162: 1254, 177: 1255, 178: 1256}
_CODE_PAGES |= {0: 1252, 186: 1257, 204: 1251, 222: 874, 238: 1250}
_SYMBOL_BULLET = re.compile("[·§Øüo\uf000-\uf8ff]")


@dataclass
class _Group:
    flow: Flow
    mode: str = "text"
    opened: bool = False
    """This group began its mode, so its end ends it."""
    gathered: list[str] = field(default_factory=list)
    marks: frozenset[str] = frozenset()
    font: int = 0
    fallback: int = 1
    use: int = 0
    depth: int = 0
    in_table: bool = False


def read_rtf(data: bytes) -> Reading:
    walk = _Walk(data)
    # A brace too many, or two files joined, leaves text after the group that should hold it all.
    for word, number, text in tokens(
        data[: data.rfind(b"}") + 1] if data.count(b"{") <= data.count(b"}") else data
    ):
        walk.token(word, number, text)
    cut_short = "The RTF file is cut short, so its end is missing. Ask for a new copy."
    return walk.flow.reading("rtf", problem=cut_short if walk.outer else None)


class _Walk:
    def __init__(self, data: bytes) -> None:
        self.flow, self.lists = Flow(), Lists()
        self.group = _Group(self.flow)
        self.outer: list[_Group] = []
        self.code_page, self.default_font, self.fonts = 1252, 0, dict[int, int]()
        self.font_names: dict[int, str] = {}
        self.notes: Counter[str] = Counter()
        self.fields = Fields(self.lists.counters, self.lists.uses)
        self.settings: dict[str, int] = {}
        """Of the picture or the form field that is being given."""
        self.choices: list[str] = []
        self.edges: dict[str, int] = {}
        self.property = ""
        """The edges of the latest shape, and the name of its latest property."""
        self.optional, self.to_skip, self.surrogate = False, 0, ""
        self.printed: dict[Flow, str] = {}
        self.cut = False
        # The printed numbers count deleted paragraphs, and LibreOffice does not mark their ends as deleted.
        self.recount = b"\\deleted" in data
        self.loose_ends = b"generator LibreOffice" in data

    def token(self, word: str, number: int | None, text: bytes) -> None:
        optional, self.optional = self.optional, word == "\\*"
        if word == "{":
            limits.check(len(self.outer), 1_000, "nested groups")
            self.outer.append(self.group)
            self.group, self.to_skip = copy(self.group), 0
            self.group.opened = False
        elif word == "}":
            closed, self.to_skip = self.group, 0
            self.group = self.outer.pop() if self.outer else closed
            if closed.opened:
                self.close(closed)
        elif self.group.mode == "skip" or (text and self.group.mode in _TEXTLESS):
            pass
        elif text:
            raw = unescape(text)
            raw, self.to_skip = raw[self.to_skip :], max(self.to_skip - len(raw), 0)
            self.add(raw.decode(self.encoding(), errors="replace"))
        elif word in _MODES or (optional and word not in _OPEN):
            self.flow.commented |= word == "annotation"
            self.open(_MODES.get(word, "skip"))
        elif self.to_skip and word in _CHARACTERS:
            self.to_skip -= 1
        else:
            self.to_skip = 0
            self.word(word, number)

    def open(self, mode: str) -> None:
        group = self.group
        if mode == "shape" and self.property == "gtextUNICODE":  # WordArt, and LibreOffice's shapes.
            mode = "box"
        group.mode, group.opened, group.gathered = mode, True, []
        if mode in ("picture", "form"):
            self.settings, self.choices = {}, []
        elif mode == "field":
            self.fields.begin()
            self.fields.separate()
        elif mode == "code":
            self.fields.separate(in_code=True)
        if mode in ("Header", "Footer", "Footnote", "box"):
            group.flow, group.use = Flow(self.flow), 0

    def close(self, group: _Group) -> None:
        match group.mode:
            case "code":
                self.fields.separate()
            case "field":
                self.fields.end(group.flow, shown=group.marks <= {"revised"})
            case "choice":
                self.choices.append("".join(group.gathered))
            case "form" if group.marks <= {"revised"}:
                chosen, default = self.settings.get("ffres", UNSET), self.settings.get("ffdefres", 0)
                group.flow.add(form_value(self.settings.get("fftype", 0), chosen, default, self.choices))
            case "name":
                self.lists.name = "".join(group.gathered).strip("; ")
            case "property":
                self.property = "".join(group.gathered).strip()
            case "template":
                self.lists.template("".join(group.gathered))
            case "number":
                printed = "".join(group.gathered).strip()
                self.printed[group.flow] = BULLET if _SYMBOL_BULLET.fullmatch(printed) else printed
            case "Header" | "Footer":
                self.flow.margin(group.flow, group.mode)
            case "Footnote" | "Endnote" | "box" if "deleted" not in self.group.marks:
                self.notes[group.mode] += 1
                label = "" if group.mode == "box" else f"{group.mode} {self.notes[group.mode]}"
                self.group.flow.aside(group.flow, label)
            case "picture":
                if group.flow is self.flow:  # In a header it is a letterhead.
                    self.flow.picture(
                        self.inches("picwgoal", "picscalex", "shpleft", "shpright"),
                        self.inches("pichgoal", "picscaley", "shptop", "shpbottom"),
                    )

    def inches(self, goal: str, scale: str, start: str, end: str) -> float:
        """One side of a picture. A floating one may have only its shape's."""
        own = self.settings.get(goal, 0) * self.settings.get(scale, 100) / 100
        return (own or self.edges.pop(end, 0) - self.edges.pop(start, 0)) / 1_440

    def word(self, word: str, number: int | None) -> None:
        group, value = self.group, 1 if number is None else number
        match word:
            case _ if group.mode == "lists":
                self.lists.word(word, value)
            case _ if group.mode in ("picture", "form", "shape"):
                self.settings[word] = value
            case _ if word in _CHARACTERS:
                self.add(_CHARACTERS[word])
            case "u":
                self.unicode(chr(value % 65_536))
            case "uc":
                group.fallback = max(value, 0)
            case "f":
                group.font = value
            case "fcharset" if value in _CODE_PAGES:
                self.fonts[group.font] = _CODE_PAGES[value]
            case "deff":
                group.font = self.default_font = value
            case "ansicpg":
                self.code_page = value
            case "par" | "sect" | "cell" | "nestcell" if group.mode != "code":
                self.end_paragraph(word)
            case "row" | "nestrow":
                group.flow.end_row()
            case "pard":
                group.use, group.depth, group.in_table = 0, 0, False
            case "ls":
                group.use = value
            case "ilvl":
                group.depth = value
            case "intbl":
                group.in_table = True
            case "plain":
                group.marks, group.font = frozenset(), self.default_font
            case "deleted" | "mvf" | "strike" | "striked" | "v" | "revised":
                group.marks = group.marks | {word} if value else group.marks - {word}
            case "ftnalt" if group.mode == "Footnote":
                group.mode = "Endnote"
            case "shpleft" | "shptop" | "shpright" | "shpbottom":
                self.edges[word] = value
            case "objemb":
                self.flow.unread("embedded file")

    def unicode(self, character: str) -> None:
        self.to_skip = self.group.fallback
        if "\ud800" <= character < "\udc00":
            self.surrogate = character
        else:
            self.add(
                (self.surrogate + character).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            )
            self.surrogate = ""

    def add(self, text: str) -> None:
        group = self.group
        if not text:
            return
        self.flow.redline |= bool(group.marks - {"v"})
        if group.mode in ("number", "template", "choice", "name", "property"):
            group.gathered.append(text)
        elif group.mode == "fonts":
            self.font_names.setdefault(group.font, text.partition(";")[0].strip())
        elif group.marks <= {"revised"}:
            font = "" if group.mode == "code" else self.font_names.get(group.font, "")
            self.fields.add(in_font(font, text), group.flow)
        else:
            self.cut |= "deleted" in group.marks
            self.flow.hidden += len(text) * (group.marks == {"v"} and not self.fields.in_code)

    def end_paragraph(self, word: str) -> None:
        group, flow = self.group, self.group.flow
        printed, cut, self.cut = self.printed.pop(flow, ""), self.cut, False
        emptied = (word == "sect" or (cut and self.loose_ends)) and not flow.in_paragraph
        if not emptied and not group.marks & {"deleted", "mvf"}:
            counted = self.lists.number(group.use, group.depth)
            number = (counted or printed) if self.recount else (printed or counted)
            flow.end_paragraph("" if "v" in group.marks and not flow.in_paragraph else number)
        if word.endswith("cell"):
            flow.end_cell()
        elif not group.in_table and not flow.in_paragraph:
            flow.start_row()

    def encoding(self) -> str:
        page = self.fonts.get(self.group.font, self.code_page)
        with suppress(LookupError):
            return codecs.lookup("mac-roman" if page == 10000 else f"cp{page}").name
        return "cp1252"
