"""Whether a document is in English.

Only evidence of another language counts against it, so a price list or a poor scan stays English.
"""

import re

_WINDOWS = 24
_WINDOW = 200

_ENGLISH = frozenset(
    """the of and to shall this that with any or by be not such which will from are its agreement party
    under other has have may you your""".split()  # noqa: SIM905
)
_FOREIGN = frozenset(
    """le la les des du et est une dans pour par sur que qui aux ou ce cette sont de un en au pas
    der die das und den dem von zu mit ist nicht oder ein eine einer im auf durch wird werden bei sich nach
    el los las del por con para una se su sus al como este esta da dos não em uma pelo pela ao os
    il di che della delle dei nel alla non sono gli ed het een van te voor zijn niet aan op dat bij worden
    och att av som till med og af til ikke har det skal eller ett på är er ja tai että ei on
    na nie się lub jest przez oraz od je nebo že az és hogy vagy nem și în cu sau pe ve bir bu ile veya için
    yang dan untuk dengan dari ini atau dalam pihak của và các ang ng sa mga ya kwa wa""".split()  # noqa: SIM905
) - {"on", "non"}
_WORD = re.compile(r"[^\W\d_]{2,}")
_FIGURE = re.compile(r"\d[\d.,]*")
_LAST_LATIN = "\u024f"
_UNSPACED = "\u0e00"


def is_english(text: str) -> bool:
    """False if the text is in another language and holds no English version."""
    step = max(len(text) // _WINDOWS, _WINDOW)
    windows = [text[start : start + _WINDOW] for start in range(0, len(text), step)]
    sample = (" " if step > _WINDOW else "").join(windows).lower()
    if sum(sample.count(f" {word} ") for word in ("the", "of", "and")) > len(sample) / 150:
        return True
    words = _WORD.findall(sample)
    english = sum(word in _ENGLISH for word in words)
    # In a list of prices, accents come from the names of products.
    accented = 0.5 if len(_FIGURE.findall(sample)) < len(words) / 4 else 0
    weights = {word: weight for word in set(words) if (weight := _foreign_weight(word, accented))}
    foreign = sum(weights.get(word, 0) for word in words)
    return len(weights) < 4 or foreign < len(words) * 0.12 or english > foreign / 6


def _foreign_weight(word: str, accented: float) -> float:
    """About how many function words this word is worth, as evidence of another language."""
    if word in _FOREIGN:
        return 1
    if word.isascii():
        return 0
    highest = max(word)
    if highest <= _LAST_LATIN or "\u1e00" <= highest <= "\u1eff":
        return accented
    return len(word) / 6 if highest >= _UNSPACED else 0.4
