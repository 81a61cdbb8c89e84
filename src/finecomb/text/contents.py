"""Tables of contents: a run of headings with no text, which come again later."""

import re
from collections.abc import Iterator, Sequence

from finecomb.document import Span
from finecomb.text.markers import markers_at
from finecomb.text.scanning import narrow_lower

_FRONT = 12_000
_REACH = 600_000
_MOST_TRIES = 30
_SAMPLE = 12
_LONGEST_ENTRY = 120

_TITLE = re.compile(r"(?i:table\s+of\s+contents)|(?:^|\n)\s*(?:CONTENTS|Contents|INDEX|Index)\b")
_PROSE = re.compile(
    r"\b(?:shall|SHALL|will|must|MUST|may not|MAY NOT"
    r"|(?i:hereby|agrees|means|whereas|is made|entered into))\b"
    r"|[$£€] ?\d|(?: [a-z]+,?){9}|(?: [a-z]+,?){3} \w+[.;:]$"
)
_PAGED = re.compile(r"(?:\.\s?\.|[A-Za-z).]\s)\s*(?:\d{1,3}|[ivx]{1,4})$")
_WORDS = re.compile(r"[A-Za-z]{3,}(?: [A-Za-z]+)*")


def find_contents(text: str, sentences: Sequence[Span]) -> list[range]:
    """The sentences of each table of contents."""
    tables: list[range] = []
    for tries, (first, titled) in enumerate(_possible_starts(text, sentences)):
        if tries >= _MOST_TRIES:
            break
        if not tables or first >= tables[-1].stop:
            table = _table_at(text, sentences, first, titled=titled)
            tables += [table] if table else []
    return tables


def _possible_starts(text: str, sentences: Sequence[Span]) -> Iterator[tuple[int, bool]]:
    """Each title, and near the front, where a table may have none, each first number that has a page."""
    later_titles = text.find("ONTENTS", _FRONT) >= 0 or text.find("f Contents", _FRONT) >= 0
    for index, (start, end) in enumerate(sentences):
        if start > _FRONT and not later_titles:
            return
        words = text[start : min(end, start + 100)]
        if ("ONTENTS" in words or "ontents" in words or words[:5].lower() == "index") and _TITLE.search(
            words
        ):
            yield index, True
        elif start < _FRONT and words.startswith(("1", "I.", "Article", "ARTICLE", "Section", "SECTION")):
            run = [text[one:two] for one, two in sentences[index : index + 8]]
            if sum(bool(_PAGED.search(entry[-20:])) for entry in run) >= 3:
                yield index, False


def _table_at(text: str, sentences: Sequence[Span], first: int, *, titled: bool) -> range | None:
    entries: list[tuple[int, list[str], bool]] = []
    first_number = ""
    index = first
    for index in range(first, len(sentences)):
        start, end = sentences[index]
        markers, words = markers_at(text, start, end)
        entry = " ".join(text[words:end].split())
        paged = bool(_PAGED.search(entry[-20:])) or entry.endswith("....")
        number = markers[0].label if markers else ""
        if _PROSE.search(entry) and not (
            paged and (".." in entry or (number and len(entry) < _LONGEST_ENTRY))
        ):
            break
        if number and number == first_number and not paged:
            break
        first_number = first_number or number
        if (number or paged) and (found := _WORDS.findall(entry)):
            entries.append((index, found, paged))
    # A heading just before the text is the text's own.
    while entries and not entries[-1][2] and entries[-1][0] == index - 1 and _heads(text, sentences[index]):
        index = entries.pop()[0]
    if not entries:
        return None
    stop = sentences[entries[-1][0]].end
    headings = [heading for _, found, _ in entries for heading in found]
    if len(headings) < (3 if titled else 5):
        return None
    rest = " ".join(narrow_lower(text[stop : stop + _REACH]).split())
    sample = headings[:: len(headings) // _SAMPLE + 1]
    again = sum(heading[:24].lower() in rest for heading in sample)
    return range(first, entries[-1][0] + 1) if again >= len(sample) * (0.4 if titled else 0.7) else None


def _heads(text: str, following: Span) -> bool:
    """Whether the sentence after an entry could be in that entry's section."""
    markers, _ = markers_at(text, *following)
    return bool(_PROSE.search(text, *following)) and (not markers or markers[0].kind != "article")
