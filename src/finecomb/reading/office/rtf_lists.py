"""RTF's tables of lists."""

from finecomb.reading.numbering import STYLE_CODES, Counters, Level, ListUse, binary_template


class Lists:
    """Built word by word from `\\listtable` and `\\listoverridetable`."""

    def __init__(self) -> None:
        self.counters = Counters()
        self._lists: dict[int, dict[int, Level]] = {}
        self.uses: dict[int, ListUse] = {}
        self._names: dict[int, str] = {}
        self._levels: dict[int, Level] = {}
        self._starts: dict[int, int] = {}
        self._key, self._depth, self.name = 0, -1, ""
        self._in_use = self._restarts = False

    def number(self, use: int, depth: int) -> str:
        return self.counters.advance_word(use, self.uses[use], depth) if use in self.uses else ""

    def word(self, word: str, number: int) -> None:
        match word:
            case "list" | "listoverride":
                self._levels, self._starts, self._depth, self.name = {}, {}, -1, ""
                self._in_use, self._restarts = word == "listoverride", False
            case "lfolevel":
                self._depth += 1
                self._restarts = False
            case "listlevel":
                self._depth += not self._in_use
                self._levels[self._depth] = Level()
            case "listid" if self._in_use:
                self._key, self._levels = number, dict(self._lists.get(number, {}))
            case "listid":
                self._lists[number], self._names[number] = self._levels, self.name
            case "ls":
                self.uses[number] = ListUse(
                    self._key, self._levels, self._starts, self._names.get(self._key, "")
                )
            case "listoverridestartat":
                self._restarts = True
            case _ if self._depth in self._levels:
                self._levels[self._depth] = self._changed(self._levels[self._depth], word, number)

    def template(self, text: str) -> None:
        """The first character gives the length."""
        if text and self._depth in self._levels:
            template = binary_template(text[1 : 1 + ord(text[0])])
            self._levels[self._depth] = self._levels[self._depth]._replace(template=template)

    def _changed(self, level: Level, word: str, number: int) -> Level:
        match word:
            case "levelnfc" | "levelnfcn":
                return level._replace(style=STYLE_CODES.get(number, "unknown"))
            case "levelstartat":
                if self._restarts:
                    self._starts[self._depth] = number
                return level._replace(start=number)
            case "levellegal":
                return level._replace(legal=bool(number))
            case "levelnorestart" if number:
                return level._replace(restart=0)
        return level
