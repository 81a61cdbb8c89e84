"""One field of one document, as a state and a few words. No two states look or read alike."""

from typing import Literal, NamedTuple

from finecomb.analysis.prose import capital
from finecomb.deal import Row
from finecomb.export.chart import in_words
from finecomb.field import Field

State = Literal["found", "possible", "checked", "absent", "not-found", "unreadable", "skipped"]

STATES: dict[State, str] = {
    "found": "Found",
    "possible": "Possible",
    "checked": "Checked",
    "absent": "Checked: absent",
    "not-found": "Not found",
    "unreadable": "Unreadable",
    "skipped": "Not looked for",
}
"""In the order in which a column sorts."""


class Cell(NamedTuple):
    state: State
    values: tuple[str, ...] = ()
    """A question's choices or a fact's values, as they are stored."""
    stale: bool = False

    def text(self, field: Field) -> str:
        return "; ".join(worded(value, field) for value in self.values) or STATES[self.state]


def key_of(field: Field) -> str:
    """The name of a field's cell in a row, and of its column in an address."""
    return f"{field.type}:{field.id}"


def worded(value: str, field: Field) -> str:
    if field.type == "question":
        return capital(value.replace("-", " "))
    return in_words(value, field)


def kind_in_words(kind: str | None) -> str:
    return "NDA" if kind == "nda" else capital(kind or "")


def cell_of(row: Row, field: Field) -> Cell:
    key = key_of(field)
    if field.type == "topic":
        found = row.states.get(field.id)
        if key in row.verified:
            return Cell("checked" if found == "found" else "absent")
        return Cell(found or _nothing(row, looked=False), (), key in row.stale)
    values = (row.answers if field.type == "question" else row.facts).get(field.id)
    state: State = "found"
    if key in row.verified:
        state = "checked" if values else "absent"
    elif key in row.unsure and row.status in ("read", "partial"):
        state = "possible"
    elif not values or _is_silence(row, field, values):
        state = _nothing(row, looked=values is not None)
    # What silence would mean is no answer where the text was not all read.
    return Cell(state, () if state == "unreadable" else values or (), key in row.stale)


def _nothing(row: Row, *, looked: bool) -> State:
    if row.status in ("unreadable", "not-reviewed") or (looked and not row.read_in_full):
        return "unreadable"
    return "not-found" if looked else "skipped"


def _is_silence(row: Row, field: Field, choices: tuple[str, ...]) -> bool:
    return choices == (field.silent,) and all(row.states.get(topic) != "found" for topic in field.evidence)
