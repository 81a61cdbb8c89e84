"""The legend that a redacted filing repeats on its pages.

A legend is known by its vocabulary, which has no word that binds a party, so a clause about confidential
treatment is never taken for one.
"""

import re
from functools import lru_cache

from finecomb.text.scanning import narrow_lower

_HINTS = ("treatment", "omitted", "redacted", "separately", "competitive", "excluded")
_LEGEND = re.compile(
    r"confidential treatment (?:has been |is being |was )?request|request(?:ed)? for confidential treatment"
    r"|filed separately|separately filed|competitive(?:ly)? harm|(?:been|was|were) (?:omitted|redacted)"
)
_VOCABULARY = frozenset(
    """a accordance act agreement amended an and application are as asterisk asterisks at b be because been
    being both bracketed brackets by c cause certain cfr commission company competitive competitively
    complete confidential confidentiality contained copy deleted denote denoted denotes designated
    disclosed document double exchange excluded exhibit f filed filing for from harm harmful has have
    herein herewith i identified if ii in indicate indicated indicates information is it item k likely
    marked material materials not note of omission omissions omits omitted on page pages place places
    portion portions private promulgated publicly pursuant r redacted redaction redactions registrant
    regulation replaced request requested requesting respect rule s sec secretary section securities
    separately sought states subject submitted such symbol text that the these this three to treatment
    treats triple type u under united unredacted version was were where which with would x xx xxx""".split()  # noqa: SIM905
)
_LETTERS = re.compile(r"[a-z]+")
_TOKEN = re.compile(r"\S+")
_OPENING = re.compile(
    r"(?:^|(?<=[\n.:;])|(?<=\s\s)|(?<=[*\]] )(?=[*\[]))\s*+(?=(?:\[[ *…]+\]|[*†+][ *]*+)?[ =(\[]*+"
    r"(?=[A-Z])(?i:certain|confidential|portions?|information|material|omitted|note|text|this|the|page|indicates|denotes)\b)"
)
_FIRST_SENTENCE = re.compile(r"(?s).*?(?:\.\s|\n\s*\n|\Z)")
_CLOSING = re.compile(r"(?<=[.\]*])(?=\s|\Z)|(?<=[a-zA-Z])(?= *\n|  |\Z)")


@lru_cache(maxsize=64)
def legend_size(edge: str, *, top: bool) -> int:
    """How many characters at the top or the bottom of this edge of a page are a legend."""
    lower = narrow_lower(edge)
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
    """From the top to the end of the last sentence or line that speaks of an omission."""
    lower = edge[:end].lower()
    last = max(lower.rfind(hint) for hint in _HINTS)
    closings = [found.end() for found in _CLOSING.finditer(edge, max(last, 0)) if found.end() <= end]
    stops = [stop for stop in closings if edge[stop - 1] == "." and "\n\n" not in edge[last:stop]]
    return edge[: (stops or closings or [0])[0]] if _OPENING.match(edge) else ""


def _bottom_legend(edge: str, start: int) -> str:
    """From the first sentence that speaks of an omission to the bottom."""
    for opening in _OPENING.finditer(edge, start):
        first = _FIRST_SENTENCE.match(edge, opening.end())
        if first and any(hint in first[0].lower() for hint in _HINTS):
            return edge[opening.end() :]
    return ""
