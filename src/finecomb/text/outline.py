"""The tree of sections, while it is being built."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field

from finecomb.text.markers import ordinals
from finecomb.text.numbering import Path
from finecomb.text.openings import Opening

ATTACHMENT, ARTICLE, DECIMAL, ITEM, HEADING = range(5)
LOOKAHEAD = 30

_PARAGRAPH_END = re.compile(r"\.[\"”’)]*\s+\Z")
_LABEL = re.compile(r"\((?<=\s\()\w{1,7}\)|(?<=\s)\w{1,5}[.)](?=\s)")
_BRACKETED = re.compile(r"\((?<=\s\()\w{1,7}\)")


@dataclass(slots=True)
class Node:
    """A section whose end and number may still change."""

    rank: int
    opening: Opening
    number: str
    path: Path = ()
    style: str = ""
    end: int = 0
    depth: int = 0
    children: list["Node"] = field(default_factory=list)


@dataclass(slots=True)
class Outline:
    """The sections so far, and the chain of those that are still open."""

    text: str
    paragraphs: Sequence[int]
    nodes: list[Node] = field(default_factory=list)
    chain: list[Node] = field(default_factory=list)

    def open(self, node: Node) -> None:
        """Start a section inside the innermost open one."""
        node.depth = len(self.chain)
        if self.chain:
            self.chain[-1].children.append(node)
        self.chain.append(node)
        self.nodes.append(node)

    def opened(self, rank: int) -> list[Node]:
        """The open sections of a rank, innermost first."""
        return [node for node in reversed(self.chain) if node.rank == rank]

    def close(self, rank: int, offset: int) -> None:
        """End the open sections of this rank and below."""
        while self.chain and self.chain[-1].rank >= rank:
            self.pop(offset)

    def close_item(self, item: Node, offset: int, *, last: bool) -> None:
        """End an open item and all that it holds."""
        while self.chain[-1] is not item:
            self.pop(offset)
        self.pop(offset, last=last)

    def pop(self, offset: int, *, last: bool = True) -> None:
        """End the innermost section. What follows the last item of a list goes back to its parent."""
        node = self.chain.pop()
        node.end = offset
        if node.rank == ITEM and last:
            node.end = node.children[-1].end if node.children else self._item_end(node.opening, offset)
            unseen = self._unseen_item(node)
            if node.children and unseen < node.end:
                uncite([node])
            else:
                node.end = unseen

    def _item_end(self, opening: Opening, limit: int) -> int:
        if opening.heading:
            return limit
        if opening.running and self.text[opening.end - 1] == ".":
            return min(opening.end, limit)
        return self.paragraph_end(opening.end, limit, closed=not opening.running)

    def paragraph_end(self, offset: int, limit: int, *, closed: bool = True) -> int:
        """Where the next paragraph starts, after a full stop if `closed`."""
        index = bisect_right(self.paragraphs, offset)
        for start in self.paragraphs[index : index + LOOKAHEAD]:
            if not closed or _PARAGRAPH_END.search(self.text, max(start - 200, 0), start):
                return min(start, limit)
        return limit

    def _unseen_item(self, node: Node) -> int:
        """Where the next item stands in the middle of a line, or else this item's end."""
        pattern = _BRACKETED if node.style.startswith("(") else _LABEL
        for found in pattern.finditer(self.text, node.opening.start + 1, node.end):
            if ordinals(found[0]).get(node.style) == node.path[0] + 1:
                return found.start()
        return node.end


def uncite(nodes: list[Node]) -> None:
    """Take the citations from these items and all that they hold."""
    for node in nodes:
        if node.number and node.rank == ITEM:
            node.number = ""
            uncite(node.children)
