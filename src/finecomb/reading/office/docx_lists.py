"""Which automatic number a DOCX paragraph has."""

from collections.abc import Iterator

from finecomb.reading.numbering import DEPTHS, Counters, Level, ListUse
from finecomb.reading.office.package import Element


def attribute(element: Element | None, name: str = "val") -> str | None:
    """An attribute in the element's own namespace, of which Word has a strict and a usual one."""
    return None if element is None else element.get(f"{element.tag.partition('}')[0]}}}{name}")


def value(element: Element | None, path: str) -> str | None:
    return None if element is None else attribute(element.find("{*}" + path.replace("/", "/{*}")))


def is_on(element: Element | None) -> bool:
    return element is not None and attribute(element) not in ("0", "false", "off")


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = {attribute(style, "styleId"): style for style in _children(root, "style")}

    def lineage(self, name: str | None) -> Iterator[tuple[str, Element]]:
        """A style, then those that it is based on."""
        seen = set()
        while name and name in self._styles and name not in seen:
            seen.add(name)
            yield name, self._styles[name]
            name = value(self._styles[name], "basedOn")

    def of_runs(self, name: str | None) -> list[Element]:
        return [format for _, style in self.lineage(name) for format in style.iterchildren("{*}rPr")]


class Lists:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles, self.counters = styles, Counters()
        self.uses: dict[str | None, ListUse] = {}
        self._depths: dict[tuple[str | None, str | None], str] = {}
        lists = {attribute(each, "abstractNumId"): each for each in _children(root, "abstractNum")}
        by_style = {value(each, "styleLink"): key for key, each in lists.items()}
        for use in _children(root, "num"):
            key = value(use, "abstractNumId")
            if linked := value(lists.get(key), "numStyleLink"):
                key = by_style.get(linked, key)
            self._add(attribute(use, "numId"), key, lists.get(key), use)

    def number(self, properties: Element | None) -> str:
        if properties is None:
            return ""
        use, depth = value(properties, "numPr/numId"), value(properties, "numPr/ilvl")
        lineage = list(self._styles.lineage(value(properties, "pStyle")))
        for _, style in lineage:
            use = use or value(style, "pPr/numPr/numId")
        if use == "0" or use not in self.uses:
            return ""
        for name, style in lineage:
            depth = depth or value(style, "pPr/numPr/ilvl") or self._depths.get((use, name))
        return self.counters.advance_word(use, self.uses[use], int(depth or 0))

    def _add(self, name: str | None, key: str | None, shared: Element | None, use: Element) -> None:
        levels, starts = {}, {}
        for level in [*_children(shared, "lvl"), *use.iterfind("{*}lvlOverride/{*}lvl")]:
            depth = int(attribute(level, "ilvl") or 0)
            levels[depth] = _level(level)
            self._depths[name, value(level, "pStyle")] = str(depth)
        for change in _children(use, "lvlOverride"):
            depth = int(attribute(change, "ilvl") or 0)
            if (start := value(change, "startOverride")) and depth in levels:
                starts[depth] = int(start)
                levels[depth] = levels[depth]._replace(start=int(start))
        self.uses[name] = ListUse(key, levels, starts, value(shared, "name") or "")


def _level(level: Element) -> Level:
    # Word 2010's own styles come wrapped, with a plain one last for older programs.
    styles = [attribute(style) for style in level.iter("{*}numFmt")]
    return Level(
        template="" if is_on(level.find("{*}rPr/{*}vanish")) else value(level, "lvlText") or "",
        style=(styles[-1] if styles else None) or "decimal",
        start=int(value(level, "start") or 0),
        legal=is_on(level.find("{*}isLgl")),
        restart=int(value(level, "lvlRestart") or DEPTHS),
    )


def _children(element: Element | None, name: str) -> list[Element]:
    return [] if element is None else element.findall("{*}" + name)
