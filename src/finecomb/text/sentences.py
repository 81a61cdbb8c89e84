"""Legal sentence splitting, with exact offsets.

Punctuation and wording decide wherever they can, and white space only where they cannot, so that a contract
splits alike as a PDF, a Word file and plain text.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from finecomb.document import Span
from finecomb.text.headings import OPENERS, SMALL_WORDS, heading_of, run_in_end
from finecomb.text.markers import CITING, ITEM, MARKER, after_markers
from finecomb.text.scanning import matches, offsets_of

LONG = 600
"""A sentence of more characters is split at its list items."""
MOST_WORDS = 240
"""No sentence has more words, whatever its punctuation."""

# These lead on to a name or a number, so they never end a sentence.
_LEADING = frozenset(
    "mr mrs ms dr messrs prof hon st mt ft e.g i.e eg ie viz cf v vs sec secs art arts para paras sch "  # noqa: SIM905
    "cl ss attn pp approx reg regs treas rev proc pub stat ste tel ext fig vol".split()
)
# These may end one, if the next word opens another.
_TRAILING = frozenset(
    "inc ltd co corp llc llp plc pty pte bros jr sr esq etc al seq no nos jan feb mar apr jun jul aug sep "  # noqa: SIM905
    "sept oct nov dec ave blvd rd dept div govt intl mfg assn cal civ del gen ann bus supp fed".split()
)
_BULLETS = "•·▪●◦■□\uf0b7\uf0a7"
_STOP = re.compile(
    rf"\.[\"”’')\]]*+(?:\s++(?=[^a-z,;:)]|[a-z]{{1,4}}(?:\)|\.\s))|(?<=[a-z]{{3}}\.)(?=(?:{OPENERS})\s))"
)
_OTHER_STOP = re.compile(r"[?!。][\"”’')\]]*+\s*+(?=[^a-z,;:)])")
_OPENER = re.compile(rf"(?:{OPENERS}|WHEREAS|NOW|Whereas|THE|THIS|IN|EACH|NEITHER|EXCEPT)\b(?!\.)|[\"“][A-Z]")
_SUBJECT = re.compile(r"(?:[A-Z][\w-]+\s+){1,2}(?:shall|will|may|must|agrees|hereby)\b")
_INITIALS = re.compile(r"(?:[A-Za-z]{1,2}\.)+[A-Za-z]|[A-Z]")
_LETTERED = re.compile(rf"{CITING.pattern}|(?i:party|class|series|phase|plan|type)")
_DANGLING = frozenset(SMALL_WORDS.split("|")) | {"such", "any", "said", "through", "&", "including", "see"}
_INLINE_NUMBER = re.compile(r"\.(?<=\d\.)(?:\d{1,2}(?:\.\d{1,2}){0,5}+\.?)?\s++(?=[\"“(]?[A-Z])")
_AFTER_COLON = re.compile(r"[:;](?:\s+(?:and|or))?\s++")
_FRAGMENT = 80
_FRONT = 500
_CAPITAL = re.compile(r"\s*(?:[\"“]?[A-Z]|\[)")
_RECITAL = re.compile(r"W(?:HEREAS|hereas)\b")
_FORMULA = re.compile(r"N(?:OW,?\s+THEREFORE|ow,?\s+[Tt]herefore)")
_LEADER = re.compile(r"\.\.\.(?!\.) *+\d{1,3}\s++(?=[A-Z\d(])")
_DEFINITION = re.compile(r"[\"“][A-Z][^\"“”]{0,60}[\"”]\s+(?:means|shall\s+(?:mean|have)|has\s+the)")
_LIST_ITEM = re.compile(
    rf"[:;](?:\s+(?:and/or|and|or),?)?\s++"
    rf"(?={ITEM}|(?:[a-z]|[ivx]+|\d\d?)(?:\)|\.\s)|\d{{1,3}}(?:\.\d{{1,3}}){{1,5}}\.?\s+[a-z]|[-–*§]\s)"
)
_ITEM_AFTER_COMMA = re.compile(rf",(?:\s+(?:and/or|and|or))?\s++(?={ITEM}\s)")
_LAST_RESORTS = [re.compile(r"[;:]\s+"), _ITEM_AFTER_COMMA, re.compile(r",\s+")]
# A run of letters with no space counts as a word for each sixteen.
_THIRD = re.compile(rf"(?:\S{{1,16}}+\s*+){{{MOST_WORDS // 3}}}")
_RUNNING_LINE = re.compile(r"(?:\s++[a-z]++,?){2}(?:\s++[A-Z][\w-]*+){1,4} *\n *\Z")


def split_sentences(text: str, paragraphs: Sequence[int]) -> list[Span]:
    """The sentences of a text, given the starts of its paragraphs. They hold all of it but white space."""
    starts = {0, len(text), *_after_stops(text), *_at_openings(text)}
    unmarked = {start for start in paragraphs if start not in starts and _opens_paragraph(text, start)}
    spans = _with_numbers(text, list(_without_fragments(text, sorted(starts | unmarked), unmarked)))
    sentences = []
    for span in spans:
        sentences += _shortened(text, *span) if span.end - span.start > LONG else [span]
    return sentences


def trimmed(text: str, start: int, end: int) -> Span:
    """A range less the white space at its ends."""
    words = text[start:end].lstrip()
    return Span(end - len(words), end - len(words) + len(words.rstrip()))


def _word_before(text: str, offset: int) -> str:
    words = text[max(offset - 80, 0) : offset].rsplit(None, 1)
    return words[-1] if words else ""


def _after_stops(text: str) -> Iterator[int]:
    for found in _STOP.finditer(text):
        stop, start = found.span()
        word = _word_before(text, stop).lstrip('("“[')
        lower = word.lower()
        if lower in _LEADING or text[start] == "." or word.endswith(".."):
            continue
        if lower in _TRAILING or (len(word) < 8 and _INITIALS.fullmatch(word)):
            if not _follows_abbreviation(text, stop, word, start):
                continue
        elif text[start] == "(" and not (text[start + 1 : start + 2].isupper() or MARKER.match(text, start)):
            continue
        yield start
    if "?" in text or "!" in text or "。" in text:
        yield from (found.end() for found in _OTHER_STOP.finditer(text))


def _follows_abbreviation(text: str, stop: int, word: str, start: int) -> bool:
    """Whether a new sentence starts after an abbreviation or an initial."""
    if word.lower() in ("no", "nos"):
        return False
    if len(word) == 1 and _LETTERED.fullmatch(_word_before(text, stop - 1)):
        return True
    if _OPENER.match(text, start) or (len(word) > 1 and word != "U.S" and _SUBJECT.match(text, start)):
        return True
    marker = _clear_marker(text, start)
    return marker is not None and len(marker[0]) > (2 if len(word) == 1 else 1)


def _clear_marker(text: str, start: int) -> re.Match[str] | None:
    """A number with its own punctuation, and a capital after it."""
    marker = MARKER.match(text, start)
    return marker if marker and not marker[0].isdigit() and _CAPITAL.match(text, marker.end()) else None


def _at_openings(text: str) -> Iterator[int]:
    """Starts that no full stop comes before: section numbers, recitals, and sentences after a colon."""
    for found in _INLINE_NUMBER.finditer(text):
        number = _word_before(text, found.start())
        start = found.start() - len(number)
        if not number.isdigit():
            continue
        before = _word_before(text, start)
        if CITING.fullmatch(before):
            start = text.rindex(before, 0, start)
            set_off = text[start - 1 : start] == "\n" or not _word_before(text, start).istitle()
            named = text[found.end()] == "("
            if named or not (set_off and before[0].isupper() and _heads_text(text, start, found.end())):
                continue
        elif not _heads_text(text, start, found.end()):
            continue
        yield start
    for found in matches(_AFTER_COLON, text, ":;"):
        start = found.end()
        marker = _clear_marker(text, start)
        # Items that semicolons join are one sentence, whatever their case.
        if (marker and (found[0][0] == ":" or marker.lastgroup != "item")) or _DEFINITION.match(text, start):
            yield start
    for pattern in (_RECITAL, _FORMULA):
        yield from (found.start() for found in pattern.finditer(text))
    yield from (found.end() for found in _LEADER.finditer(text))


def _heads_text(text: str, start: int, words: int) -> bool:
    """Whether the number at `start` opens a section, and is not cited or counted by the words before it."""
    before = _word_before(text, start)
    if before in ("and", "or"):
        return _word_before(text, text.rindex(before, 0, start)).endswith(";")
    if before.endswith(";"):
        return True
    if not before or before.lower() in _DANGLING or CITING.fullmatch(before) or before[-1] in ",.":
        return False
    dotted = "." in text[start:words].rstrip(". \n")
    if dotted and before[0].isupper() and before.lower() not in ("version", "release", "rule"):
        return True
    return (text[start - 1] == "\n" and (dotted or before.islower())) or (
        before.isupper() and len(before) > 4
    )


def _opens_paragraph(text: str, start: int) -> bool:
    """Whether a paragraph starts a sentence, and does not just carry one on."""
    before = _word_before(text, start)
    if before.endswith("."):
        return not text[start].islower() and before[:-1].lower() not in _LEADING
    if marker := MARKER.match(text, start):
        cited = CITING.fullmatch(before) and not before.isupper() and text[start - 2 : start] != "\n\n"
        if cited or (before in _DANGLING and before not in ("and", "or")):
            return False
        listed = before.endswith((",", ";")) or before in ("and", "or")
        if _CAPITAL.match(text, after_markers(text, start, len(text))):
            return not (listed and marker[0].isdigit())
        return marker.lastgroup != "item" and not listed and not before.endswith(":")
    if text[start].islower() or text[start] == "(" or text[start] in _BULLETS:
        return False
    if before.endswith(",") or before in _DANGLING or before in ("The", "This"):
        return False
    # A narrow column's lines are all short, so there the wording decides.
    return bool(_OPENER.match(text, start)) or not _RUNNING_LINE.search(text, max(start - 60, 0), start)


def _without_fragments(text: str, starts: list[int], unmarked: set[int]) -> Iterator[int]:
    """The starts, less those between the short lines of an address, a table or a signature block."""
    for index, start in enumerate(starts):
        if start in unmarked and start > _FRONT and index + 2 < len(starts):
            before, _, following, beyond = starts[index - 1 : index + 3]
            among_fragments = (
                _is_fragment(text, before, start)
                and _is_fragment(text, start, following)
                and (
                    _is_fragment(text, following, beyond)
                    or not heading_of(text[start:following], numbered=False)
                )
            )
            if among_fragments:
                continue
        yield start


def _is_fragment(text: str, start: int, end: int) -> bool:
    words = text[start:end].rstrip()
    if len(words) >= _FRAGMENT or (words.endswith(":") and " " in words):
        return False
    marker = MARKER.match(words)
    return marker is None or (marker[0].isdigit() and len(marker[0]) > 2)


def _with_numbers(text: str, starts: list[int]) -> Iterator[Span]:
    """The spans between the starts, with each number joined to what follows and each heading set apart."""
    held = None
    for start, following in pairwise(starts):
        start, end = trimmed(text, start, following)
        if start == end:
            continue
        words = after_markers(text, start, end)
        numbered = words > start or held is not None
        if held is not None:
            if words > start and held.end - held.start > 4 and text[held.start].isalpha():
                yield held
            else:
                start = held.start
            held = None
        if words == end or (text[start] in '"“' and after_markers(text, start + 1, end) == end):
            held = Span(start, end)
            continue
        if body := run_in_end(text, words, end, numbered=numbered):
            yield trimmed(text, start, body)
            start = body
        yield Span(start, end)
    if held is not None:
        yield held


def _shortened(text: str, start: int, end: int) -> list[Span]:
    """A sentence, split at its list items if it is long, and then wherever is least bad."""
    words = text[start:end]
    items = {found.end() for found in matches(_LIST_ITEM, words, ":;")}
    items.update(at for at in offsets_of(words, _BULLETS) if at and words[at - 1].isspace())
    if items and len(" ".join(words.split())) <= LONG:
        items = set()
    cuts = [start, *sorted(start + item for item in items), end]
    return [piece for one, two in pairwise(cuts) for piece in _capped(text, *trimmed(text, one, two))]


def _capped(text: str, start: int, end: int) -> Iterator[Span]:
    while end - start > MOST_WORDS:
        marks = [start]
        while len(marks) < 4 and (third := _THIRD.match(text, marks[-1], end)):
            marks.append(third.end())
        if len(marks) < 4 or marks[3] == end:
            break
        found = next(
            filter(None, (pattern.search(text, marks[1], marks[3]) for pattern in _LAST_RESORTS)), None
        )
        cut = found.end() if found else marks[3]
        yield trimmed(text, start, cut)
        start = cut
    yield Span(start, end)
