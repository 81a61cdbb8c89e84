"""What is highlighted in a document, and in which colour."""

from collections.abc import Mapping
from typing import NamedTuple

from finecomb.deal import is_checked
from finecomb.deal.rows import shown_passages
from finecomb.record import Record

COLOURS = {"Checked": "9BDDA8", "Unchecked": "B5D3F7", "Possible": "FFE66B"}
"""Where highlights overlap, the first of these shows."""


class Mark(NamedTuple):
    start: int
    end: int
    standing: str
    titles: tuple[str, ...]

    @property
    def label(self) -> str:
        return f"{'; '.join(self.titles)} ({self.standing.lower()})"


def find_marks(record: Record, titles: Mapping[str, str]) -> list[Mark]:
    """The passages of these topics in reading order. Topics that share a span share a mark."""
    spans: dict[tuple[int, int, str], list[str]] = {}
    for topic, title in titles.items():
        for passage in shown_passages(record, topic):
            standing = "Possible" if record.states.get(topic) == "possible" else "Unchecked"
            key = passage.start, passage.end, "Checked" if is_checked(passage) else standing
            spans.setdefault(key, []).append(title)
    return [Mark(*key, tuple(names)) for key, names in sorted(spans.items())]
