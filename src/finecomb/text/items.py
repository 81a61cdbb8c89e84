"""Lettered lists, `(a)`, `(i)`, `A.`, and how they nest."""

from finecomb.text.markers import ordinals
from finecomb.text.openings import Opening
from finecomb.text.outline import HEADING, ITEM, LOOKAHEAD, Node, Outline, uncite

_DEEPEST = 12
_LONGEST_JUMP = 3


def add_item(outline: Outline, opening: Opening, later: list[Opening]) -> None:
    """Put an item in the list that it carries on or starts. One that fits none cites nothing."""
    values = ordinals(opening.label)
    first = next((style for style, value in values.items() if value == 1), None)
    before = item_before(outline, opening)
    if before and first and _starts_romans(opening, first, later):
        before = None
    if not (before or first):
        before = item_before(outline, opening, jump=_LONGEST_JUMP)
    # A number in running text that a wrap happened to put first on its line.
    if not values or (opening.running and not (before or first)):
        return
    outline.close(HEADING, opening.start)
    if before:
        style, sure = before.style, bool(before.number)
        jumped = values[style] > before.path[0] + 1
        outline.close_item(before, opening.start, last=jumped)
        if jumped and before.end == opening.start:
            uncite([before])
    elif first and len(outline.chain) < _DEEPEST:
        style, sure = first, _start_list(outline, opening, first)
    else:
        style, sure = min(values, key=values.__getitem__), False
        _doubt_list(outline, opening, values)
    parent = outline.chain[-1].number if outline.chain and sure else ""
    number = f"{parent}({opening.label.strip('().')})" if parent else ""
    outline.open(Node(ITEM, opening, number, (values[style],), style))


def item_before(outline: Outline, opening: Opening, *, jump: int = 1) -> Node | None:
    """The innermost open item that this one comes after, by at most `jump`."""
    values = ordinals(opening.label)
    return next(
        (node for node in outline.opened(ITEM) if 0 < values.get(node.style, 0) - node.path[0] <= jump), None
    )


def _starts_romans(opening: Opening, style: str, later: list[Opening]) -> bool:
    """Whether the `(i)` after an `(h)` is followed by `(ii)` and not by `(j)`."""
    letters = style.replace("i", "a").replace("I", "A")
    for other in later:
        values = ordinals(other.label) if other.kind == "item" else {}
        if not values or other.label == opening.label or values.get(letters) == 10:
            return False
        if values.get(style) == 2:
            return True
    return False


def _start_list(outline: Outline, opening: Opening, style: str) -> bool:
    """Make room for a first item. False where its list is a second one, as under each of many definitions."""
    if twin := next((node for node in outline.opened(ITEM) if node.style == style), None):
        outline.close_item(twin, opening.start, last=True)
    # A list in a finished sentence does not hold the next paragraph's.
    while outline.chain and _is_finished(outline, outline.chain[-1], opening):
        outline.pop(opening.start)
    siblings = outline.chain[-1].children[-LOOKAHEAD:] if outline.chain else []
    earlier = [node for node in siblings if node.style == style]
    uncite(earlier)
    return not earlier


def _is_finished(outline: Outline, node: Node, opening: Opening) -> bool:
    end = node.opening.end
    return node.rank == ITEM and node.opening.running and outline.text[end - 1] == "." and end < opening.start


def _doubt_list(outline: Outline, opening: Opening, values: dict[str, int]) -> None:
    """An item out of order: the ones before it were not seen, so what is open may be misnumbered."""
    if twin := next((node for node in outline.opened(ITEM) if node.style in values), None):
        outline.close_item(twin, opening.start, last=True)
        uncite([twin])
    else:
        outline.close(ITEM, opening.start)
        uncite(outline.chain[-1].children[-LOOKAHEAD:] if outline.chain else [])
