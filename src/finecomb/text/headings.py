"""Headings: a few words in title case or capitals, alone or run in before their text."""

import re

_LONGEST = 130

SMALL_WORDS = (
    "a|an|and|as|at|by|for|from|in|into|of|on|or|the|to|upon|with|without|under|not|its|etc|after|"
    "against|between|during|regarding|per|be|is|are|due|prior|other|than|this|that|if|over|nor|no"
)
# Words that open a sentence and seldom stand inside a heading or a name.
OPENERS = (
    "The|This|These|Each|Neither|Either|If|In|Except|Subject|Notwithstanding|Any|All|No|Nothing|Upon|During|"
    "For|Unless|As|At|A|An|It|We|You|Without|Within|To|On|Both|There|Where|When|Should|Such|None|After"
)
_WORD = r"[\"“(\[]?[A-Z0-9&][\w'’&/,;()\"”\]*-]*+(?:\.[A-Z]\.)?"
_TITLE = re.compile(rf"(?=[\"“\[]?[A-Z]){_WORD}(?:\s++(?:{_WORD}|(?:{SMALL_WORDS})\b,?|[-–—/](?=\s)))*+")
OPERATIVE = re.compile(r"\b(?i:shall|will|must|may(?! \d)|hereby|agrees?|means|is|are|has|have|cannot)\b")
_CAPITALS = re.compile(
    r"[A-Z][A-Z'’&/,;-]++(?:\s++[A-Z&][A-Z'’&/,;-]*+(?![a-z]))*(?<![,;])(?=\s+[\"“]?[A-Z][a-z])"
)
_BEFORE_OPENER = re.compile(
    rf"(?<=[a-zA-Z])(?<!Party|Class)\s+(?!A\s+(?:to|of|or|and|is|shall)\b)(?=(?:{OPENERS})\s+(?:[a-z]|[A-Z][a-z]+\s+(?:shall|will|may|is|agrees)))"
)
_RUN_IN = re.compile(r"\s*(?::|\s[-–]+\s|—|--)\s*(?=[\"“]?[A-Z])")
_SENTENCE_CASE = re.compile(r"[A-Z][a-z'’-]+(?:[,;]?\s+[A-Za-z&][\w'’/-]*){1,6}\s*[.:]?")
_BEFORE_ITEM = re.compile(r"\s+(?=(?:\(?[ai]\)|[ai]\.)\s+[A-Z])")
_DASH = re.compile(r"\s[-–]+\s")


def heading_of(words: str, *, numbered: bool) -> str:
    """The heading that these words make up, or nothing if they are running text."""
    if len(words) > _LONGEST:
        return ""
    bare = words.rstrip(" \n.:-–—")
    if _TITLE.fullmatch(bare):
        if len(bare) > 30 and bare.isupper() and OPERATIVE.search(bare):
            return ""
    elif not (numbered and _SENTENCE_CASE.fullmatch(words)) or OPERATIVE.search(words):
        return ""
    return " ".join(bare.split())


def run_in_end(text: str, start: int, end: int, *, numbered: bool) -> int:
    """Where the text starts after a heading that no full stop closes, or 0 if there is no such heading."""
    title = _TITLE.match(text, start, min(end, start + _LONGEST))
    if title is None or title.end() == end:
        return 0
    stop = title.end()
    if end - stop > 40 and (mark := _RUN_IN.match(text, stop, end)) and (numbered or text[end - 1] in ".:"):
        return mark.end() if heading_of(title[0], numbered=numbered) else 0
    if numbered and (item := _BEFORE_ITEM.match(text, stop, end)):
        return item.end()
    if not numbered:
        return 0
    if dash := _DASH.search(text, start, stop):
        return dash.end() if end - stop > 40 else 0
    opener = _BEFORE_OPENER.search(text, start, min(stop + 20, end))
    if opener and opener.end() < stop and heading_of(text[start : opener.start()], numbered=True):
        return opener.end()
    capitals = _CAPITALS.match(text, start, stop)
    if capitals and len(capitals[0]) > 3 and end - stop > 20:
        return stop - len(text[capitals.end() : stop].lstrip())
    return 0
