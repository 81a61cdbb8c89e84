"""The large divisions of a document: its body and attachments, and their articles.

An opening that does not fit the count around it is left out, or turned into a doubt, which cites nothing.
"""

import re
from itertools import pairwise

from finecomb.text.markers import ordinals
from finecomb.text.numbering import path_of, skipped
from finecomb.text.openings import Opening

_FILING_LABEL = re.compile(r"Exhibit (?:10|99)\b[.(]|Exhibit 10$")
_FRONT_LINE = 100
_FRONT = 400
_ENTRY = 40


def split_parts(openings: list[Opening]) -> list[list[Opening]]:
    """The body, then each attachment, which starts with its own opening."""
    parts: list[list[Opening]] = [[]]
    filing_labels = set()
    last_starts = {opening.label: opening.start for opening in openings if opening.kind == "attachment"}
    numbered = False
    last_number = ""
    next_numbers = _next_numbers(openings)
    for index, opening in enumerate(openings):
        if opening.kind != "attachment":
            numbered = numbered or opening.kind in ("decimal", "article")
            if opening.kind == "decimal" and not opening.weak:
                last_number = opening.label
            parts[-1].append(opening)
            continue
        if not numbered and _FRONT_LINE < opening.start < last_starts[opening.label] / 8:
            continue  # Named near the front and again far later, so this is its entry in an index.
        if (opening.start < _FRONT and not numbered) or _FILING_LABEL.match(opening.label):
            filing_labels.add(opening.label)
        listed = _is_listed(openings, index)
        if len(parts) == 1:
            early = not numbered or opening.start < openings[-1].start / 8
            inside = (listed and early) or _carries_on(last_number, next_numbers[index])
        else:
            inside = parts[-1][0].label == opening.label
        if not inside and opening.label not in filing_labels:
            opening.label = "" if listed else opening.label
            parts.append([opening])
    return parts


def _next_numbers(openings: list[Opening]) -> list[str]:
    labels = []
    label = ""
    for opening in reversed(openings):
        if opening.kind == "decimal" and not opening.weak:
            label = opening.label
        labels.append(label)
    return labels[::-1]


def _carries_on(before: str, after: str) -> bool:
    """Whether the body's numbers run on past a line that names an attachment."""
    return bool(before and after) and skipped(path_of(before), path_of(after)) in (0, 1)


def _is_listed(openings: list[Opening], index: int) -> bool:
    """Whether an attachment is only an entry in a list of them."""
    near = [opening for opening in openings[max(index - 2, 0) : index + 3] if opening.kind == "attachment"]
    here = openings[index]
    return any(
        two.start - one.end < _ENTRY and one.label < two.label and one.label[:5] == two.label[:5]
        for one, two in pairwise(near)
        if here is one or (here is two and one.heading and one.label[:-1] == two.label[:-1])
    ) or any(here is two and not one.label and two.start - one.end < 5 for one, two in pairwise(near))


def split_articles(part: list[Opening]) -> list[list[Opening]]:
    """What comes before a part's first article, then each article, which starts with its own opening."""
    _promote_romans(part)
    _promote_letters(part)
    articles: list[list[Opening]] = [[]]
    word, last = "", 0
    for opening in part:
        if opening.kind == "article":
            name = opening.label.rpartition(" ")[0]
            values = ordinals(opening.label).values()
            value = min((value for value in values if value > last), default=0)
            if not word and (opening.heading or min(values, default=9) <= 3):
                word, last = name or ".", value - 1
            if (name or ".") != word:
                opening.kind = "heading" if opening.heading and articles[-1] else "doubt"
            elif 0 < value <= last + 3:
                last = value
                articles.append([])
            else:
                opening.kind = "doubt"
        articles[-1].append(opening)
    for article in articles[1:]:
        _demote_numbers(article)
    return articles


def _demote_numbers(article: list[Opening]) -> None:
    """`1.` and `2.` are a list inside `A.`, where an article is divided by letters first."""
    first = next((opening for opening in article if opening.kind in ("item", "decimal")), None)
    if first and first.label == "A.":
        for opening in article:
            if opening.kind == "decimal" and opening.label.isdigit() and not opening.weak:
                opening.kind, opening.label = "item", f"{opening.label}."


def _promote_letters(part: list[Opening]) -> None:
    """`A.`, `B.` and so on are articles where they come first and the numbers start again under one."""
    counted = [
        opening
        for opening in part
        if opening.kind in ("decimal", "article") or (opening.heading and "A." in _styles(opening))
    ]
    labels = [opening.label for opening in counted]
    restarts = sum(one.kind == "item" and two.label == "1" for one, two in pairwise(counted))
    if labels[:1] == ["A."] and restarts > 1 and all(opening.kind != "article" for opening in counted):
        _promote([opening for opening in counted if opening.kind == "item"], "A.")


def _styles(opening: Opening) -> dict[str, int]:
    return ordinals(opening.label) if opening.kind == "item" else {}


def _promote_romans(part: list[Opening]) -> None:
    """`I.`, `II.` and so on are articles where they come before any other number."""
    romans = [opening for opening in part if "I." in _styles(opening)]
    first = next(
        (opening for opening in part if opening.kind in ("decimal", "article") and not opening.weak), None
    )
    if not {"I.", "II."} <= {opening.label for opening in romans} or (
        first and first.start < romans[0].start
    ):
        return
    _promote(romans, "I.")


def _promote(items: list[Opening], style: str) -> None:
    last = 0
    for opening in items:
        value = ordinals(opening.label)[style]
        if value == last + 1 or (value > last and len(opening.label) > 2):
            opening.kind, opening.label, last = "article", opening.label.rstrip("."), value
