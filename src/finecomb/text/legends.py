"""The legend that a redacted filing repeats on its pages.

A legend is known by its vocabulary, which has no word that binds a party, so a clause about confidential
treatment is never taken for one.
"""

import re
from functools import lru_cache

_HINTS = ("treatment", "omitted", "redacted", "separately", "competitive")
_LEGEND = re.compile(
    r"confidential treatment (?:has been |is being |was )?request|request(?:ed)? for confidential treatment"
    r"|filed separately|separately filed|competitive(?:ly)? harm|(?:been|was|were) (?:omitted|redacted)"
)
_VOCABULARY = frozenset(
    """a accordance act agreement amended an and application are as asterisk asterisks at b be because been
    being both bracketed brackets by c cause certain cfr commission company competitive competitively complete
    confidential confidentiality contained copy deleted denote denoted denotes designated disclosed document
    double exchange excluded exhibit f filed filing for from harm harmful has have herein herewith i identified
    if ii in indicate indicated indicates information is it item k likely marked material materials not note of
    omission omissions omits omitted on page pages place places portion portions private promulgated publicly
    pursuant r redacted redaction redactions registrant regulation replaced request requested requesting respect
    rule s sec secretary section securities separately sought states subject submitted such symbol text that
    the these this three to treatment treats triple type u under united unredacted version was were where which
    with would x xx xxx""".split()  # noqa: SIM905
)
_LETTERS = re.compile(r"[a-z]+")
_TOKEN = re.compile(r"\S+")
_OPENING = re.compile(
    r"(?:^|(?<=[\n.:;])|(?<=\s\s))\s*+"
    r"(?=[\[(*†+]|(?=[A-Z])(?i:certain|confidential|portions|information|material|omitted|note|text|this|the|page)\b)"
)
_CLOSING = re.compile(r"(?<=[.\]*])(?=\s|\Z)|(?<=[a-zA-Z])(?= *\n|  |\Z)")


@lru_cache(maxsize=64)
def legend_size(edge: str, *, top: bool) -> int:
    """How many characters at the top or the bottom of this edge of a page are a legend."""
    lower = edge.lower()
    if not any(hint in lower for hint in _HINTS):
        return 0
    tokens = _TOKEN.finditer(edge)
    start, end = 0, len(edge)
    for token in tokens if top else reversed(list(tokens)):
        if not _VOCABULARY.issuperset(_LETTERS.findall(token[0].lower())):
            start, end = (0, token.start()) if top else (token.end(), end)
            break
    legend = _top_legend(edge, end) if top else _bottom_legend(edge, start)
    return len(legend) if _LEGEND.search(" ".join(legend.lower().split())) else 0


def _top_legend(edge: str, end: int) -> str:
    closings = [found.end() for found in _CLOSING.finditer(edge) if found.end() <= end]
    stops = [closing for closing in closings if edge[closing - 1] == "." and edge[closing - 2].isalnum()]
    # A full stop after a bare number closes the next section's number, not the legend.
    stops = [stop for stop in stops if len(edge[:stop].split()[-1]) > 3 and edge[stop - 3] != "."]
    return edge[: (stops or closings[:1] or [0])[-1]] if _OPENING.match(edge) else ""


def _bottom_legend(edge: str, start: int) -> str:
    for opening in _OPENING.finditer(edge, start):
        rest = edge[opening.end() :]
        # A redaction mark that ends a line or a sentence belongs to the clause above.
        if _LETTERS.search(rest.partition("\n")[0].partition(".")[0].lower()):
            return rest
    return ""
