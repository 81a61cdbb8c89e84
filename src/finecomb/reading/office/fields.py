"""Word's fields. Each has a code, and most have a stored result; the rest are worked out here."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from finecomb.reading.flow import Flow
from finecomb.reading.numbering import Counters, Level, ListUse
from finecomb.reading.symbols import symbol

TICK_BOX, MENU, UNSET = 1, 2, 25
"""DOC's and RTF's codes for two kinds of form field, and for one that nobody has filled."""

_SYMBOL = re.compile(r'SYMBOL +(\d{1,5})\b(?:.*\\f *"([^"]*)")?', re.IGNORECASE)
_BUTTON = re.compile(r"MACROBUTTON +\S+ +(.*)", re.IGNORECASE)
_LIST_NUMBER = re.compile(r'LISTNUM *"?([^"\\]*)', re.IGNORECASE)
_SWITCH = re.compile(r"\\([ls]) *(\d{1,4})")
_STYLES = {"1": "decimal", "a": "lowerLetter", "i": "lowerRoman", "A": "upperLetter", "I": "upperRoman"}
_BUILT_IN = {
    name: {
        depth: Level(re.sub(r"\w", f"%{depth + 1}", first), _STYLES[first.strip("().")])
        for depth, first in enumerate(firsts.split())
    }
    for name, firsts in [
        ("numberdefault", "1) a) i) (1) (a) (i) 1. a. i."),
        ("outlinedefault", "I. A. 1. a) (1) (a) (i) (a) (i)"),
    ]
}
_BUILT_IN["legaldefault"] = {
    depth: Level("".join(f"%{at + 1}." for at in range(depth + 1))) for depth in range(9)
}


def form_value(kind: int, chosen: int, default: int, choices: Sequence[str]) -> str:
    """What a tick box or a menu shows. A text field's value is its result."""
    chosen = default if chosen == UNSET else chosen
    if kind == TICK_BOX:
        return "☒" if chosen else "☐"
    return "".join(choices[chosen : chosen + 1])


@dataclass
class _Field:
    code: list[str] = field(default_factory=list)
    in_code: bool = True
    has_result: bool = False


class Fields:
    """The fields that are open at a point of one story. All its text goes through `add`."""

    def __init__(self, counters: Counters, uses: Mapping[Any, ListUse]) -> None:
        self._counters, self._uses = counters, uses
        self._open: list[_Field] = []

    @property
    def in_code(self) -> bool:
        return any(each.in_code for each in self._open)

    def begin(self) -> None:
        self._open.append(_Field())

    def separate(self, *, in_code: bool = False) -> None:
        if self._open:
            self._open[-1].in_code = in_code

    def code(self, text: str) -> None:
        if self._open:
            self._open[-1].code.append(text)

    def add(self, text: str, flow: Flow) -> None:
        for each in reversed(self._open):
            if each.in_code:
                each.code.append(text)
                return
            each.has_result = True
        flow.add(text)

    def end(self, flow: Flow, *, shown: bool = True) -> None:
        if not self._open or (ended := self._open.pop()).has_result or not shown:
            return
        code = "".join(ended.code).strip()
        if match := _SYMBOL.match(code):
            self.add(symbol(match[2] or "", int(match[1])), flow)
        elif match := _BUTTON.match(code):
            self.add(match[1], flow)
        elif match := _LIST_NUMBER.match(code):
            switches = {name: int(number) for name, number in _SWITCH.findall(code)}
            flow.add_number(partial(self._list_number, match[1].strip().lower(), switches))

    def abandon(self) -> None:
        """A field that never ends must not swallow the rest of the document."""
        self._open.clear()

    def _list_number(self, name: str, switches: dict[str, int], follows_number: bool) -> str:
        """A number inside a paragraph. Its list counts it, so leaving it out would shift the rest."""
        last = self._counters.last
        if not name and last:
            key, use, _ = last
        elif named := [(key, use) for key, use in self._uses.items() if name and use.name.lower() == name]:
            key, use = named[0]
        elif (key := name or "numberdefault") in _BUILT_IN:
            use = ListUse(key, _BUILT_IN[key], {})
        else:
            return ""
        depth = last[2] + 1 if last and follows_number and last[1].shared == use.shared else 0
        return self._counters.advance_word(key, use, switches.get("l", depth + 1) - 1, to=switches.get("s"))
